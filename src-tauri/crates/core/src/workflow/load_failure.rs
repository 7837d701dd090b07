//! Tells a test that fails from one that never got to run, by what test runners print.
//!
//! When in doubt it answers "did not load", which only withholds a proof.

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
        r"\b(ImportError|ModuleNotFoundError|NameError|SyntaxError)\b|errors? during collection",
        r"AttributeError: .*(has no|does not have the) attribute|got an unexpected keyword argument|= hasattr\(",
        r"TypeError: .* takes .* positional arguments? but|fixture '.*' not found",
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
    use super::only_fails_to_load;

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
