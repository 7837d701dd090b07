//! Which tickets a list shows, and in what order.

use super::{EvidenceLevel, InboxReason, Outcome, Priority, ProjectId, TicketStatus, TrackerId};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct TicketFilter {
    /// Empty means any.
    pub statuses: Vec<TicketStatus>,
    pub outcome: Option<Outcome>,
    pub evidence: Option<EvidenceLevel>,
    pub tracker_id: Option<TrackerId>,
    pub artifact_id: Option<String>,
    pub inbox: Option<InboxPart>,
    pub inbox_reason: Option<InboxReason>,
    pub priority: Option<Priority>,
    /// A person's name or login.
    pub assignee: Option<String>,
    /// Only fixes that add and delete at most this many lines in all.
    pub max_diff_lines: Option<u32>,
    pub unread_only: bool,
    /// Words of the ticket or its reports, as typed. Blank means any.
    pub search: String,
    pub order: TicketOrder,
    pub reversed: bool,
    pub limit: Option<u32>,
    pub offset: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum InboxPart {
    /// What needs the user now.
    Now,
    Snoozed,
}

impl TicketFilter {
    /// What needs the user now, most important first.
    pub fn inbox() -> Self {
        Self { inbox: Some(InboxPart::Now), order: TicketOrder::Priority, ..Self::default() }
    }

    /// The tickets that have one of `statuses`, in the queue's order.
    pub fn in_queue(statuses: &[TicketStatus]) -> Self {
        Self { statuses: statuses.to_vec(), order: TicketOrder::Queue, ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum TicketOrder {
    #[default]
    Newest,
    /// The last to end first. One that has not ended counts from its arrival.
    LastProcessed,
    /// Proven fixes first.
    Evidence,
    Queue,
    Title,
    /// What needs the user, then what runs, what is queued and what has ended.
    Status,
    /// Those with the searched words in their title first.
    Relevance,
    /// The most important first. Within one priority: proven fixes, then other fixes, then the rest, oldest first.
    Priority,
    Assignee,
    /// The smallest fix first.
    Size,
    Unread,
}

/// How many tickets of a project have one status.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct StatusCount {
    pub project_id: ProjectId,
    pub status: TicketStatus,
    pub count: u32,
}
