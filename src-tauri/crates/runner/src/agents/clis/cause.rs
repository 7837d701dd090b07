//! The reasons that a CLI itself gives for a failure.

use super::Cli;
use crate::agents::failure::{over_budget, quoting};
use crate::error::{Error, ErrorCode};
use crate::message::msg;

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

pub fn reported(cli: &Cli, cause: Cause, output: &str) -> Error {
    let agent = cli.name;
    let (code, what, hint) = match cause {
        Cause::OverBudget => return over_budget(cli.name),
        Cause::LoggedOut => return logged_out(cli, output),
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

pub fn logged_out(cli: &Cli, output: &str) -> Error {
    let message = quoting(msg!("agent-logged-out", agent = cli.name), output);
    Error::new(ErrorCode::AgentLoggedOut, message, msg!("agent-log-in-hint", command = cli.log_in))
}
