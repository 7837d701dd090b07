//! Reduces a failure to what two tests of the same bug have in common.

use super::change::{Change, paths};
use regex::Regex;
use std::sync::LazyLock;

/// A shorter signature, such as "false", would match unrelated failures.
const SHORTEST: usize = 12;

/// The signature of a failure's message. `origin` is the innermost file of its stack, and `name` is the test's.
///
/// A crash in the project's code is its error and its place. Any other failure is its whole message, in which each
/// mention of a test file is replaced by the line of the test that it points to.
pub fn of(message: &str, origin: Option<&str>, name: &str, change: &Change) -> Option<String> {
    let lines = || message.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_code = |path: &&str| !paths::is_test(path) && change.test_side().all(|file| file.path != *path);
    let kept: Vec<&str> = match origin.filter(is_code) {
        Some(origin) => lines().take(1).chain(lines().filter(|line| line.contains(origin))).collect(),
        None => lines().filter_map(|line| without_test(line, name, change)).collect(),
    };
    Some(without_noise(&kept.join("\n"))).filter(|signature| signature.len() >= SHORTEST)
}

fn without_test<'a>(line: &'a str, name: &str, change: &'a Change) -> Option<&'a str> {
    static LINE_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^(?::|", line )(\d+)"#).expect("a valid pattern"));
    let mention = change.test_side().find_map(|file| Some((file, line.split_once(paths::file_name(&file.path))?.1)));
    let Some((file, after)) = mention else { return (name.is_empty() || !line.contains(name)).then_some(line) };
    let number: usize = LINE_NUMBER.captures(after)?[1].parse().ok()?;
    file.fix
        .lines()
        .nth(number.checked_sub(1)?)
        .map(str::trim)
        .filter(|source| !source.contains(name) || name.is_empty())
}

/// Removes what differs between two runs of the same test: addresses, durations and numbers of threads.
pub fn without_noise(text: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"0x[0-9a-fA-F]{6,}|\b\d+(\.\d+)? ?(ms|s)\b|goroutine \d+|thread '[^']*'( \(\d+\))?")
            .expect("a valid pattern")
    });
    NOISE.replace_all(text, "").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_assertion(file: &str, call: &str) -> Option<String> {
        let test = format!("test('{file}', () => {{\n  assert.ok({call});\n}});\n");
        let message = format!("AssertionError: false == true\n    at Test.fn (/shop/test/{file}.test.js:2:10)");
        of(&message, None, file, &Change::of_texts(&[(&format!("test/{file}.test.js"), "", &test)]))
    }

    #[test]
    fn a_general_message_is_told_apart_by_the_line_that_failed() {
        assert_eq!(of_assertion("one", "isLate(day)"), of_assertion("other", "isLate(day)"));
        assert_ne!(of_assertion("one", "isLate(day)"), of_assertion("other", "isPaid(bill)"));
    }

    #[test]
    fn a_crash_is_its_error_and_its_place() {
        let crash = |test: &str, line: u32| {
            let message =
                format!("KeyError: 'vat'\n\n  File \"tests/{test}.py\", line 4\n  File \"shop.py\", line {line}");
            of(&message, Some("shop.py"), test, &Change::default())
        };
        assert_eq!(crash("test_a", 7), Some("KeyError: 'vat'\nFile \"shop.py\", line 7".to_owned()));
        assert_eq!(crash("test_a", 7), crash("test_b", 7));
        assert_ne!(crash("test_a", 7), crash("test_a", 9));
        assert_eq!(of("failed", None, "", &Change::default()), None);
    }
}
