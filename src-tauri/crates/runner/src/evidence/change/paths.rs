//! Classifies files by their path, following the conventions of each ecosystem.

use regex::Regex;
use std::sync::LazyLock;

fn pattern(spaced: &str) -> Regex {
    Regex::new(&format!("(?x){spaced}")).expect("the patterns are constants, and the tests compile them")
}

static TEST_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)((?i:(unit|integration)?[-_]?tests?|specs?|e2e|test[-_]?(data|utils?|helpers?|support|cases|fixtures|suite))
        | __(tests?|snapshots|mocks|fixtures)__|fixtures|snapshots|benches|cypress|proptest-regressions|androidTest
        | [^/]+[._-](?i:tests))/ | ^(testing|t)/",
    )
});

static TEST_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)tests?[._-][^/]*$ | ([._-](tests?|spec|unittest|test-d|cy)|[a-z0-9](Tests?|TestCase|IT))\.[^/.]+$
        | \.(snap|ambr|golden|bats|phpt|feature)$",
    )
});

static RUNNER_CONFIG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)(conftest\.py|sitecustomize\.py|noxfile\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|\.coveragerc
        | (jest|vitest|karma|ava|playwright)[.-](config|conf|setup|workspace)[^/]*|vite\.config\.[^/]+|setupTests\.[^/]+
        | \.mocharc[^/]*|mocha\.opts|\.(nyc|c8|tap)rc[^/]*|tsconfig\.(test|spec)\.json
        | phpunit[^/]*\.xml[^/]*|nextest\.toml|\.cargo/config(\.toml)?|CTest(Custom|Config)\.cmake)$",
    )
});

static TEST_REQUIREMENTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|/)(requirements[-_/](dev|tests?)|(dev|tests?)[-_]requirements)\.(txt|in)$"));

static CI: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\.(github/(workflows|actions)|gitlab|circleci|ci|buildkite|woodpecker|husky)/
        | (^|/)(\.gitlab-ci\.yml|\.travis\.yml|\.drone\.yml|Jenkinsfile[^/]*|azure-pipelines\.yml|bitbucket-pipelines\.yml)$",
    )
});

static PROSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\.(md|markdown|rst|adoc)$ | ^docs?/.*\.txt$
        | (^|/)(readme|change(s|log)|history|news|licen[cs]e[\w-]*|copying|notice|authors|contributors|todo|pkg-info)(\.txt)?$",
    )
});

static SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\.(py|pyx|rs|[cm]?[jt]sx?|vue|svelte|go|php|java|kts?|scala|groovy|c|cc|cpp|cxx|h|hpp|cs|swift|rb|pl|pm|lua|exs?|dart|sh|bash)$",
    )
});

static LOCK_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)((Cargo|yarn|composer|uv|poetry|pdm|Pipfile|Gemfile|bun|mix|pixi)\.lockb?|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|gradle\.lockfile)$",
    )
});

static MANIFEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)(Cargo\.toml|rust-toolchain[^/]*|package\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc[^/]*|\.nvmrc|composer\.json
        | pom\.xml|[^/]+\.gradle(\.kts)?|gradle\.properties|go\.(mod|work)|pyproject\.toml|setup\.(py|cfg)|Pipfile
        | [^/]*requirements[^/]*\.txt|requirements/[^/]+\.txt|\.python-version|\.tool-versions|Gemfile|mix\.exs)$",
    )
});

static BUILD_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(^|/)((GNUm|[Mm])akefile(\.am|\.in)?|[^/]+\.(mk|cmake)|CMakeLists\.txt|meson\.build|[Jj]ustfile
        | pom\.xml|[^/]+\.gradle(\.kts)?|setup\.(py|cfg))$",
    )
});

/// A test, or a fixture, snapshot or helper of one.
pub fn is_test(path: &str) -> bool {
    // Maven and Gradle keep only the product under src/main, whatever its packages are called.
    let is_product = path.starts_with("src/main/") || path.contains("/src/main/");
    !is_product && (TEST_FOLDER.is_match(path) || TEST_FILE.is_match(path) || TEST_REQUIREMENTS.is_match(path))
}

/// A file that a test runner reads by itself, and that can change the result of any test.
pub fn is_runner_config(path: &str) -> bool {
    RUNNER_CONFIG.is_match(path)
}

pub fn is_ci(path: &str) -> bool {
    CI.is_match(path)
}

pub fn is_prose(path: &str) -> bool {
    PROSE.is_match(path)
}

pub fn is_source(path: &str) -> bool {
    SOURCE.is_match(path)
}

pub fn is_lock_file(path: &str) -> bool {
    LOCK_FILE.is_match(path)
}

/// A file that says what a setup command installs.
pub fn is_manifest(path: &str) -> bool {
    MANIFEST.is_match(path) || is_lock_file(path)
}

/// A build file that is a program rather than data.
pub fn is_build_script(path: &str) -> bool {
    BUILD_SCRIPT.is_match(path)
}

/// Whether one of the project's command lines has `path` as a word.
pub fn is_named_by(path: &str, lines: &[&str]) -> bool {
    let mut words = lines.iter().flat_map(|line| line.split([' ', '\n', ';', '&', '|', '\'', '"']));
    words.any(|word| word.trim_start_matches("./") == path)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_known_by_each_language_s_habits() {
        let tests = "tests/a.rs src/a.test.ts a_test.go test_a.py test.sh src/test/java/A.java lib/TotalTest.php \
                     spec/a_spec.rb src/__snapshots__/a.test.js.snap pkg/testdata/in.json requirements-dev.txt";
        tests.split(' ').for_each(|path| assert!(is_test(path), "{path}"));
        let others = "src/latest.rs contest/a.py src/testimony.ts EDIT.md numpy/testing/utils.py \
                      src/main/java/org/spec/Rule.java";
        others.split(' ').for_each(|path| assert!(!is_test(path), "{path}"));
    }

    #[test]
    fn a_text_file_is_prose_only_by_its_name_or_its_folder() {
        assert!(["CHANGES.txt", "docs/use.txt", "a/README.md", "LICENSE-MIT"].into_iter().all(is_prose));
        assert!(!["app.txt", "requirements.txt", "history.py", "CMakeLists.txt"].into_iter().any(is_prose));
    }
}
