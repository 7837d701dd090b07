//! `go test`, through its `-json` events.

use super::{Adapter, Call, PLAIN, Shim, any_of};
use crate::evidence::reports::{Defect, Parsed, Status, TestResult, push};
use serde::Deserialize;
use std::collections::BTreeMap;

pub const ADAPTER: Adapter =
    Adapter { name: "go", shim: Some(Shim { program: "go", plan, shown: Some(shown) }), read, ..PLAIN };

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Event {
    action: String,
    package: String,
    test: String,
    output: String,
}

fn plan(call: &Call) -> Option<Vec<Vec<String>>> {
    let is_given = |name: &str| call.args.iter().any(|arg| arg.trim_start_matches('-').split('=').next() == Some(name));
    let (_, rest) = call.args.split_first().filter(|(verb, _)| *verb == "test" && !is_given("c"))?;
    let (own, passed_on) = rest.split_at(rest.iter().position(|arg| arg == "-args").unwrap_or(rest.len()));
    let mut args = vec!["test".to_owned()];
    args.extend(own.iter().filter(|arg| !arg.ends_with("-failfast")).cloned());
    args.push("-json".to_owned());
    // Go would answer from its cache of results.
    args.extend((!is_given("count")).then(|| "-count=1".to_owned()));
    if let Some(chosen) = &call.chosen {
        args.push(format!("-run={}", any_of(chosen.iter().filter_map(|test| test.name.split('/').next()))));
    }
    Some(vec![[&args, passed_on].concat()])
}

/// A command that asks for the events itself, such as gotestsum, gets them as they are.
fn shown(line: &str) -> String {
    let wants_events = std::env::args_os().any(|arg| arg == "-json" || arg == "--json");
    match serde_json::from_str::<Event>(line) {
        Ok(event) if !wants_events => event.output,
        Ok(_) | Err(_) => line.to_owned(),
    }
}

fn read(text: &str) -> Parsed {
    let mut tests = Vec::new();
    // By package and name. The empty name is the package itself.
    let mut running: BTreeMap<(String, String), TestResult> = BTreeMap::new();
    let mut has_failure = std::collections::HashSet::new();
    for line in text.lines() {
        let Ok(Event { action, package, test: name, output }) = serde_json::from_str(line) else {
            // Before Go 1.24, a package that doesn't build has no event.
            if let Some(package) = line.strip_prefix("FAIL\t").and_then(|rest| rest.strip_suffix(" failed]")) {
                push(
                    &mut tests,
                    TestResult::new(package.split(' ').next().unwrap_or_default(), "", "", Status::NotLoaded),
                )?;
            }
            continue;
        };
        let key = (package.clone(), name.clone());
        match action.as_str() {
            // A benchmark starts like a test, and has no result.
            "run" if name.starts_with("Benchmark") => {}
            "run" => _ = running.insert(key, TestResult::new(&package, ".", &name, Status::Failed)),
            "output" if name.is_empty() => {
                running
                    .entry(key)
                    .or_insert_with(|| TestResult::new(&package, "", "", Status::NotLoaded))
                    .append_message(&output);
            }
            "output" if !output.starts_with("=== ") && !output.trim_start().starts_with("--- ") => {
                running.get_mut(&key).into_iter().for_each(|test| test.append_message(output.trim_start()));
            }
            "pass" | "fail" | "skip" if name.is_empty() => {
                let itself = running.remove(&key);
                // Tests that are still running ended when their program crashed.
                let unfinished: Vec<_> = running.extract_if(key..(package.clone() + "\0", name), |_, _| true).collect();
                if action != "fail" && !unfinished.is_empty() {
                    return Err(Defect::Truncated);
                }
                let is_unexplained = action == "fail" && unfinished.is_empty() && !has_failure.contains(&package);
                let mut failures =
                    unfinished.into_iter().map(|(_, test)| test).chain(itself.filter(|_| is_unexplained));
                failures.try_for_each(|test| push(&mut tests, test))?;
            }
            "pass" | "fail" | "skip" => {
                let Some(test) = running.remove(&key) else { continue };
                let status = if action == "pass" { Status::Passed } else { Status::Skipped };
                if action == "fail" {
                    has_failure.insert(package);
                }
                push(
                    &mut tests,
                    if action == "fail" { test } else { TestResult { status, message: String::new(), ..test } },
                )?;
            }
            _ => {}
        }
    }
    running.retain(|(_, name), _| !name.is_empty());
    if running.is_empty() { Ok(tests) } else { Err(Defect::Truncated) }
}
