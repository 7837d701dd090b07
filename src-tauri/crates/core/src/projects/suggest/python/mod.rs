//! Commands for a Python project. Packages always go into a virtual environment inside the checkout.

mod install;
mod runner;

use super::ci::{Command, TestStep};
use super::{Ci, Folder, Guess, command_line};
use install::Installer;

const MANIFESTS: [&str; 6] =
    ["pyproject.toml", "setup.py", "requirements.txt", "requirements-dev.txt", "pytest.ini", "conftest.py"];

/// Projects in other languages often have a Python manifest for their tools or their docs, but no Python test.
pub fn guess_if_tested(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let is_python = folder.has_any(&MANIFESTS) || ci.test_step(runner::recognise).is_some();
    (is_python && !runner::test_files(folder).is_empty()).then(|| commands(folder, ci))
}

/// The last resort: a manifest with no test yet, or tests with no manifest.
pub fn guess(folder: &Folder, ci: &Ci) -> Option<Guess> {
    (folder.has_any(&MANIFESTS) || !runner::test_files(folder).is_empty()).then(|| commands(folder, ci))
}

fn commands(folder: &Folder, ci: &Ci) -> Guess {
    let step = ci.test_step(runner::recognise);
    let from_ci = step.as_ref().and_then(|step| runner::invoked_by(&step.command.words()));
    let runner = from_ci.unwrap_or_else(|| runner::usual(folder));
    let job = step.iter().flat_map(|TestStep { command, earlier }| earlier.iter().chain([*command]));
    let job: Vec<&Command> = job.collect();
    let installer = Installer::new(folder, runner.first().is_some_and(|name| name == "pytest"));
    let mut words = installer.launcher(&runner);
    words.extend(runner.iter().map(String::as_str));
    let check = step.as_ref().map_or_else(|| command_line(&words), |step| step.command.line_of(&words));
    Guess { setup: Some(installer.setup(&job)), check: Some(check) }
}
