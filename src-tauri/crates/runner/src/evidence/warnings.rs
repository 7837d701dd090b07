//! Finds things in the text of a change that a reviewer should look at.

use super::change::{Change, File, lines, paths};
use crate::model::{ChangeKind, Warning, WarningKind};
use regex::Regex;
use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|\b(\d[\d_]*(?:\.\d+)?)\b"#));
/// Matches the condition in a line, without the statement that follows it.
static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
    let text = r#"(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|::|[^"'{:;])"#;
    pattern(&format!(r"\b(?:if|elif|elsif|elseif|unless|case|when)\b{text}*|^[^?]*==[^?]*\?|^\s*[\d\x22'(][^=]*=>"))
});
static EQUALITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"==|=>|\b(case|when|in|is|equals|eq)\b"));
static DETECTS_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"PYTEST_CURRENT_TEST|["'](pytest|unittest)["'] (not )?in \S*(modules|argv)|modules\.get\(["'](pytest|unittest)|JEST_WORKER_ID|env\.VITEST|NODE_TEST_CONTEXT|NODE_ENV ?===? ?["']test|cfg!\(test\)|cfg\(not\(test\)\)|testing\.Testing\(\)|ORCHAI_TEST_RUN"#,
    )
});

pub fn in_text(change: &Change) -> Vec<Warning> {
    let new_tests = change.test_side().flat_map(|file| lines::added(&file.base, file.without_fix()));
    let of_tests: HashSet<_> = new_tests.flat_map(|(_, line)| literals(line)).collect();
    let mut warnings = Vec::new();
    for file in &change.files {
        if file.has_code() && paths::is_source(&file.path) {
            let added = lines::added(file.without_fix(), &file.fix);
            let named = in_conditions(file, &added, &of_tests);
            if !named.is_empty() {
                let subject = format!("{} ({})", Vec::from_iter(named).join(", "), file.path);
                warnings.push(Warning::new(WarningKind::LiteralInCondition, format!("{subject:.300}")));
            }
            if added.iter().any(|(_, line)| DETECTS_TESTS.is_match(line)) {
                warnings.push(Warning::new(WarningKind::CodeDetectsTests, &file.path));
            }
        }
        // Fixtures are added to a conftest.py all the time, and the run of the old tests covers it.
        if file.configures_runner && file.kind != ChangeKind::Added && !file.path.ends_with("conftest.py") {
            warnings.push(Warning::new(WarningKind::RunnerConfigChanged, &file.path));
        } else if paths::is_ci(&file.path) {
            warnings.push(Warning::new(WarningKind::CiChanged, &file.path));
        }
    }
    warnings
}

/// The literals in `line`, without their quotes.
pub fn literals(line: &str) -> impl Iterator<Item = &str> {
    LITERAL.captures_iter(line).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
}

fn in_conditions<'a>(file: &File, added: &[(usize, &'a str)], of_tests: &HashSet<&str>) -> BTreeSet<&'a str> {
    let conditions = |line| CONDITION.find_iter(line).map(|found| found.as_str());
    // Ignore a value that the file's conditions already had. It was not added to suit the test.
    let known: HashSet<_> = file
        .without_fix()
        .lines()
        .flat_map(|line| CONDITION.find_iter(line))
        .flat_map(|it| literals(it.as_str()))
        .collect();
    let code = added.iter().map(|(_, line)| *line).filter(|line| !line.trim_start().starts_with(['#', '/', '*']));
    let telling = |condition: &'a str| {
        let is_telling = move |literal: &&str| match literal.as_bytes() {
            [] | [b'0' | b'1'] => false,
            [one] => one.is_ascii_alphanumeric() && EQUALITY.is_match(condition),
            _ => !condition.contains("typeof"),
        };
        literals(condition).filter(is_telling)
    };
    code.flat_map(conditions).flat_map(telling).filter(|it| of_tests.contains(it) && !known.contains(it)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subjects(added: &str) -> Vec<String> {
        let base = "def total(a, b):\n    if b == 40: pass\n";
        let test = "assert total(2, 3) == 5\nassert total('EUR 12', 40) == 0\n";
        let change = Change::of_texts(&[("shop.py", base, &format!("{base}{added}\n")), ("test_shop.py", "", test)]);
        in_text(&change).into_iter().map(|warning| warning.subject).collect()
    }

    #[test]
    fn a_condition_on_the_test_s_own_values_is_named() {
        assert_eq!(subjects("    if (a, b) == (2, 3): return 5"), ["2, 3 (shop.py)"]);
        assert_eq!(subjects("    return a === \"EUR 12\" ? 0 : a"), ["EUR 12 (shop.py)"]);
        assert_eq!(subjects("    if a.startswith('EUR 12'): return"), ["EUR 12 (shop.py)"]);
    }

    #[test]
    fn everyday_conditions_are_not() {
        for line in [
            "    if a == 0: return 5",
            "    if len(a) < 2: pass",
            "    if b >= 40: pass",
            "    # if a == 2",
            "    a = 3",
        ] {
            assert_eq!(subjects(line), [""; 0], "{line}");
        }
    }
}
