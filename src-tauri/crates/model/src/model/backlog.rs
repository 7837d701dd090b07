//! The backlog: tickets that match a tracker's filter and are not queued.

use super::{Priority, ProjectId, TrackerId};
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BacklogTicket {
    pub project_id: ProjectId,
    pub tracker_id: TrackerId,
    pub artifact_id: String,
    pub title: String,
    /// As its tracker words it.
    pub priority: Option<String>,
    pub priority_level: Option<Priority>,
    pub assignees: Vec<String>,
    /// The start of its description, on one line.
    pub excerpt: String,
    pub url: Option<String>,
    /// None until a ticket of the project has ended with a known cost.
    pub estimate: Option<CostEstimate>,
    /// None if no sweep has taken it.
    pub sweep: Option<super::SweepView>,
}

/// What a ticket is likely to cost, judging by the project's latest tickets.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct CostEstimate {
    /// The mean. Multiplied by a number of tickets, it estimates their total.
    pub usd: f64,
    pub lowest_usd: f64,
    pub highest_usd: f64,
    /// How many past tickets it comes from.
    pub tickets: u32,
}
