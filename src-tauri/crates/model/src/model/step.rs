//! A step is one action of an attempt, such as an agent's run or the checks.

use super::{AttemptId, Role, StepId, TicketId, TicketStatus, Timestamp, Usage};
use crate::error::Error;
use crate::error::ErrorCode;
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StepKind {
    Analyze,
    SetUp,
    Develop,
    Resolve,
    Check,
    Review,
    Plan,
    /// Makes the feature branch and the subtasks.
    Split,
    /// Turns the whole feature branch into one fix.
    Gather,
    Integrate,
    Label,
    Publish,
    /// Makes what someone else pushed to the pull request the fix.
    Import,
    Sync,
    Land,
    /// Answers a question about the fix. It runs while the user waits, outside the queue.
    Explain,
    Challenge,
    /// Runs the challenger's tests, or other candidates' tests, on a fix.
    CrossCheck,
    /// Takes each part of a proven fix out in turn, and runs the proving tests.
    TestParts,
    Reproduce,
    /// Runs a kept test again, on the base's new tip.
    Retest,
    Bisect,
    TestBranches,
    PrepareTrial,
    Grade,
}

impl StepKind {
    /// The role of the agent that does the step, if one does.
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Analyze => Some(Role::Analyst),
            Self::Develop => Some(Role::Developer),
            Self::Resolve => Some(Role::Resolver),
            Self::Review => Some(Role::Reviewer),
            Self::Plan => Some(Role::Planner),
            Self::Integrate => Some(Role::Integrator),
            Self::Explain => Some(Role::Explainer),
            Self::Challenge => Some(Role::Challenger),
            Self::Reproduce => Some(Role::Reproducer),
            Self::CrossCheck
            | Self::TestParts
            | Self::Retest
            | Self::Bisect
            | Self::TestBranches
            | Self::PrepareTrial
            | Self::Grade
            | Self::SetUp
            | Self::Check
            | Self::Split
            | Self::Gather
            | Self::Label
            | Self::Publish
            | Self::Import
            | Self::Sync
            | Self::Land => None,
        }
    }

    /// Whether the step may run an agent or a command of the project, and so needs a worker if the project has any.
    pub fn runs_jobs(self) -> bool {
        self.role().is_some() || self == Self::SetUp || self.status() == TicketStatus::Checking
    }

    /// What the ticket shows while the step runs.
    pub fn status(self) -> TicketStatus {
        match self {
            Self::Analyze | Self::Challenge | Self::Reproduce => TicketStatus::Analyzing,
            Self::SetUp | Self::Develop | Self::Resolve => TicketStatus::Developing,
            Self::Check
            | Self::CrossCheck
            | Self::TestParts
            | Self::Retest
            | Self::Bisect
            | Self::TestBranches
            | Self::PrepareTrial
            | Self::Grade => TicketStatus::Checking,
            Self::Plan | Self::Split | Self::Label => TicketStatus::Planning,
            Self::Review
            | Self::Gather
            | Self::Integrate
            | Self::Publish
            | Self::Import
            | Self::Sync
            | Self::Land
            | Self::Explain => TicketStatus::Reviewing,
        }
    }

    /// The step's name in events and in the terminal.
    pub fn label(self) -> &'static str {
        match self {
            Self::Analyze => "analyst",
            Self::SetUp => "setup",
            Self::Develop => "developer",
            Self::Resolve => "resolver",
            Self::Check => "checks",
            Self::Review => "reviewer",
            Self::Plan => "planner",
            Self::Split => "split",
            Self::Gather => "gather",
            Self::Integrate => "integrator",
            Self::Label => "label",
            Self::Publish => "publish",
            Self::Import => "import",
            Self::Sync => "sync",
            Self::Land => "land",
            Self::Explain => "explainer",
            Self::Challenge => "challenger",
            Self::CrossCheck => "cross-check",
            Self::TestParts => "parts",
            Self::Reproduce => "reproducer",
            Self::Retest => "retest",
            Self::Bisect => "bisect",
            Self::TestBranches => "branches",
            Self::PrepareTrial => "prepare",
            Self::Grade => "grade",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StepStatus {
    Running,
    Succeeded,
    Failed,
    Cancelled,
    /// Orchai crashed while it ran.
    Interrupted,
    /// Stopped for a cause outside the ticket, and to be run again: Orchai quit, or the agent was unavailable.
    Deferred,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Step {
    pub id: StepId,
    pub ticket_id: TicketId,
    pub attempt_id: AttemptId,
    pub kind: StepKind,
    pub status: StepStatus,
    /// The agent's command; none for a step that runs no agent.
    pub agent: Option<String>,
    /// The worker that ran its last job. None if it ran on this machine.
    #[serde(default)]
    pub worker: Option<String>,
    pub usage: Usage,
    pub error: Option<Error>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
}

impl Step {
    /// Whether it was put off because a worker could not be used.
    pub fn waits_for_worker(&self) -> bool {
        self.status == StepStatus::Deferred && self.ended_with(ErrorCode::WorkerUnavailable)
    }

    pub fn ended_with(&self, code: ErrorCode) -> bool {
        self.error.as_ref().is_some_and(|error| error.code == code)
    }
}
