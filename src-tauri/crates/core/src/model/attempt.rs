//! An attempt is one candidate branch for a ticket. A step is one action on it.

use super::{
    AgentConfig, AnalystVerdict, Architecture, AttemptId, Conversation, Evidence, LeftOut, Role, StepId, TicketId,
    TicketStatus, Timestamp, Usage, WorktreeId,
};
use crate::error::Error;
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Attempt {
    pub id: AttemptId,
    pub ticket_id: TicketId,
    pub number: u32,
    pub worktree_id: Option<WorktreeId>,
    pub progress: Progress,
    pub evidence: Option<Evidence>,
    pub created_at: Timestamp,
}

/// What an attempt has established so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Progress {
    /// Agents that the user chose for this attempt alone.
    pub agents: AgentConfig,
    /// The user has been shown the whole of a ticket that is held for its reporter.
    pub vetted: bool,
    pub analyzed: bool,
    /// None after an analysis means that the analyst gave no valid verdict.
    pub verdict: Option<AnalystVerdict>,
    /// The analyst's or the planner's conclusion, in a sentence or two.
    pub analysis: Option<String>,
    /// The user asked for a fix, whatever the verdict.
    pub overruled: bool,
    /// Why the worktree was cut from the local base rather than the remote's.
    pub base_note: Option<String>,
    pub set_up: bool,
    /// A developer has ended a round.
    pub developed: bool,
    /// The user made the last edits, so no agent changes them unasked.
    pub edited_by_hand: bool,
    /// The test files that the developer says show the bug.
    pub tests: Vec<String>,
    pub conversation: Option<Conversation>,
    pub resolution: Option<Resolution>,
    /// Fix commits, each made from the one before by a clean sync.
    pub synced: Vec<String>,
    /// Set when the Architect has the attempt.
    pub architecture: Option<Architecture>,
    /// What the ticket had cost when the user last let it go past its cap.
    pub cost_allowed_usd: Option<f64>,
    /// The hosts that its runs asked for, and that the project's limited network refused.
    #[serde(default)]
    pub refused_hosts: Vec<String>,
    /// The developer's last round changed no file, and it was kept from doing something.
    #[serde(default)]
    pub blocked: bool,
    /// What the agent wrote that is not in the fix.
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
    /// Set when a later attempt begins. Until then the ticket holds the reports.
    #[serde(default)]
    pub reports: Option<Reports>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Reports {
    pub analyst_report: Option<String>,
    pub developer_report: Option<String>,
}

impl Progress {
    pub fn calls_for_fix(&self) -> bool {
        self.overruled || self.verdict == Some(AnalystVerdict::Fix)
    }

    /// The conflict that still has to be resolved, if there is one.
    pub fn conflict(&self) -> Option<&Resolution> {
        self.resolution.as_ref().filter(|resolution| !resolution.resolved)
    }

    pub fn conflict_mut(&mut self) -> Option<&mut Resolution> {
        self.resolution.as_mut().filter(|resolution| !resolution.resolved)
    }
}

/// Marks an attempt that carries an earlier one's fix onto a branch that it conflicts with.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Resolution {
    pub of_worktree: WorktreeId,
    pub branch: String,
    pub files: Vec<String>,
    pub by_agent: bool,
    /// The merged files, markers included, are in the worktree.
    pub staged: bool,
    pub resolved: bool,
}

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
    /// Sums the feature branch up as one fix.
    Gather,
    Integrate,
    Label,
    Publish,
    /// Takes in what someone else pushed.
    Import,
    Sync,
    Land,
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
            Self::SetUp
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

    /// What the ticket shows while the step runs.
    pub fn status(self) -> TicketStatus {
        match self {
            Self::Analyze => TicketStatus::Analyzing,
            Self::SetUp | Self::Develop | Self::Resolve => TicketStatus::Developing,
            Self::Check => TicketStatus::Checking,
            Self::Plan | Self::Split | Self::Label => TicketStatus::Planning,
            Self::Review | Self::Gather | Self::Integrate | Self::Publish | Self::Import | Self::Sync | Self::Land => {
                TicketStatus::Reviewing
            }
        }
    }

    /// Who or what is at work, as events name it.
    pub fn actor(self) -> &'static str {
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
    /// Put off through no fault of the ticket's: Orchai quit, or the agent was unavailable.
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
    pub usage: Usage,
    pub error: Option<Error>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
}
