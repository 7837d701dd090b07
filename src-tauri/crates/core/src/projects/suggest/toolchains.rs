//! The toolchains whose commands take a few lines to work out.

use super::ci::Scope;
use super::{Ci, Folder, Guess};

/// CI's test command if it has one that can run here, or else the usual one.
fn check(ci: &Ci, usual: &str, recognise: impl Fn(&[&str]) -> Option<Scope>) -> Option<String> {
    Some(ci.test_step(recognise).map_or_else(|| usual.to_owned(), |step| step.command.line()))
}

pub fn cargo(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let manifest = folder.read("Cargo.toml")?;
    let is_workspace = manifest.lines().any(|line| line.trim() == "[workspace]");
    // Only the features are taken from CI, whose other options pick a target or a part of the tests.
    let step = ci.test_step(|words| match words {
        ["cargo", "test", options @ ..] | ["cargo", "nextest", "run", options @ ..] => {
            let is_partial = |word: &&str| ["-p", "--package", "--target", "--no-default-features"].contains(word);
            (!options.iter().any(is_partial) && !cargo_features(options).is_empty()).then_some(Scope::All)
        }
        _ => None,
    });
    let mut words = vec!["cargo", "test"];
    words.extend(is_workspace.then_some("--workspace"));
    // Some features only build on nightly Rust, which CI picks in a step that isn't read.
    let needs_nightly = manifest.lines().any(|it| it.starts_with("nightly") || it.starts_with("unstable"));
    words.extend(step.filter(|_| !needs_nightly).iter().flat_map(|step| cargo_features(&step.command.words())));
    Some(Guess { setup: Some("cargo fetch".into()), check: Some(super::command_line(words)) })
}

fn cargo_features<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let is_feature = |index: usize| {
        let word = words[index];
        word == "--all-features" || word.starts_with("--features") || (index > 0 && words[index - 1] == "--features")
    };
    (0..words.len()).filter(|index| is_feature(*index)).map(|index| words[index]).collect()
}

pub fn go(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let recognise = |words: &[&str]| match words {
        ["go", "test", options @ ..] => {
            let is_partial = |word: &&str| ["-run", "-bench", "-fuzz", "-short"].iter().any(|it| word.starts_with(it));
            (options.contains(&"./...") && !options.iter().any(is_partial)).then_some(Scope::All)
        }
        _ => None,
    };
    let setup = Some("go mod download".into());
    folder.has("go.mod").then(|| Guess { setup, check: check(ci, "go test ./...", recognise) })
}

pub fn composer(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let package = folder.json("composer.json")?;
    let needs = |name: &str| !package["require-dev"][name].is_null();
    let usual = if !package["scripts"]["test"].is_null() {
        Some("composer test")
    } else if needs("pestphp/pest") {
        Some("vendor/bin/pest")
    } else {
        (needs("phpunit/phpunit") || folder.has_any(&["phpunit.xml", "phpunit.xml.dist"]))
            .then_some("vendor/bin/phpunit")
    };
    let step = ci.test_step(|words| match words {
        ["php", "artisan", "test", rest @ ..] => Some(Scope::of(rest)),
        [program, rest @ ..] => {
            let runners = ["vendor/bin/phpunit", "vendor/bin/pest", "vendor/bin/simple-phpunit"];
            runners.contains(&program.trim_start_matches("./")).then(|| Scope::of(rest))
        }
        [] => None,
    });
    let check = step.map(|step| step.command.line()).or(usual.map(String::from));
    Some(Guess { setup: Some("composer install --no-interaction".into()), check })
}

pub fn maven(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let program = if folder.has("mvnw") { "./mvnw" } else { "mvn" };
    // Later goals, such as `install` and `deploy`, write outside the checkout.
    let recognise = |words: &[&str]| {
        let (first, rest) = words.split_first()?;
        let goals: Vec<_> = rest.iter().copied().filter(|word| !word.starts_with('-') && *word != "clean").collect();
        let is_partial = rest.iter().any(|word| word.starts_with("-Dtest") || word.to_lowercase().contains("skip"));
        (*first == program && goals == ["test"] && !is_partial).then_some(Scope::All)
    };
    let usual = format!("{program} --batch-mode test");
    folder.has("pom.xml").then(|| Guess { setup: None, check: check(ci, &usual, recognise) })
}

pub fn gradle(folder: &Folder, _: &Ci) -> Option<Guess> {
    let program = if folder.has("gradlew") { "./gradlew" } else { "gradle" };
    let scripts = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
    folder.has_any(&scripts).then(|| Guess { setup: None, check: Some(format!("{program} --no-daemon test")) })
}

pub fn make(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let rules = ["GNUmakefile", "makefile", "Makefile"].iter().find_map(|file| folder.read(file))?;
    let declares = |line: &str, target: &str| {
        line.split_once(':').is_some_and(|(targets, rest)| {
            !line.starts_with('\t')
                && !rest.starts_with('=')
                && targets.split(' ').any(|name| name == target)
                && !targets.contains(['=', '#'])
        })
    };
    let targets = ["test", "check", "tests"].into_iter().filter(|it| rules.lines().any(|line| declares(line, it)));
    let targets: Vec<_> = targets.collect();
    let recognise =
        |words: &[&str]| matches!(words, ["make", target] if targets.contains(target)).then_some(Scope::All);
    Some(Guess { setup: None, check: check(ci, &format!("make {}", targets.first()?), recognise) })
}

/// A script of the repository's own that CI runs, and whose name says that it runs the tests.
pub fn ci_script(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let is_test_script = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or_default().trim_end_matches(".sh").replace(['-', '_'], "");
        let is_harmless = |script: String| !script.contains("sudo ") && !script.contains("pip install");
        ["test", "tests", "runtest", "runtests"].contains(&name.as_str()) && folder.read(path).is_some_and(is_harmless)
    };
    let step = ci.test_step(|words| match words {
        ["just" | "task", "test"] => Some(Scope::All),
        ["sh" | "bash", path] | [path] => is_test_script(path).then_some(Scope::Unknown),
        _ => None,
    })?;
    Some(Guess { setup: None, check: Some(step.command.line()) })
}
