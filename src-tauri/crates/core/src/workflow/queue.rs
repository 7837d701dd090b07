//! Which pauses keep which work from starting.

use crate::model::Pause;

/// Whether `pause` holds a step. `agent` is the command that the step runs, if any, and `begun` says that the ticket
/// is past its first step.
pub fn holds(pause: &Pause, agent: Option<&str>, begun: bool) -> bool {
    match pause {
        Pause::User | Pause::Blocked { .. } | Pause::RepeatedFailure { .. } => true,
        Pause::UsageLimit { agent: limited, .. } => agent == Some(limited),
        Pause::DailyCap { .. } => agent.is_some(),
        Pause::AwaitingReview { .. } => !begun,
    }
}
