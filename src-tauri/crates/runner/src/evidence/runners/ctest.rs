//! CTest, by its output. Its JUnit report needs an option, which `make test` and `cmake --build` can't be given.

use super::{Adapter, Call, PLAIN, Shim, Variable, any_of};
use crate::evidence::reports::{Defect, Parsed, Status, TestResult, push};
use regex::Regex;
use std::sync::LazyLock;

pub const ADAPTER: Adapter = Adapter {
    name: "ctest",
    variables: |_, _| vec![Variable::option("CTEST_OUTPUT_ON_FAILURE", "1".to_owned())],
    shim: Some(Shim { program: "ctest", plan, shown: Some(str::to_owned) }),
    read,
    reads_output: true,
    ..PLAIN
};

fn plan(call: &Call) -> Option<Vec<Vec<String>>> {
    let mut args = call.args.to_vec();
    if args.iter().any(|arg| {
        ["-N", "--version", "--build-and-test", "-S"].contains(&arg.as_str()) || arg.starts_with("--show-only")
    }) {
        return None;
    }
    args.retain(|arg| !["-Q", "--quiet", "--stop-on-failure", "--progress"].contains(&arg.as_str()));
    args.push("--output-on-failure".to_owned());
    if let Some(chosen) = call.chosen.as_ref().filter(|chosen| !chosen.is_empty()) {
        args.extend(["-R".to_owned(), any_of(chosen.iter().map(|test| test.name.as_str()))]);
    }
    Some(vec![args])
}

static STARTS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^ +Start +\d+: ").expect("a valid pattern"));
static RESULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^ *\d+/\d+ +Test +#\d+: (?<name>.+?) \.* *(?:Passed|\*\*\*(?<how>.+?)) +[\d.]+ sec$")
        .expect("a valid pattern")
});
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\d+% tests passed").expect("a valid pattern"));

fn read(text: &str) -> Parsed {
    let mut tests: Vec<TestResult> = Vec::new();
    let (mut is_running, mut is_speaking) = (false, false);
    for line in text.lines() {
        if let Some(found) = RESULT.captures(line) {
            let how = found.name("how").map(|how| how.as_str());
            let status = match how {
                None => Status::Passed,
                Some("Skipped" | "Not Run (Disabled)") => Status::Skipped,
                Some("Not Run") => Status::NotLoaded,
                Some(_) => Status::Failed,
            };
            let mut test = TestResult::new("", "", &found["name"], status);
            if let Some(how) = how.filter(|how| status.is_failure() && *how != "Failed") {
                test.append_message(&format!("{how}\n"));
            }
            (is_running, is_speaking) = (true, status.is_failure());
            push(&mut tests, test)?;
        } else if STARTS.is_match(line) {
            (is_running, is_speaking) = (true, false);
        } else if SUMMARY.is_match(line) || line.starts_with("No tests were found") {
            (is_running, is_speaking) = (false, false);
        } else if let Some(test) = tests.last_mut().filter(|_| is_speaking) {
            test.append_message(&format!("{line}\n"));
        }
    }
    if is_running { Err(Defect::Truncated) } else { Ok(tests) }
}
