//! Tests that were written for one version of the code, and that Orchai runs on other versions.

use super::{CommitId, NamedTest};
use serde::{Deserialize, Serialize};
use specta::Type;

/// Some of the tests that the change from `base` to `commit` contains.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestSet {
    pub base: CommitId,
    pub commit: CommitId,
    /// The files on the test side of the change.
    pub files: Vec<String>,
    pub tests: Vec<TestRef>,
    /// The check command leaves no report, so it counts as the one test.
    pub is_coarse: bool,
}

/// What a runner needs to choose a test again. If only the id is known, the whole check is run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestRef {
    pub id: String,
    pub runner: String,
    pub group: String,
    pub name: String,
    pub file: Option<String>,
}

impl TestRef {
    pub fn of_id(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }
}

impl TestSet {
    pub fn ids(&self) -> Vec<String> {
        self.tests.iter().map(|test| test.id.clone()).collect()
    }
}

/// How the tests of a [`TestSet`] did on one commit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestSetResult {
    /// The set's `commit`.
    pub tests_of: CommitId,
    pub tested: CommitId,
    pub tally: TestTally,
    pub failures: Vec<NamedTest>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TestTally {
    pub passed: u32,
    pub failed: u32,
    /// They could not be loaded or called, or the run did not end.
    pub not_run: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    Passes,
    Fails,
    CantRun,
}

impl TestTally {
    pub fn outcome(self) -> TestOutcome {
        match self {
            Self { failed: 1.., .. } => TestOutcome::Fails,
            Self { passed: 1.., not_run: 0, .. } => TestOutcome::Passes,
            Self { .. } => TestOutcome::CantRun,
        }
    }
}

/// What the challenger agent left. It wrote its tests from the ticket and the base alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Challenge {
    /// Its conclusion, or why there is none.
    pub summary: String,
    /// None if it left no test that can be run.
    pub tests: Option<TestSet>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ChallengeView {
    pub summary: String,
    /// The ids of its tests. Empty if it left none that can be run.
    pub tests: Vec<String>,
    /// None until they have been run on the current fix.
    pub tally: Option<TestTally>,
    pub failures: Vec<NamedTest>,
}
