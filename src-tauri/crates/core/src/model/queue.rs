//! The queue: its limits, and why it may be standing still.

use super::{Ticket, Timestamp};
use crate::error::Error;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Settings that hold across projects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Settings {
    pub max_tickets: u32,
    pub max_agents: u32,
    pub ticket_cap_usd: Option<f64>,
    pub daily_cap_usd: Option<f64>,
    /// No new ticket starts while this many fixes await review.
    pub max_awaiting_review: Option<u32>,
    /// Days until an applied or discarded worktree is removed.
    pub keep_worktrees_days: u32,
    pub keep_logs_days: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_tickets: 1,
            max_agents: 4,
            ticket_cap_usd: None,
            daily_cap_usd: None,
            max_awaiting_review: None,
            keep_worktrees_days: 7,
            keep_logs_days: 30,
        }
    }
}

/// Something that keeps tickets from starting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Pause {
    User,
    /// Something to mend first, such as a missing or logged-out agent. Lasts until the user resumes.
    Blocked {
        error: Error,
    },
    /// Three tickets in a row failed with this cause. Lasts until the user resumes.
    RepeatedFailure {
        error: Error,
    },
    /// Holds one agent only, and ends by itself.
    UsageLimit {
        agent: String,
        until: Timestamp,
    },
    /// Ends at local midnight.
    DailyCap {
        cap_usd: f64,
    },
    /// Holds new tickets only.
    AwaitingReview {
        cap: u32,
    },
}

/// What agents reported spending. Runs with no reported cost are counted apart, never as zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Spend {
    /// None when no run reported a cost.
    pub cost_usd: Option<f64>,
    pub unknown_runs: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct QueueStatus {
    pub running: Vec<Ticket>,
    /// The head of the queue, in order.
    pub pending: Vec<Ticket>,
    pub pending_count: u32,
    pub pauses: Vec<Pause>,
    pub spend_today: Spend,
    /// Whether some process is working through the queue.
    pub engine_running: bool,
}
