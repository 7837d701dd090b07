//! The Test Anything Protocol, versions 12 to 14. A file may contain several streams, one after the other.

use super::{Defect, MOST_DEPTH, Parsed, Status, TestResult, push};
use regex::Regex;
use std::sync::LazyLock;

static POINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<not>not )?ok(?:$|\s+(?<number>\d+\b)?\s*(?:-\s*)?(?<rest>.*)$)").expect("a valid pattern")
});
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(?:^|\s)#\s*(?:(?<skip>skip|todo)|time=)").expect("a valid pattern"));

/// Subtests are indented by this many spaces.
const INDENT: usize = 4;

pub fn read(text: &str) -> Parsed {
    let mut tests: Vec<TestResult> = Vec::new();
    // The level of each test. A subtest comes before the test that contains it.
    let mut levels: Vec<usize> = Vec::new();
    let (mut planned, mut seen) = (None::<usize>, 0);
    // The indentation of an open block of YAML, whose lines are never test points.
    let mut yaml = None;
    for line in text.lines() {
        let content = line.trim_start_matches(' ');
        let (indent, content) = (line.len() - content.len(), content.trim_end());
        let failed = tests.last_mut().filter(|test| test.status == Status::Failed);
        if yaml.is_some_and(|start| indent >= start || content.is_empty()) {
            if content == "..." && yaml == Some(indent) {
                yaml = None;
            } else if let Some(test) = failed.filter(|_| !content.starts_with("duration_ms:")) {
                test.append_message(&format!("{content}\n"));
            }
            continue;
        }
        yaml = (content == "---" && indent > 0).then_some(indent);
        if let Some(point) = POINT.captures(content) {
            let level = indent / INDENT;
            if level >= MOST_DEPTH {
                return Err(Defect::TooDeep);
            }
            seen += usize::from(level == 0);
            let rest = point.name("rest").map_or("", |rest| rest.as_str());
            let directive = DIRECTIVE.captures(rest);
            let name = rest[..directive.as_ref().map_or(rest.len(), |found| found.get_match().start())].trim();
            let status = match (directive.and_then(|found| found.name("skip")), point.name("not")) {
                (Some(_), _) => Status::Skipped,
                (None, Some(_)) => Status::Failed,
                (None, None) => Status::Passed,
            };
            // Numbers move when a test is added, so they name only a test that has no description.
            let name = if name.is_empty() { point.name("number").map_or("unnamed", |it| it.as_str()) } else { name };
            let test = TestResult::new("", "", name, status);
            let subtests = tests.iter_mut().zip(&mut levels).rev().take_while(|(_, deeper)| **deeper > level);
            for (subtest, deeper) in subtests {
                subtest.id = TestResult::new(&test.id, " > ", &subtest.id, status).id;
                *deeper = level + 1;
            }
            levels.push(level);
            push(&mut tests, test)?;
        } else if content.starts_with("Bail out!") {
            return Err(Defect::Truncated);
        } else if let Some(count) = content.strip_prefix("1..").filter(|_| indent == 0) {
            let count = count.split([' ', '#']).next().and_then(|count| count.parse::<usize>().ok());
            planned = Some(planned.unwrap_or(0).saturating_add(count.ok_or(Defect::Malformed)?));
        } else if let Some((test, comment)) = failed.zip(content.strip_prefix('#'))
            && !comment.starts_with(" Subtest")
        {
            test.append_message(&format!("{}\n", comment.trim()));
        }
    }
    match planned {
        Some(planned) if planned == seen => Ok(tests),
        Some(planned) if planned < seen => Err(Defect::Malformed),
        None if tests.is_empty() && !text.trim().is_empty() && !text.starts_with("TAP version") => {
            Err(Defect::Malformed)
        }
        Some(_) | None => Err(Defect::Truncated),
    }
}
