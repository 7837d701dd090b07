//! What a repository's CI runs.
//!
//! A step is never copied just because CI has it. Each toolchain looks for the few commands that it knows to install,
//! build or test, so a step that deploys, publishes or changes the machine is never suggested.

mod github;
mod gitlab;
mod script;

use super::Folder;
use serde_json::Value;

pub use script::Command;

/// The commands of each job, in order.
pub struct Ci(Vec<Vec<Command>>);

/// How much of a project's tests a command runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    All,
    /// It names a folder, a file or a script, which may or may not contain every test.
    Unknown,
}

impl Scope {
    /// A runner that is given nothing but options runs every test.
    pub fn of(arguments: &[&str]) -> Self {
        if arguments.iter().all(|word| word.starts_with('-')) { Self::All } else { Self::Unknown }
    }
}

/// The command that runs the tests in CI.
pub struct TestStep<'a> {
    pub command: &'a Command,
    /// The commands before it in its job, whether or not they can run here.
    pub earlier: &'a [Command],
}

impl Ci {
    pub fn read(top: &Folder) -> Self {
        Self([github::jobs(top), gitlab::jobs(top)].concat())
    }

    /// Only the commands that run in `folder`. The repository's top is "".
    pub fn within(&self, folder: &str) -> Self {
        Self(self.0.iter().map(|job| job.iter().filter(|it| it.folder == folder).cloned().collect()).collect())
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.0.iter().flatten()
    }

    /// The subfolders in which CI seems to run tests.
    pub fn folders_with_tests(&self) -> Vec<&str> {
        let is_about_tests = |word: &&str| word.contains("test") || word.contains("phpunit");
        let testing = self.commands().filter(|it| it.runs_here && it.words().iter().any(is_about_tests));
        let mut folders: Vec<_> = testing.map(|it| it.folder.as_str()).filter(|it| !it.is_empty()).collect();
        folders.sort_unstable();
        folders.dedup();
        folders
    }

    /// Finds the test command among those that `recognise` knows.
    ///
    /// A command that may run only some tests is taken when CI has no other, since a check that misses tests would let
    /// a fix break them.
    pub fn test_step(&self, recognise: impl Fn(&[&str]) -> Option<Scope>) -> Option<TestStep<'_>> {
        let mut found = Vec::new();
        for job in &self.0 {
            for (index, command) in job.iter().enumerate() {
                let step = TestStep { command, earlier: &job[..index] };
                found.extend(recognise(&command.words()).map(|scope| (scope, step)));
            }
        }
        let has_one_way = found.windows(2).all(|pair| pair[0].1.command.words() == pair[1].1.command.words());
        let is_usable = |scope, step: &TestStep| step.command.runs_here && (scope == Scope::All || has_one_way);
        found.into_iter().find(|(scope, step)| is_usable(*scope, step)).map(|(_, step)| step)
    }
}

/// The variables of a YAML mapping, as text.
fn variables(mapping: &Value) -> impl Iterator<Item = (String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    mapping.as_object().into_iter().flatten().map(move |(name, value)| (name.clone(), text(value)))
}
