//! What some work is likely to cost, said before it starts.

use super::{CandidateSettings, SweepRequest, TicketId, TrialRequest};
use crate::message::{Message, MessageKeys};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PlannedWork {
    /// One ticket. With no `candidates`, the project's setting counts.
    Fix {
        candidates: Option<CandidateSettings>,
    },
    Sweep {
        request: SweepRequest,
    },
    Trial {
        request: TrialRequest,
    },
    Bisect {
        ticket_id: TicketId,
    },
    Branches {
        count: u32,
    },
    Backport,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Forecast {
    /// Rounds that repair or review a fix come on top.
    pub agent_runs: u32,
    /// None until the project's agents have reported a cost.
    pub usd: Option<f64>,
    /// The whole forecast, in a few sentences.
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
}
