//! The queue: its limits, and the reasons why it may be paused.

use super::{Ticket, TicketId, Timestamp};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use serde::{Deserialize, Serialize};
use specta::Type;

/// The settings that apply to all projects.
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
    /// Once all worktrees and kept setups together take more megabytes than this, build output is deleted.
    #[serde(default = "default_worktree_quota")]
    pub worktree_quota_mb: Option<u32>,
    #[serde(default)]
    pub queue_order: QueueOrder,
    /// The local time of day at which the digest is sent, such as `08:30`. None sends no digest.
    #[serde(default)]
    pub digest_at: Option<String>,
}

/// Which queued ticket starts next. One that was moved to the front always comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum QueueOrder {
    /// First in, first out.
    #[default]
    Arrival,
    Priority,
}

fn default_worktree_quota() -> Option<u32> {
    Some(20_000)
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
            worktree_quota_mb: default_worktree_quota(),
            queue_order: QueueOrder::default(),
            digest_at: None,
        }
    }
}

impl Settings {
    pub fn validate(&self) -> Result<()> {
        let counts = [
            (msg!("limit-tickets"), Some(self.max_tickets), super::MOST_AT_ONCE),
            (msg!("limit-agents"), Some(self.max_agents), super::MOST_AT_ONCE),
            (msg!("limit-fixes-awaiting-review"), self.max_awaiting_review, 10_000),
            (msg!("limit-worktree-days"), Some(self.keep_worktrees_days), 3650),
            (msg!("limit-log-days"), Some(self.keep_logs_days), 3650),
            (msg!("limit-worktree-megabytes"), self.worktree_quota_mb, 100_000_000),
        ];
        for (name, count, most) in counts {
            if let Some(count) = count.filter(|count| !(1..=most).contains(count)) {
                return Err(Error::invalid(
                    msg!("limit-out-of-range", name, count),
                    msg!("limit-out-of-range-hint", limit = most),
                ));
            }
        }
        match [self.ticket_cap_usd, self.daily_cap_usd]
            .into_iter()
            .flatten()
            .find(|cap| !cap.is_finite() || *cap <= 0.0)
        {
            Some(cap) => {
                Err(Error::invalid(msg!("cost-cap-invalid", cap = cap.to_string()), msg!("cost-cap-invalid-hint")))
            }
            None => Ok(()),
        }
    }
}

/// Something that keeps tickets from starting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Pause {
    User,
    /// Something must be fixed first, such as a missing or logged-out agent. Lasts until the user resumes or starts
    /// Orchai again.
    Blocked {
        error: Error,
    },
    /// Three tickets in a row failed with this cause. Lasts until the user resumes.
    RepeatedFailure {
        error: Error,
    },
    /// Pauses only the tickets of one agent, and ends by itself.
    UsageLimit {
        agent: String,
        until: Timestamp,
    },
    /// Pauses only the tickets that push to a forge that doesn't answer, and ends by itself.
    #[serde(rename = "github")]
    Forge {
        /// None stands for every forge.
        #[serde(default)]
        site_url: Option<String>,
        error: Error,
        until: Timestamp,
    },
    /// Pauses the tickets that must be claimed on a site that doesn't answer, and ends by itself.
    Team {
        site_url: String,
        error: Error,
        until: Timestamp,
    },
    /// Pauses the tickets that need a worker which can't run jobs now, and ends by itself.
    Worker {
        name: String,
        error: Error,
        until: Timestamp,
    },
    /// Ends at local midnight.
    DailyCap {
        cap_usd: f64,
    },
    /// Pauses only new tickets.
    AwaitingReview {
        cap: u32,
    },
}

impl Pause {
    /// Whether it pauses the whole queue until the user resumes it.
    pub fn needs_resuming(&self) -> bool {
        matches!(self, Self::User | Self::Blocked { .. } | Self::RepeatedFailure { .. })
    }

