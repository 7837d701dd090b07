//! Guessing a project's commands from the files at the top of its repository. Nothing is run.

use crate::context::Context;
use crate::error::Result;
use crate::git::Repository;
use crate::model::{Project, ProjectCommands, ShellCommand};
use serde_json::Value;
use std::path::Path;

const LOCAL_SETTINGS: [&str; 5] = [".env", ".env.local", ".env.test", ".env.test.local", ".env.testing"];

/// The commands of one toolchain.
#[derive(Default)]
struct Guess {
    setup: Option<String>,
    check: Option<String>,
    test: Option<String>,
}

struct Top<'a>(&'a Path);

impl Top<'_> {
    fn has(&self, file: &str) -> bool {
        self.0.join(file).is_file()
    }

    fn read(&self, file: &str) -> Option<String> {
        self.has(file)
            .then(|| String::from_utf8_lossy(&std::fs::read(self.0.join(file)).unwrap_or_default()).into_owned())
    }

    fn json(&self, file: &str) -> Option<Value> {
        serde_json::from_str(self.read(file)?.trim_start_matches('\u{feff}')).ok()
    }
}

pub async fn suggest(cx: &Context, project: &Project) -> Result<ProjectCommands> {
    let repository = Repository::of(&cx.host, project).await?;
    let copy_files = repository.untracked(&LOCAL_SETTINGS.map(String::from), true).await?;
    let top = Top(&project.path);
    let mut guesses: Vec<_> =
        [cargo, node, composer, maven, gradle, go, python].iter().filter_map(|it| it(&top)).collect();
    if guesses.iter().all(|guess| guess.check.is_none()) {
        guesses.extend(make(&top));
    }
    let chain = |pick: fn(&Guess) -> Option<&str>| {
        let lines: Vec<_> = guesses.iter().filter_map(pick).collect();
        (!lines.is_empty()).then(|| ShellCommand::new(lines.join(" && ")))
    };
    // With several test runners, a test file could be any one's.
    let has_one_runner = guesses.iter().filter(|guess| guess.check.is_some()).count() == 1;
    Ok(ProjectCommands {
        setup: chain(|guess| guess.setup.as_deref()),
        check: chain(|guess| guess.check.as_deref()),
        test: chain(|guess| guess.test.as_deref()).filter(|_| has_one_runner),
        copy_files,
        ..ProjectCommands::default()
    })
}

fn cargo(top: &Top) -> Option<Guess> {
    let is_workspace = top.read("Cargo.toml")?.lines().any(|line| line.trim() == "[workspace]");
    let check = if is_workspace { "cargo test --workspace" } else { "cargo test" };
    Some(Guess { setup: Some("cargo fetch".into()), check: Some(check.into()), test: None })
}

fn node(top: &Top) -> Option<Guess> {
    let package = top.json("package.json")?;
    let named = |tool: &str| package["packageManager"].as_str().is_some_and(|name| name.starts_with(tool));
    let (tool, install, execute) = if top.has("pnpm-lock.yaml") {
        ("pnpm", "install --frozen-lockfile", "pnpm exec")
    } else if named("pnpm") {
        ("pnpm", "install", "pnpm exec")
    } else if top.has("yarn.lock") || named("yarn") {
        ("yarn", "install", "yarn")
    } else if top.has("package-lock.json") || top.has("npm-shrinkwrap.json") {
        ("npm", "ci", "npx")
    } else {
        ("npm", "install", "npx")
    };
    // `npm init` writes a script that only fails.
    let script = package["scripts"]["test"].as_str().filter(|script| !script.contains("no test specified"));
    let test = script.and_then(|script| {
        let runners = [("vitest", "vitest run"), ("jest", "jest"), ("mocha", "mocha")];
        let runner = runners.iter().find(|(name, _)| script.split_whitespace().any(|word| word == *name));
        let built_in = script.contains("node --test").then(|| "node --test {files}".to_owned());
        runner.map(|(_, command)| format!("{execute} {command} {{files}}")).or(built_in)
    });
    Some(Guess { setup: Some(format!("{tool} {install}")), check: script.map(|_| format!("{tool} test")), test })
}

fn composer(top: &Top) -> Option<Guess> {
    let package = top.json("composer.json")?;
    let needs = |name: &str| !package["require-dev"][name].is_null();
    let runner = if needs("pestphp/pest") {
        Some("vendor/bin/pest")
    } else {
        (needs("phpunit/phpunit") || top.has("phpunit.xml") || top.has("phpunit.xml.dist"))
            .then_some("vendor/bin/phpunit")
    };
    let script = (!package["scripts"]["test"].is_null()).then_some("composer test");
    Some(Guess {
        setup: Some("composer install --no-interaction".into()),
        check: script.or(runner).map(String::from),
        test: runner.map(|runner| format!("{runner} {{files}}")),
    })
}

fn maven(top: &Top) -> Option<Guess> {
    let program = if top.has("mvnw") { "./mvnw" } else { "mvn" };
    top.has("pom.xml").then(|| Guess { check: Some(format!("{program} --batch-mode test")), ..Guess::default() })
}

fn gradle(top: &Top) -> Option<Guess> {
    let program = if top.has("gradlew") { "./gradlew" } else { "gradle" };
    let scripts = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
    let check = Some(format!("{program} --no-daemon test"));
    scripts.iter().any(|file| top.has(file)).then(|| Guess { check, ..Guess::default() })
}

fn go(top: &Top) -> Option<Guess> {
    top.has("go.mod").then(|| Guess {
        setup: Some("go mod download".into()),
        check: Some("go test ./...".into()),
        test: None,
    })
}

fn python(top: &Top) -> Option<Guess> {
    let lists = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"];
    let mut wanted: Vec<_> = lists.iter().filter(|file| top.has(file)).map(|file| format!("-r {file}")).collect();
    let is_package =
        |manifest: String| manifest.lines().any(|line| ["[project]", "[build-system]"].contains(&line.trim()));
    if top.has("setup.py") || top.read("pyproject.toml").is_some_and(is_package) {
        wanted.push("-e .".into());
    }
    let (setup, pytest) = if top.has("uv.lock") {
        ("uv sync".into(), "uv run pytest")
    } else if top.has("poetry.lock") {
        ("POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction".into(), "poetry run pytest")
    } else if !wanted.is_empty() || ["pyproject.toml", "pytest.ini", "conftest.py"].iter().any(|file| top.has(file)) {
        wanted.push("pytest".into());
        (format!("python3 -m venv .venv && .venv/bin/pip install {}", wanted.join(" ")), ".venv/bin/python -m pytest")
    } else {
        return None;
    };
    Some(Guess { setup: Some(setup), check: Some(pytest.into()), test: Some(format!("{pytest} {{files}}")) })
}

fn make(top: &Top) -> Option<Guess> {
    let rules = ["GNUmakefile", "makefile", "Makefile"].iter().find_map(|file| top.read(file))?;
    let declares = |line: &str, target: &str| {
        line.split_once(':').is_some_and(|(targets, rest)| {
            !line.starts_with('\t')
                && !rest.starts_with('=')
                && targets.split(' ').any(|name| name == target)
                && !targets.contains(['=', '#'])
        })
    };
    let target = ["test", "check"].into_iter().find(|target| rules.lines().any(|line| declares(line, target)))?;
    Some(Guess { check: Some(format!("make {target}")), ..Guess::default() })
}
