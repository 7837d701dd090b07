//! What Orchai saw for itself when it ran the project's commands on a fix.

use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

/// Holds for one commit only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Evidence {
    pub commit: String,
    pub level: EvidenceLevel,
    /// Why it is not `proven`.
    pub doubt: Option<Doubt>,
    /// The test files that were tried on the base.
    pub tests: Vec<String>,
    pub runs: Vec<CommandRun>,
    pub flags: Vec<Flag>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EvidenceLevel {
    Proven,
    ChecksPass,
    ChecksFail,
    Unchecked,
}

impl EvidenceLevel {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::ChecksPass => "checks pass",
            Self::ChecksFail => "checks fail",
            Self::Unchecked => "unchecked",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    #[strum(to_string = "The project has no check command.")]
    NoCommand,
    #[strum(to_string = "A command could not run.")]
    CouldNotRun,
    #[strum(to_string = "A command ran out of time.")]
    Timeout,
    #[strum(to_string = "The checks fail with the fix.")]
    FixFails,
    #[strum(to_string = "The checks already fail on the base, without the fix.")]
    BaseFails,
    #[strum(to_string = "A test gave another result on a second run.")]
    Flaky,
    #[strum(to_string = "The developer named no test that the fix adds or changes.")]
    NoTests,
    #[strum(to_string = "The named tests are the whole change, so there is no fix to take away.")]
    TestsAreWholeChange,
    #[strum(to_string = "The named tests fail with the fix when they are run alone.")]
    TestsFailWithFix,
    #[strum(to_string = "The tests pass without the fix too.")]
    TestsPassOnBase,
    #[strum(to_string = "Without the fix the tests fail only because they can't compile or import.")]
    TestsDontLoadOnBase,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct CommandRun {
    pub purpose: RunPurpose,
    pub command: String,
    pub result: RunResult,
    pub exit_code: Option<i32>,
    /// Both streams as plain text. A long one keeps its start and its end.
    pub output: String,
    pub duration_ms: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
pub enum RunPurpose {
    #[strum(to_string = "Setup")]
    Setup,
    #[strum(to_string = "Checks on the base")]
    CheckBase,
    #[strum(to_string = "Checks with the fix")]
    CheckFix,
    #[strum(to_string = "New tests without the fix")]
    TestBase,
    #[strum(to_string = "New tests with the fix")]
    TestFix,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum RunResult {
    Passed,
    Failed,
    #[strum(to_string = "timed out")]
    TimedOut,
    #[strum(to_string = "could not run")]
    CouldNotRun,
}

/// A change that could make checks pass for the wrong reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Flag {
    pub kind: FlagKind,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    #[strum(to_string = "Changes an existing test")]
    TestChanged,
    #[strum(to_string = "Deletes a test")]
    TestDeleted,
    #[strum(to_string = "Changes CI configuration")]
    CiChanged,
    #[strum(to_string = "Changes build configuration")]
    BuildChanged,
}
