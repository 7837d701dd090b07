//! The reasons that a CLI itself gives for a failure.

use super::Identity;
use crate::agents::failure::{over_budget, quoting};
use crate::error::{Error, ErrorCode};
use crate::message::msg;
use crate::model::Timestamp;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    LoggedOut,
    UsageLimit,
    OverBudget,
    /// The CLI's own sandbox can't start.
    NoSandbox,
    /// The work is done, but the model could not fill in the schema.
    NoVerdict,
    Other,
}

impl Cause {
    pub fn of_status(status: Option<u64>) -> Self {
        match status {
            Some(401) => Self::LoggedOut,
            Some(402 | 429) => Self::UsageLimit,
            _ => Self::Other,
        }
    }
}

pub fn reported(identity: &Identity, cause: Cause, output: &str) -> Error {
    let agent = identity.name.clone();
    let (code, what, hint) = match cause {
        Cause::OverBudget => return over_budget(&agent),
        Cause::LoggedOut => return logged_out(identity, output),
        Cause::UsageLimit => (ErrorCode::UsageLimit, msg!("agent-usage-limit", agent), msg!("agent-usage-limit-hint")),
        Cause::NoSandbox => {
            (ErrorCode::SandboxFailed, msg!("agent-own-sandbox", agent), msg!("agent-own-sandbox-hint"))
        }
        Cause::NoVerdict | Cause::Other => {
            (ErrorCode::AgentFailed, msg!("agent-failed", agent), msg!("agent-failed-hint"))
        }
    };
    Error::new(code, quoting(what, output), hint)
}

pub fn logged_out(identity: &Identity, output: &str) -> Error {
    let message = quoting(msg!("agent-logged-out", agent = identity.name), output);
    Error::new(ErrorCode::AgentLoggedOut, message, identity.log_in_hint.clone())
}

/// Reads "Your quota will reset after 3h12m5s."
pub fn reset_time(words: &str) -> Option<Timestamp> {
    let wait = words.split_once("reset after ")?.1.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let wait = chrono::TimeDelta::from_std(humantime::parse_duration(wait).ok()?).ok()?;
    Timestamp::now().0.checked_add_signed(wait).map(Timestamp)
}
