//! The evidence about a fix: what Orchai observed when it ran the project's commands on it.

use super::{CommitId, Proof, TestCounts};
use super::{TestRef, TestSet};
use crate::message::{Message, OptionalDetailKeys, msg};
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

/// The evidence about one fix commit. It says nothing about any other commit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Evidence {
    pub commit: CommitId,
    pub level: EvidenceLevel,
    /// Why it is not `proven`.
    pub doubt: Option<Doubt>,
    /// More about the doubt, as a sentence: which report could not be read, or which limit was reached.
    #[serde(flatten, with = "OptionalDetailKeys")]
    #[specta(type = OptionalDetailKeys)]
    pub detail: Option<Message>,
    /// The files on the test side of the change.
    pub tests: Vec<String>,
    pub runs: Vec<CommandRun>,
    pub flags: Vec<Flag>,
    /// None when nothing could be measured, and in evidence that release 0.1.0 gathered.
    #[serde(default)]
    pub proof: Option<Proof>,
    /// The size of the fix. None in evidence that release 0.1.0 gathered.
    #[serde(default)]
    pub size: Option<super::DiffSize>,
    /// The parts of a proven fix's code. Empty if it has only one, which the proof already speaks for.
    #[serde(default)]
    pub parts: Vec<FixPart>,
    /// The time that was allowed for taking the parts out. None until that has been done.
    #[serde(default)]
    pub parts_budget_secs: Option<u32>,
    /// The worker that gathered it. None for this machine.
    #[serde(default)]
    pub worker: Option<String>,
}

/// Changed lines that are close together, or a whole file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct FixPart {
    pub path: String,
    /// Its first line in the file as the fix leaves it, counted from 1. None for a whole file.
    pub line: Option<u32>,
    /// How many lines it has there. With 0 it only deletes lines, which were just before `line`.
    pub lines: u32,
    pub result: PartResult,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PartResult {
    /// Without it, the proving tests don't pass.
    Needed,
    /// They pass without it, so the proof says nothing about it.
    NoDifference,
    NotTried,
}

impl Evidence {
    /// Why the fix has its level, in a few sentences.
    pub fn reason(&self) -> Message {
        let counts = match (&self.proof, self.doubt) {
            (Some(proof), _) if !proof.coarse => Some(proof.headline()),
            (Some(_), None) => Some(msg!("proven-by-command")),
            (None, None) => Some(msg!("proven-by-new-tests")),
            (_, Some(_)) => None,
        };
        Message::sentences([self.doubt.map(Doubt::message), self.detail.clone(), counts].into_iter().flatten())
    }

    /// The tests that prove the fix, whose fork is `base`. `known` says how to run them alone. None without a proof.
    pub fn proving_tests(&self, base: &CommitId, known: &[TestRef]) -> Option<TestSet> {
        let proof = self.proof.as_ref().filter(|_| self.level == EvidenceLevel::Proven)?;
        let find = |id: &str| known.iter().find(|test| test.id == id).cloned().unwrap_or_else(|| TestRef::of_id(id));
        Some(TestSet {
            base: base.clone(),
            commit: self.commit.clone(),
            files: self.tests.clone(),
            tests: proof.fixed.iter().map(|test| find(&test.id)).collect(),
            is_coarse: proof.coarse,
        })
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
            Self::ChecksPass => "not proven",
            Self::ChecksFail => "checks fail",
            Self::Unchecked => "unchecked",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    NoCommand,
    CouldNotRun,
    Timeout,
    FixFails,
    BaseFails,
    Flaky,
    NoTests,
    TestsAreWholeChange,
    TestsFailWithFix,
    TestsPassOnBase,
    TestsDontLoadOnBase,
    TestSwitchedOff,
    TestWeakened,
    OldTestsDontRun,
    TestReadsSource,
    BadReport,
    ControlFails,
    MachineFault,
    RunsUsersCheckout,
}

impl Doubt {
    pub fn message(self) -> Message {
        match self {
            Self::NoCommand => msg!("no-check-command"),
            Self::CouldNotRun => msg!("doubt-could-not-run"),
            Self::Timeout => msg!("doubt-timed-out"),
            Self::FixFails => msg!("doubt-checks-fail"),
            Self::BaseFails => msg!("doubt-base-fails"),
            Self::Flaky => msg!("doubt-flaky"),
            Self::NoTests => msg!("doubt-no-test"),
            Self::TestsAreWholeChange => msg!("doubt-only-tests"),
            Self::TestsFailWithFix => msg!("doubt-tests-fail-alone"),
            Self::TestsPassOnBase => msg!("doubt-passes-without-fix"),
            Self::TestsDontLoadOnBase => msg!("doubt-load-failure"),
            Self::TestSwitchedOff => msg!("doubt-test-switched-off"),
            Self::TestWeakened => msg!("doubt-test-weakened"),
            Self::OldTestsDontRun => msg!("doubt-old-test-not-run"),
            Self::TestReadsSource => msg!("doubt-test-reads-source"),
            Self::BadReport => msg!("doubt-report-unusable"),
            Self::ControlFails => msg!("doubt-fails-without-tests"),
            Self::MachineFault => msg!("doubt-machine-fault"),
            Self::RunsUsersCheckout => msg!("doubt-wrong-checkout"),
        }
    }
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum RunPurpose {
    Setup,
    CheckBase,
    CheckFix,
    TestBase,
    TestFix,
    OldTests,
    Control,
    /// Chosen tests on any other commit. No evidence contains such a run.
    ChosenTests,
}

impl RunPurpose {
    pub fn message(self) -> Message {
        match self {
            Self::Setup => msg!("run-setup"),
            Self::CheckBase => msg!("run-checks-on-base"),
            Self::CheckFix => msg!("run-checks-with-fix"),
            Self::TestBase => msg!("run-tests-without-fix"),
            Self::TestFix => msg!("run-tests-with-fix"),
            Self::OldTests => msg!("run-old-tests"),
            Self::Control => msg!("run-checks-without-tests"),
            Self::ChosenTests => msg!("run-chosen-tests"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum RunResult {
    Passed,
    Failed,
    TimedOut,
    CouldNotRun,
}

impl RunResult {
    pub fn message(self) -> Message {
        match self {
            Self::Passed => msg!("run-passed"),
            Self::Failed => msg!("run-failed"),
            Self::TimedOut => msg!("run-timed-out"),
            Self::CouldNotRun => msg!("run-could-not-start"),
        }
    }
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
