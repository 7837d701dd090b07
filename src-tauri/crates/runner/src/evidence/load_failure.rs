//! Distinguishes a test that fails from one that could not be loaded, using what test runners print.
//!
//! When in doubt it answers "did not load". That is the safe answer, since it only means that there is no proof.

use super::change::{Change, paths};
use super::reports::{Status, TestResult};
use crate::model::ChangeKind;
use regex::RegexSet;
use std::collections::HashSet;
use std::sync::LazyLock;

static NOT_LOADED: LazyLock<RegexSet> = LazyLock::new(|| {
    patterns(&[
        // Rust, Go, C and C++
        r"^error(\[E\d+\]|: could not compile|: no test target)",
        r"\[(build|setup) failed\]|: undefined: |no required module provides",
        r":\d+(:\d+)?: (fatal )?error: |undefined reference to",
        // Python
        r"\b(ImportError|ModuleNotFoundError|NameError|SyntaxError)\b|errors? during collection|No module named",
        r"AttributeError: .*(has no|does not have the) attribute|got an unexpected keyword argument|= hasattr\(",
        r"TypeError: .* (takes .* positional arguments? but|missing \d+ required)|fixture '.*' not found",
        // JavaScript and TypeScript, where a missing export is merely undefined
        r"Cannot find (module|package)|ERR_MODULE_NOT_FOUND|Failed to (resolve import|load url)|error TS\d+",
        r"does not provide an export|is not a (function|constructor)|ReferenceError",
        r"expected undefined to be defined|expected 'undefined' to (be|equal) '(function|object)'",
        // Java, Kotlin, C#, PHP and Ruby
        r"cannot find symbol|COMPILATION ERROR|Compilation (failed|error)|Unresolved reference|error CS\d+",
        r"NoClassDefFoundError|ClassNotFoundException|NoSuchMethodError",
        r#"Class ["'].*["'] not found|Call to undefined (function|method)|Failed opening required"#,
        r"LoadError|NoMethodError|uninitialized constant",
        // Shells, and a file that the fix adds
        r": (command )?not found$|: \.: cannot open |No such file or directory|\bENOENT\b",
    ])
});

static ASSERTION_FAILED: LazyLock<RegexSet> = LazyLock::new(|| {
    patterns(&[
        r"panicked at |--- FAIL: ",
        r"^\s*(E\s+)?AssertionError\b|^E\s+assert ",
        r"AssertionFailedError|java\.lang\.AssertionError|Failed asserting that|expect\(received\)",
    ])
});

/// A name that the test uses doesn't exist, or takes other arguments.
static WRONG_CALL: LazyLock<RegexSet> = LazyLock::new(|| {
    patterns(&[
        r"\b(ImportError|ModuleNotFoundError|NameError): |No module named |fixture '.*' not found",
        r"AttributeError: .*does not have the attribute|\b(hasattr|getattr)\(",
        r"TypeError: .*(unexpected keyword argument|takes .*arguments?|missing \d+ required|multiple values for|positional-only)",
        r"Cannot find (module|package)|ERR_MODULE_NOT_FOUND|Failed to (resolve import|load url)|ReferenceError",
        r"does not provide an export|is not a (function|constructor)|does not exist in the provided object",
        r"expected undefined to be (defined|a function)|expected 'undefined' to (be|equal) '(function|object)'|\.toBeDefined\(",
        r#"^Expected: "function"|'undefined' [!=]==? 'function'|^- 'function'"#,
        r#"(Class|Interface) ["'].*["'] not found|Call to (undefined|private|protected) |Undefined constant|Unknown named parameter"#,
        r"NoSuch(Method|Field)(Error|Exception)|NoClassDefFoundError|ClassNotFoundException|NoMethodError|uninitialized constant",
    ])
});

/// The same errors, in messages that point at the called function, or at no line at all.
static WRONG_CALL_ANYWHERE: LazyLock<RegexSet> = LazyLock::new(|| {
    patterns(&[
        r"Too few arguments to function .* passed in \S*[Tt]est",
        r"^error(\[E\d+\]|: cannot find)|Couldn't compile the test",
    ])
});

static NO_ATTRIBUTE: LazyLock<RegexSet> = LazyLock::new(|| patterns(&[r"AttributeError: .*has no attribute"]));
static NO_FILE: LazyLock<RegexSet> = LazyLock::new(|| patterns(&[r"(?i)No such file|ENOENT|FileNotFound|not found"]));

