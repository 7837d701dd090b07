//! What Orchai saw for itself when it ran the project's commands on a fix.

use super::{Proof, TestCounts};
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
    /// More about the doubt, as a sentence: which report could not be read, or which limit was reached.
    #[serde(default)]
    pub detail: Option<String>,
    /// The files on the test side of the change.
    pub tests: Vec<String>,
    pub runs: Vec<CommandRun>,
    pub flags: Vec<Flag>,
    /// None when nothing could be measured, and in evidence that release 0.1.0 gathered.
    #[serde(default)]
    pub proof: Option<Proof>,
}

impl Evidence {
    /// Why the fix has its level, in a few sentences.
    pub fn reason(&self) -> String {
        let doubt = self.doubt.map(|doubt| doubt.to_string());
        let counts = match (&self.proof, self.doubt) {
            (Some(proof), _) if !proof.coarse => Some(proof.headline()),
            (Some(_), None) => Some(
                "The command fails without the fix and passes with it. It gives no result test by test, so this proof is coarser."
                    .to_owned(),
            ),
            (None, None) => Some("The new tests fail without the fix and pass with it.".to_owned()),
            (_, Some(_)) => None,
        };
        [doubt, self.detail.clone(), counts].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// What a reviewer should look at. Evidence with no proof has only its flags.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.proof.iter().flat_map(|proof| &proof.warnings).map(|warning| warning.message.clone());
        let flags = self.flags.iter().filter(|_| self.proof.is_none());
        warnings.chain(flags.map(|flag| format!("{}: {}", flag.kind, flag.path))).collect()
    }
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
    #[strum(to_string = "The fix adds or changes no test.")]
    NoTests,
    #[strum(to_string = "The change has only tests and prose, so there is no fix to take away.")]
    TestsAreWholeChange,
    #[strum(to_string = "The new tests fail with the fix when they are run alone.")]
    TestsFailWithFix,
    #[strum(to_string = "The tests pass without the fix too.")]
    TestsPassOnBase,
    #[strum(to_string = "Without the fix the tests fail only because they can't be compiled, loaded or called.")]
    TestsDontLoadOnBase,
    #[strum(to_string = "A test was switched off, and fails when it is put back.")]
    TestSwitchedOff,
    #[strum(to_string = "A test was weakened: its old form fails with the fix, and its new form passes without it.")]
    TestWeakened,
    #[strum(to_string = "The old form of a changed test could not be run with the fix.")]
    OldTestsDontRun,
    #[strum(to_string = "The test reads the text of the source instead of running it.")]
    TestReadsSource,
    #[strum(to_string = "A test report could not be used.")]
    BadReport,
    #[strum(to_string = "The checks fail without the new tests too, so their failure shows nothing.")]
    ControlFails,
    #[strum(to_string = "A fault of the machine stopped a run.")]
    MachineFault,
    #[strum(to_string = "The checks run the code in your own checkout, not the fix.")]
    RunsUsersCheckout,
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
    /// None when the command left no report.
    #[serde(default)]
    pub tests: Option<TestCounts>,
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
    #[strum(to_string = "Old tests with the fix")]
    OldTests,
    #[strum(to_string = "Checks with the new tests taken out")]
    Control,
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
