//! Which tickets a list shows, and in what order.

use super::{EvidenceLevel, Outcome, ProjectId, TicketStatus, TrackerId};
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
    /// Words of the ticket or its reports, as typed. Blank means any.
    pub search: String,
    pub order: TicketOrder,
    pub reversed: bool,
    pub limit: Option<u32>,
    pub offset: u32,
}

impl TicketFilter {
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
}

/// How many tickets of a project have one status.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct StatusCount {
    pub project_id: ProjectId,
    pub status: TicketStatus,
    pub count: u32,
}
