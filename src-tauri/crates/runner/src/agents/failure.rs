//! Builds the errors for a failed agent run, each with advice on what to do.

use super::AgentRequest;
use crate::error::{Error, ErrorCode};
use crate::message::{Message, ToArgument, msg};
use crate::process::Ending;
use humantime::format_duration;

/// How much of an agent's last output an error quotes, in bytes.
pub const QUOTED_BYTES: usize = 600;

/// The error for a run that gave no reason of its own.
pub fn ended(name: &(impl ToArgument + ?Sized), request: &AgentRequest, ending: Ending, output: &str) -> Error {
    match ending {
        Ending::Cancelled => Error::cancelled(),
        Ending::TimedOut => Error::new(
            ErrorCode::Timeout,
            msg!("agent-timeout", agent = name, timeout = format_duration(request.timeout).to_string()),
            msg!("agent-timeout-hint"),
        ),
        Ending::Stalled => Error::new(
            ErrorCode::Stalled,
            msg!("agent-stalled", agent = name, duration = format_duration(request.stall).to_string()),
            msg!("agent-stalled-hint"),
        ),
        Ending::Exited(0) => Error::new(
            ErrorCode::AgentFailed,
            quoting(msg!("agent-stopped-early", agent = name), output),
            msg!("agent-failed-hint"),
        ),
        Ending::Exited(code) => Error::new(
            ErrorCode::AgentFailed,
            quoting(msg!("agent-exited", agent = name, code), output),
            msg!("agent-failed-hint"),
        ),
    }
}

/// The error for a program that failed before it began to work, and so would fail for any other ticket too.
pub fn at_start(error: Error) -> Error {
    match error.code {
        ErrorCode::AgentFailed => {
            error.with_code(ErrorCode::AgentCantStart).with_hint(msg!("agent-check-installation-hint"))
        }
        _ => error,
    }
}

pub fn over_budget(name: &(impl ToArgument + ?Sized)) -> Error {
    let message = msg!("agent-cost-cap", agent = name);
    Error::new(ErrorCode::CostCap, message, msg!("agent-cost-cap-hint"))
}

pub fn quoting(what: Message, output: &str) -> Message {
    let output = output.trim().trim_end_matches('.');
    let end = &output[output.ceil_char_boundary(output.len().saturating_sub(QUOTED_BYTES))..];
    if end.is_empty() { msg!("agent-failure", what) } else { msg!("agent-failure-with-output", what, output = end) }
}
