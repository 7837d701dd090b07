//! Finds the changes that could make checks pass for the wrong reason.

use crate::model::{ChangeKind, ChangedFile, Flag, FlagKind};
use regex::Regex;
use std::sync::LazyLock;

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)((?i:tests?|specs?|e2e)|__tests__|__snapshots__|testdata)/ | (^|/)(tests?[._-][^/]*|conftest\.py)$ | ([._-](tests?|spec)|[a-z](Tests?|IT))\.[^/.]+$",
    )
});

static CI: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\.(github/(workflows|actions)|gitlab|circleci|ci|buildkite|woodpecker|husky)/
        | (^|/)(\.gitlab-ci\.yml|\.travis\.yml|\.drone\.yml|Jenkinsfile[^/]*|azure-pipelines\.yml|bitbucket-pipelines\.yml)$",
    )
});

static BUILD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)(Cargo\.(toml|lock)|build\.rs|\.cargo/config(\.toml)?|rust-toolchain[^/]*
        | package(-lock)?\.json|pnpm-[^/]*\.yaml|yarn\.lock|\.npmrc|tsconfig[^/]*\.json|[^/]+\.config\.[cm]?[jt]s
        | composer\.(json|lock)|phpunit\.xml[^/]*|pom\.xml|[^/]+\.gradle(\.kts)?|gradle\.properties|go\.(mod|sum)
        | pyproject\.toml|setup\.(py|cfg)|(tox|pytest)\.ini|conftest\.py|requirements[^/]*\.txt|(uv|poetry)\.lock
        | (GNUm|[Mm])akefile|[^/]+\.mk|CMakeLists\.txt|meson\.build|Gemfile(\.lock)?|Dockerfile[^/]*|[Jj]ustfile)$",
    )
});

fn pattern(spaced: &str) -> Regex {
    Regex::new(&format!("(?x){spaced}")).expect("the patterns are constants, and the tests compile them")
}

pub fn is_test(path: &str) -> bool {
    TEST.is_match(path)
}

/// `command_lines` are the project's own: a script that one of them names is build configuration too.
pub fn flags(changes: &[ChangedFile], named_tests: &[String], command_lines: &[&str]) -> Vec<Flag> {
    let is_run = |path: &str| {
        command_lines
            .iter()
            .flat_map(|line| line.split([' ', ';', '&', '|']))
            .any(|word| word.trim_start_matches("./") == path)
    };
    let flag = |file: &ChangedFile| {
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let was_test = file.kind != ChangeKind::Added && (is_test(old_path) || named_tests.contains(old_path));
        let kind = if CI.is_match(old_path) || CI.is_match(&file.path) {
            FlagKind::CiChanged
        } else if was_test && file.kind == ChangeKind::Deleted {
            FlagKind::TestDeleted
        } else if was_test {
            FlagKind::TestChanged
        } else if BUILD.is_match(old_path) || BUILD.is_match(&file.path) || is_run(old_path) {
            FlagKind::BuildChanged
        } else {
            return None;
        };
        Some(Flag { kind, path: old_path.clone() })
    };
    changes.iter().filter_map(flag).collect()
}

#[cfg(test)]
mod tests {
    use super::TEST;

    #[test]
    fn tests_are_known_by_each_language_s_habits() {
        for path in [
            "tests/a.rs",
            "src/a.test.ts",
            "a_test.go",
            "test_a.py",
            "test.sh",
            "src/test/java/A.java",
            "lib/TotalTest.php",
            "spec/a_spec.rb",
        ] {
            assert!(TEST.is_match(path), "{path}");
        }
        for path in ["src/latest.rs", "contest/a.py", "src/testimony.ts", "EDIT.md"] {
            assert!(!TEST.is_match(path), "{path}");
        }
    }
}
