//! The reasons that a CLI itself gives for a failure.

use super::Cli;
use crate::agents::failure::{RETRY, over_budget, quoting};
use crate::error::{Error, ErrorCode};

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

pub fn reported(cli: &Cli, cause: Cause, words: &str) -> Error {
    let (code, what, hint) = match cause {
        Cause::OverBudget => return over_budget(cli.name),
        Cause::LoggedOut => return logged_out(cli, words),
        Cause::UsageLimit => (ErrorCode::UsageLimit, "reached a usage limit", "Work goes on when the limit resets."),
        Cause::NoSandbox => (
            ErrorCode::SandboxFailed,
            "could not start its own sandbox, so none of its commands ran",
            "Allow user namespaces on this machine, or choose another agent.",
        ),
        Cause::NoVerdict | Cause::Other => (ErrorCode::AgentFailed, "failed", RETRY),
    };
    Error::new(code, quoting(format!("{} {what}", cli.name), words), hint)
}

pub fn logged_out(cli: &Cli, words: &str) -> Error {
    let message = quoting(format!("{} is not logged in", cli.name), words);
    Error::new(ErrorCode::AgentLoggedOut, message, format!("Run `{}` in a terminal and log in.", cli.log_in))
}
