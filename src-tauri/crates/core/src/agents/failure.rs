//! Why a run failed, in words that say what to do about it.

use super::AgentRequest;
use crate::error::{Error, ErrorCode};
use crate::process::Ending;
use humantime::format_duration;

/// How much of an agent's last words an error quotes, in bytes.
pub const LAST_WORDS: usize = 600;

pub const RETRY: &str = "Read the step's log, then retry the ticket.";

/// For a run that gave no reason of its own.
pub fn ended(name: &str, request: &AgentRequest, ending: Ending, words: &str) -> Error {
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

/// For a program that failed before it began to work, as it would for any other ticket.
pub fn at_start(error: Error) -> Error {
    match error.code {
        ErrorCode::AgentFailed => Error::new(
            ErrorCode::AgentCantStart,
            error.message,
            "Check the agent's installation and settings with `orchai doctor`.",
        ),
        _ => error,
    }
}

pub fn over_budget(name: &str) -> Error {
    let message = format!("{name} was stopped at the cost cap.");
    Error::new(ErrorCode::CostCap, message, "Raise the cap in the settings, or let the ticket go on.")
}

pub fn quoting(what: String, words: &str) -> String {
    let words = words.trim().trim_end_matches('.');
    let end = &words[words.ceil_char_boundary(words.len().saturating_sub(LAST_WORDS))..];
    if end.is_empty() { format!("{what}.") } else { format!("{what}: {end}.") }
}
