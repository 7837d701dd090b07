//! Running a ticket's failing test on other commits: to find the one that broke it, or the branches that have the bug.

use super::{Attempt, AttemptId, BranchName, CommitId, TestSet, TicketId, TicketStatus};
use crate::error::Error;
use crate::message::{Message, MessageKeys};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BisectState {
    /// They fail on their `base`.
    pub tests: TestSet,
    pub task: BisectTask,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BisectTask {
    /// With no `good` commit, the search finds one by itself.
    FindCulprit {
        good: Option<CommitId>,
        result: Option<Box<BisectResult>>,
    },
    TestBranches {
        waiting: Vec<(BranchName, CommitId)>,
        tested: Vec<AffectedBranch>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct CommitSummary {
    pub commit: CommitId,
    pub title: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct BisectResult {
    pub culprit: Option<CommitSummary>,
    /// Set when only a range is known: the commits of which one is the culprit, newest first, 50 at most.
    pub suspects: Vec<CommitSummary>,
    /// What was found, or why nothing was.
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct AffectedBranch {
    pub branch: BranchName,
    /// None if the test can't run there, or gives different results.
    pub affected: Option<bool>,
    /// The tip that was tested.
    pub commit: CommitId,
}

/// How far an attempt that makes no fix has got.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct InvestigationProgress {
    pub ticket_id: TicketId,
    pub attempt_id: AttemptId,
    pub status: TicketStatus,
    pub error: Option<Error>,
}

impl From<&Attempt> for InvestigationProgress {
    fn from(attempt: &Attempt) -> Self {
        Self {
            ticket_id: attempt.ticket_id.clone(),
            attempt_id: attempt.id.clone(),
            status: attempt.state.status(),
            error: attempt.state.error().cloned(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BisectView {
    #[serde(flatten)]
    pub progress: InvestigationProgress,
    /// How often the test has been run so far.
    pub runs: u32,
    pub result: Option<BisectResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BranchesView {
    #[serde(flatten)]
    pub progress: InvestigationProgress,
    pub tested: Vec<AffectedBranch>,
    pub waiting: Vec<BranchName>,
}
