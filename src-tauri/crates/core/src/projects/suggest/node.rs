//! Commands for a project with a `package.json`.

use super::ci::{Command, Scope};
use super::{Ci, Folder, Guess};
use serde_json::Value;
use std::path::Path;

/// A script that has one of these words needs a browser, a person or an account.
const NOT_FOR_A_CHECK: [&str; 11] =
    ["codecov", "coveralls", "publish", "deploy", "sudo", "docker", "watch", "e2e", "browser", "cypress", "playwright"];
const INSTALL_OPTIONS: [&str; 3] = ["--legacy-peer-deps", "--ignore-scripts", "--force"];

pub fn guess(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let package = folder.json("package.json")?;
    let (tool, install) = package_manager(folder, &package);
    // `npm init` writes a script that only fails.
    let script = |name: &str| package["scripts"][name].as_str().filter(|it| !it.contains("no test specified"));
    let is_suitable = |name: &str| {
        let is_unsuitable = |text: &str| NOT_FOR_A_CHECK.iter().any(|word| text.contains(word));
        script(name).is_some_and(|text| !is_unsuitable(name) && !is_unsuitable(text))
    };
    let step = ci.test_step(|words| match (words, script_run_by(tool, words)) {
        (_, Some(("test", rest))) => script("test").map(|_| Scope::of(rest)),
        (_, Some((name, _))) if is_suitable(name) && script(name).is_some_and(|it| runs_tests(name, it)) => {
            Some(Scope::Unknown)
        }
        (["npx" | "yarn" | "pnpm", "vitest", "run", rest @ ..] | ["node", "--test", rest @ ..], _)
        | (["npx" | "yarn" | "pnpm", "jest" | "mocha", rest @ ..], _) => Some(Scope::of(rest)),
        _ => None,
    });
    let Some(step) = step else {
        return Some(Guess {
            setup: Some(format!("{tool} {install}")),
            check: script("test").map(|_| unattended(format!("{tool} test"), &package)),
        });
    };
    let earlier = || step.earlier.iter().filter(|command| command.runs_here);
    let installs = earlier().map(Command::words).filter(|words| is_install(tool, words)).collect::<Vec<_>>().concat();
    let options = INSTALL_OPTIONS.into_iter().filter(|option| installs.contains(option));
    let is_build = |name: &str| ["build", "compile", "generate", "codegen"].contains(&name) && is_suitable(name);
    let builds = earlier().filter(|it| script_run_by(tool, &it.words()).is_some_and(|(name, _)| is_build(name)));
    let is_test_script = script_run_by(tool, &step.command.words()) == Some(("test", &[]));
    let test = if is_test_script { unattended(step.command.line(), &package) } else { step.command.line() };
    Some(Guess {
        setup: Some([tool, install].into_iter().chain(options).collect::<Vec<_>>().join(" ")),
        check: Some(builds.map(Command::line).chain([test]).collect::<Vec<_>>().join(" && ")),
    })
}

/// Makes a line that runs the `test` script end by itself, and depend on nothing but the code.
fn unattended(mut line: String, package: &Value) -> String {
    let script = |name: &str| package["scripts"][name].as_str().unwrap_or_default();
    let is_npm = line.split(' ').any(|word| word == "npm");
    // An audit starts to fail when an advisory is published, and an upload needs an account.
    if is_npm && ["audit"].iter().chain(&NOT_FOR_A_CHECK).any(|word| script("posttest").contains(word)) {
        let before = if script("pretest").is_empty() { "" } else { "npm run pretest && " };
        line = format!("{before}{line} --ignore-scripts");
    }
    // Arguments go to the script's last command.
    let last: Vec<_> = script("test").rsplit("&&").next().unwrap_or_default().split_whitespace().collect();
    let option = if last.contains(&"--watch") && last.contains(&"vitest") {
        "--run"
    } else if last.contains(&"--watch") && last.contains(&"jest") {
        "--watch=false"
    } else if last.contains(&"--watchAll") || last.windows(2).any(|pair| pair == ["react-scripts", "test"]) {
        "--watchAll=false"
    } else {
        return line;
    };
    format!("{line} {}{option}", if is_npm { "-- " } else { "" })
}

/// The package manager, and its command that installs the dependencies.
fn package_manager(folder: &Folder, package: &Value) -> (&'static str, &'static str) {
    let named = |tool: &str| package["packageManager"].as_str().is_some_and(|name| name.starts_with(tool));
    if folder.has("pnpm-lock.yaml") {
        ("pnpm", "install --frozen-lockfile")
    } else if named("pnpm") {
        ("pnpm", "install")
    } else if folder.has("yarn.lock") || named("yarn") {
        ("yarn", "install")
    } else if folder.has_any(&["package-lock.json", "npm-shrinkwrap.json"]) {
        ("npm", "ci")
    } else {
        ("npm", "install")
    }
}

/// The name of the script that a command runs, and the arguments that it gets.
fn script_run_by<'a, 'b>(tool: &str, words: &'a [&'b str]) -> Option<(&'b str, &'a [&'b str])> {
    match words {
        [program, ..] if *program != tool && *program != "npm" => None,
        [_, "run" | "run-script", name, rest @ ..] => Some((name, rest)),
        ["npm", "test" | "t", rest @ ..] => Some(("test", rest)),
        ["yarn" | "pnpm", name, rest @ ..] => Some((name, rest)),
        _ => None,
    }
}

fn is_install(tool: &str, words: &[&str]) -> bool {
    matches!(words, [program, "ci" | "install" | "i", rest @ ..] if *program == tool && Scope::of(rest) == Scope::All)
}

/// Whether a script runs tests. Names such as `test:lint` and `test:types` are common, and run none.
fn runs_tests(name: &str, script: &str) -> bool {
    let runners = ["jest", "vitest", "mocha", "--test", "ava", "tap", "tape", "uvu", "jasmine"];
    ["test:ci", "test-ci", "ci:test"].contains(&name) || script.split_whitespace().any(|word| runners.contains(&word))
}

/// Whether the project uses Jest or Vitest. Both search every folder for tests, even a worktree that git ignores.
pub fn finds_tests_in_worktrees(repository: &Path) -> bool {
    let top = Folder::new(repository.to_owned(), Vec::new());
    let is_runner = |name: &str| ["jest", "vitest", "react-scripts"].contains(&name);
    top.find(3, |name| name == "package.json").iter().filter_map(|file| top.json(file)).any(|package| {
        let section = |name: &str| package[name].as_object().into_iter().flatten();
        section("dependencies").chain(section("devDependencies")).any(|(name, _)| is_runner(name))
            || section("scripts").filter_map(|(_, script)| script.as_str()).any(|it| it.split(' ').any(is_runner))
    })
}
