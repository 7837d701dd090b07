//! Why a run failed, in words that say what to do about it.

use super::AgentRequest;
use super::clis::Cli;
use crate::error::{Error, ErrorCode};
use crate::model::AgentSpec;
use crate::process::Ending;
use humantime::format_duration;

/// How much of an agent's last words an error quotes, in bytes.
pub const LAST_WORDS: usize = 600;

/// What a CLI itself gave as the reason.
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

pub fn reported(cli: &Cli, spec: &AgentSpec, cause: Cause, words: &str) -> Error {
    let (code, what, hint) = match cause {
        Cause::OverBudget => return over_budget(spec),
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

const RETRY: &str = "Read the step's log, then retry the ticket.";

/// For a run that gave no reason of its own.
pub fn ended(request: &AgentRequest, ending: Ending, words: &str) -> Error {
    let name = name(&request.spec);
    match ending {
        Ending::Cancelled => Error::cancelled(),
        Ending::TimedOut => Error::new(
            ErrorCode::Timeout,
            format!("{name} was still working after {}, and was stopped.", format_duration(request.timeout)),
            "Give it longer, as with `orchai project set --timeout 30m`, then retry the ticket.",
        ),
        Ending::Stalled => Error::new(
            ErrorCode::Stalled,
            format!("{name} printed nothing for {}, and was stopped.", format_duration(request.stall)),
            "Check that it can reach its model and waits for no answer, then retry the ticket.",
        ),
        Ending::Exited(0) => {
            Error::new(ErrorCode::AgentFailed, quoting(format!("{name} stopped before it had finished"), words), RETRY)
        }
        Ending::Exited(code) => {
            Error::new(ErrorCode::AgentFailed, quoting(format!("{name} exited with code {code}"), words), RETRY)
        }
    }
}

pub fn missing(spec: &AgentSpec) -> Error {
    let hint = match Cli::of(spec) {
        Some(cli) => format!("Install it with `npm install -g {}`, or give its full path as the agent.", cli.package),
        None => "Check its name and that it is executable, or give its full path as the agent.".to_owned(),
    };
    Error::new(ErrorCode::AgentMissing, format!("The agent's program `{}` was not found.", spec.command), hint)
}

pub fn over_budget(spec: &AgentSpec) -> Error {
    let message = format!("{} was stopped at the cost cap.", name(spec));
    Error::new(ErrorCode::CostCap, message, "Raise the cap in the settings, or let the ticket go on.")
}

fn name(spec: &AgentSpec) -> String {
    Cli::of(spec).map_or_else(|| format!("The agent `{}`", spec.command), |cli| cli.name.to_owned())
}

fn quoting(what: String, words: &str) -> String {
    let words = words.trim().trim_end_matches('.');
    let end = &words[words.ceil_char_boundary(words.len().saturating_sub(LAST_WORDS))..];
    if end.is_empty() { format!("{what}.") } else { format!("{what}: {end}.") }
}
