//! A sweep: an agent writes a failing test for a ticket and no fix, and Orchai runs that test.

use super::{CommitId, CommitSummary, InvestigationProgress, NamedTest, TestSet, TicketId};
use crate::message::{Message, MessageKeys};
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reproduction {
    Reproduces,
    /// No test shows the bug. That doesn't mean that the bug is gone.
    NotReproduced,
    /// It reproduces, and fails as another ticket's test does.
    SameFailure,
    NeedInfo,
}

impl Reproduction {
    pub fn has_failing_test(self) -> bool {
        matches!(self, Self::Reproduces | Self::SameFailure)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Reproduces => "still reproduces",
            Self::NotReproduced => "not reproduced",
            Self::SameFailure => "same failure as another ticket",
            Self::NeedInfo => "needs information",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ReproduceState {
    pub stage: ReproduceStage,
    pub finding: Option<SweepFinding>,
    /// The kept test. It is set only while that test fails on the base.
    pub tests: Option<TestSet>,
    /// The failure without what is particular to its test, to find other tickets that fail in the same way.
    pub signature: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReproduceStage {
    #[default]
    Write,
    /// The base has moved to this commit, and the kept test has yet to run on it.
    Retest(CommitId),
    Finished,
}

/// What a sweep found out about one ticket.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct SweepFinding {
    pub reproduction: Reproduction,
    /// What Orchai saw, in a sentence or two.
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
    /// The reproducer's conclusion, or its question for the reporter.
    pub summary: String,
    /// The commit of the base that this is about.
    pub commit: CommitId,
    pub failures: Vec<NamedTest>,
    pub same_as: Option<OtherTicket>,
    /// The commit with which the kept test started to pass.
    pub passes_since: Option<CommitSummary>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct OtherTicket {
    pub ticket_id: TicketId,
    pub artifact_id: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SweepView {
    #[serde(flatten)]
    pub progress: InvestigationProgress,
    /// None while it runs. None afterwards means that the budget was spent before its turn.
    pub finding: Option<SweepFinding>,
    /// The files of the kept test. A fix of this ticket starts with them.
    pub test_files: Vec<String>,
}

/// Which tickets to sweep.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct SweepRequest {
    /// Numbers, addresses or Orchai's own ids. Empty means the tickets of the backlog that have not been swept.
    pub tickets: Vec<String>,
    pub limit: Option<u32>,
    pub budget_usd: Option<f64>,
}