    /// When it ends, if it has a set time.
    pub fn until(&self) -> Option<Timestamp> {
        match self {
            Self::UsageLimit { until, .. }
            | Self::Forge { until, .. }
            | Self::Team { until, .. }
            | Self::Worker { until, .. } => Some(*until),
            Self::User
            | Self::Blocked { .. }
            | Self::RepeatedFailure { .. }
            | Self::DailyCap { .. }
            | Self::AwaitingReview { .. } => None,
        }
    }

    /// Says why the queue is paused, and what ends the pause.
    pub fn message(&self) -> Message {
        match self {
            Self::User => msg!("pause-by-user"),
            Self::Blocked { error } => msg!("pause-blocked", error = error.to_message()),
            Self::RepeatedFailure { error } => msg!("pause-repeated-failure", error = error.to_message()),
            Self::UsageLimit { agent, until } => {
                let until = until.0.with_timezone(&chrono::Local).format("%Y-%m-%d %H:%M").to_string();
                msg!("pause-usage-limit", agent, until)
            }
            Self::Forge { error, .. } => msg!("pause-forge", error = error.message),
            Self::Team { error, .. } => msg!("pause-team", error = error.to_message()),
            Self::Worker { error, .. } => msg!("pause-worker", error = error.to_message()),
            Self::DailyCap { cap_usd } => msg!("pause-daily-cap", cap = format!("{cap_usd:.2}")),
            Self::AwaitingReview { cap } => msg!("pause-awaiting-review", cap),
        }
    }
}

/// What an open ticket waits for. It uses no slot meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    #[strum(to_string = "its subtasks")]
    Subtasks,
    #[strum(to_string = "the subtasks that it depends on")]
    Dependencies,
    #[strum(to_string = "its turn to land")]
    Turn,
    #[strum(to_string = "a pull request from another Orchai, `orchai solve` or a person")]
    Worker,
    #[strum(to_string = "changes from its pull request's author")]
    Author,
    #[strum(to_string = "approvals")]
    Approvals,
    #[strum(to_string = "CI")]
    Ci,
    #[strum(to_string = "someone to approve its CI, or to run it again")]
    CiRestart,
    #[strum(to_string = "another attempt, which may spend the rest of the budget")]
    Budget,
    #[strum(to_string = "the other candidates")]
    Candidates,
}

/// What agents reported spending. Runs with no reported cost are counted apart, never as zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Spend {
    /// None when no run reported a cost.
    pub cost_usd: Option<f64>,
    pub unknown_runs: u32,
}

impl std::ops::Add for Spend {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cost_usd: self.cost_usd.into_iter().chain(other.cost_usd).reduce(f64::add),
            unknown_runs: self.unknown_runs + other.unknown_runs,
        }
    }
}

impl std::fmt::Display for Spend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.cost_usd, self.unknown_runs) {
            (None, 0) => write!(f, "nothing"),
            (None, _) => write!(f, "unknown"),
            (Some(cost), 0) => write!(f, "${cost:.2}"),
            (Some(cost), 1) => write!(f, "${cost:.2}, and one run of unknown cost"),
            (Some(cost), runs) => write!(f, "${cost:.2}, and {runs} runs of unknown cost"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct QueueStatus {
    pub running: Vec<Ticket>,
    /// The head of the queue, in order.
    pub pending: Vec<Ticket>,
    pub pending_count: u32,
    /// The attempts that the lists above don't show, because they are not a listed ticket's chosen attempt: further
    /// candidates, bisects and the runs of a trial.
    #[serde(default)]
    pub unlisted_running: u32,
    #[serde(default)]
    pub unlisted_pending: u32,
    /// The tickets of `pending` that would not start even with a free slot, each with its reason.
    pub waits: Vec<TicketWait>,
    pub pauses: Vec<Pause>,
    pub spend_today: Spend,
    /// Whether some process is working through the queue.
    pub engine_running: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TicketWait {
    pub ticket_id: TicketId,
    pub waits_for: Wait,
}