/// Whether the test reached the project's code and failed there. A crash inside that code counts.
pub fn really_fails(test: &TestResult, change: &Change) -> bool {
    let is_test = |path: &String| {
        paths::is_test(path)
            || paths::is_runner_config(path)
            || change.files.iter().any(|file| file.path == *path && !file.has_code())
    };
    let raised_by_code = test.origin.as_ref().is_some_and(|path| !is_test(path));
    let added_code = || change.files.iter().filter(|file| file.kind == ChangeKind::Added && file.has_code());
    let never_ran = |line: &str| {
        // An unexpected None is a fault of the code under test, wherever the error is raised.
        let lacks_attribute = NO_ATTRIBUTE.is_match(line) && !line.contains("'NoneType' object");
        WRONG_CALL_ANYWHERE.is_match(line)
            || (!raised_by_code && (lacks_attribute || WRONG_CALL.is_match(line)))
            || (!raised_by_code
                && NO_FILE.is_match(line)
                && added_code().any(|file| line.contains(paths::file_name(&file.path))))
    };
    test.status == Status::Failed && !test.headline().any(never_ran)
}

fn patterns(list: &[&str]) -> RegexSet {
    RegexSet::new(list).expect("the patterns are constants, and the tests compile them")
}

/// Whether `failing` shows code that didn't compile or import, and no assertion that failed besides. A line that the
/// passing run printed too is noise.
pub fn only_fails_to_load(failing: &str, passing: &str) -> bool {
    let noise: HashSet<_> = passing.lines().collect();
    let (not_loaded, others): (Vec<_>, Vec<_>) =
        failing.lines().filter(|line| !noise.contains(line)).partition(|line| NOT_LOADED.is_match(line));
    let probes_a_name = not_loaded.iter().any(|line| line.contains("= hasattr("));
    !not_loaded.is_empty() && (probes_a_name || !others.iter().any(|line| ASSERTION_FAILED.is_match(line)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_name_is_the_test_s_fault_unless_the_project_s_code_asked_for_it() {
        let change = Change::of_texts(&[("shop.py", "1", "2"), ("rates.json", "", "{}")]);
        let fails = |message: &str, origin: &str| {
            let test = TestResult {
                status: Status::Failed,
                message: message.into(),
                origin: Some(origin.into()),
                ..Default::default()
            };
            really_fails(&test, &change)
        };
        for message in [
            "AttributeError: module 'shop' has no attribute 'round'",
            "TypeError: total() missing 1 required positional argument: 'b'",
            "TypeError: shop.round is not a function",
            "Error: Call to undefined method Shop::round()",
            "FileNotFoundError: [Errno 2] No such file or directory: 'rates.json'",
        ] {
            assert_eq!([fails(message, "tests/test_a.py"), fails(message, "shop.py")], [false, true], "{message}");
        }
        for message in [
            "AttributeError: 'NoneType' object has no attribute 'strip'",
            "FileNotFoundError: [Errno 2] No such file or directory: 'invoice.pdf'",
            "AssertionError: assert 3 == 4",
        ] {
            assert!(fails(message, "tests/test_a.py"), "{message}");
        }
    }

    #[test]
    fn a_missing_name_is_not_a_failing_test() {
        for output in [
            "error[E0432]: unresolved import `shop::round`\n  |\n3 | assert_eq!(round(1), 1);",
            "./total_test.go:8:6: undefined: Round\nFAIL\tshop [build failed]",
            "E   ImportError: cannot import name 'round' from 'shop'",
            "E       AttributeError: module 'shop' has no attribute 'round'",
            "E       AssertionError: assert False\nE        +  where False = hasattr(shop, 'round')",
            "TypeError: (0 , __vi_import_0__.round) is not a function",
            "AssertionError: expected undefined to be defined",
            "[ERROR] TotalTest.java:[9,5] cannot find symbol",
            "Error: Call to undefined function round_cents()",
            "test.sh: 2: round: not found",
            "E       FileNotFoundError: [Errno 2] No such file or directory: 'rates.json'",
        ] {
            assert!(only_fails_to_load(output, ""), "{output}");
        }
    }

    #[test]
    fn a_failed_assertion_counts_even_beside_a_missing_name() {
        for output in [
            "thread 'total' panicked at tests/total.rs:3:5:\nerror: test failed, to rerun pass `--test total`",
            "E       assert 3 == 4\nE   ImportError: cannot import name 'round'",
            "AssertionError: expected 3 to be 4\nTypeError: round is not a function",
            "expected 4, got 3",
        ] {
            assert!(!only_fails_to_load(output, ""), "{output}");
        }
    }

    #[test]
    fn a_warning_that_the_passing_run_prints_too_is_ignored() {
        let warning = "warning: Cannot find module 'optional-colours'";
        assert!(!only_fails_to_load(&format!("{warning}\nexpected 4, got 3"), warning));
    }
}
