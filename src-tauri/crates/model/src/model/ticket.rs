//! A ticket: what is wanted, and the status of the work on it.

use super::{
    AttemptId, BranchName, EvidenceLevel, ProjectId, TicketId, TicketSource, Timestamp, TrackerId, Tracking, Triage,
    WorktreeId,
};
use crate::error::Error;
use crate::message::{Argument, Message, SkippedKeys, ToArgument, msg};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;
use strum::{Display, EnumString, VariantArray};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString, VariantArray)]
pub enum TicketStatus {
    Pending,
    Analyzing,
    Developing,
    Checking,
    Planning,
    /// Begun, and waiting: for its turn, a pause or a quota, its subtasks, or a pull request.
    Waiting,
    Reviewing,
    NeedsInput,
    Done,
    Error,
    Cancelled,
}

impl TicketStatus {
    pub const QUEUED: [Self; 2] = [Self::Pending, Self::Waiting];
    pub const RUNNING: [Self; 5] = [Self::Analyzing, Self::Planning, Self::Developing, Self::Checking, Self::Reviewing];

    /// Reads a status as people type it: `done`, `needs input`, `needs_input`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let wanted = super::fold(text).replace([' ', '_', '-'], "");
        Self::VARIANTS.iter().copied().find(|status| status.to_string().eq_ignore_ascii_case(&wanted)).ok_or_else(
            || {
                let known = Self::VARIANTS.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
                Error::invalid(
                    msg!("ticket-status-unknown", text),
                    msg!("ticket-status-unknown-hint", statuses = known),
                )
            },
        )
    }

    /// Whether the engine still has work to do on it.
    pub fn is_open(self) -> bool {
        self.is_queued() || self.is_running()
    }

    pub fn is_queued(self) -> bool {
        Self::QUEUED.contains(&self)
    }

    pub fn is_running(self) -> bool {
        Self::RUNNING.contains(&self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    FixReady,
    NoChange,
    Applied,
    /// Landed on its feature branch, its pull request was merged, or its fix reached the base by another way.
    Merged,
    /// Its pull request is open.
    PullRequest,
    /// Given up, or skipped if it is a subtask.
    Discarded,
    /// A teammate's copy of Orchai has claimed it.
    TakenElsewhere,
    /// A sweep, a bisect or a trial has ended. No fix was asked for.
    Investigated,
}

/// Why a ticket needs input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Question {
    /// Its reporter is not a trusted one: the user starts it.
    UntrustedReporter,
    NeedInfo,
    TooBig,
    NoVerdict,
    /// The developer was kept from doing something, and changed no file.
    Blocked,
    /// Conflict markers wait in the worktree for the user.
    Conflict,
    /// It has cost as much as one ticket may: the user lets it continue.
    CostCap,
    /// The Architect's plan waits for approval.
    Plan,
    /// No subtask can continue: the user retries, starts or skips those that stopped, or has it planned again.
    Subtasks,
    /// A subtask that the user starts.
    Held,
    /// A subtask that needs the user's approval to land.
    Approval,
}

/// The text of a ticket. Anyone may have written it, so it is not trusted. Long texts are Markdown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TicketContent {
    pub title: String,
    pub description: String,
    pub url: Option<String>,
    pub status: Option<String>,
    pub priority: Option<String>,
    pub reporter: Option<String>,
    pub assignees: Vec<String>,
    pub fields: Vec<TicketField>,
    pub comments: Vec<TicketComment>,
    pub attachments: Vec<Attachment>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TicketField {
    pub label: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TicketComment {
    pub author: String,
    pub at: Option<Timestamp>,
    pub body: String,
    pub private: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Attachment {
    pub id: String,
    pub name: String,
    /// The downloaded copy, in the data folder.
    pub file: Option<PathBuf>,
    /// Why there is no copy.
    #[serde(flatten, with = "SkippedKeys")]
    #[specta(type = SkippedKeys)]
    pub skipped: Option<Message>,
}

pub struct NewTicket {
    pub project_id: ProjectId,
    pub tracker_id: Option<TrackerId>,
    pub source: TicketSource,
    pub artifact_id: String,
    pub content: TicketContent,
    /// Asked for by a person, rather than found by a poll.
    pub by_hand: bool,
    /// Whether its reporter is trusted. If not, the ticket is held until the user starts it.
    pub trusted: bool,
}

/// A ticket as lists show it. Its status, summary, evidence, branch and worktree are those of its chosen attempt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Ticket {
    pub id: TicketId,
    pub project_id: ProjectId,
    pub tracker_id: Option<TrackerId>,
    pub parent_id: Option<TicketId>,
    pub chosen_attempt_id: AttemptId,
    pub source: TicketSource,
    pub artifact_id: String,
    pub title: String,
    pub status: TicketStatus,
    pub outcome: Option<Outcome>,
    pub question: Option<Question>,
    /// The last agent's conclusion or question, in a sentence or two.
    pub summary: Option<String>,
    pub evidence: Option<EvidenceLevel>,
    /// What its last sweep found.
    #[serde(default)]
    pub reproduction: Option<super::Reproduction>,
    pub worktree_id: Option<WorktreeId>,
    pub branch_name: Option<BranchName>,
    pub worktree_path: Option<PathBuf>,
    pub error: Option<Error>,
    pub by_hand: bool,
    pub detected_at: Timestamp,
    pub processed_at: Option<Timestamp>,
    pub tracking: Tracking,
    #[serde(flatten)]
    pub triage: Triage,
}

/// A message names a ticket as its tracker does.
impl ToArgument for Ticket {
    fn to_argument(&self) -> Argument {
        self.artifact_id.to_argument()
    }
}

impl Ticket {
    /// Whether the user is done with it, so that what it left may be pruned.
    pub fn is_closed(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Applied | Outcome::Merged | Outcome::Discarded))
    }

    /// Whether a subtask no longer blocks those that depend on it: it landed, or the user skipped it.
    pub fn is_landed_or_skipped(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Merged | Outcome::Discarded))
    }

    /// The name under which one of its branches is pushed. Every copy of Orchai has its own typed ticket `T1`, so such
    /// a ticket's branches get a suffix.
    pub fn pushed_name(&self, branch: &BranchName) -> BranchName {
        if self.source == TicketSource::Typed { format!("{branch}-{:.6}", self.id.0).into() } else { branch.clone() }
    }

    /// Its number on its forge. A subtask has none until its sub-issue has been made.
    pub fn issue_number(&self) -> Result<u32, Error> {
        self.artifact_id.parse().map_err(|_| Error::internal(format!("ticket {} has no issue", self.artifact_id)))
    }
}
