//! What an agent may ask for through MCP. Whatever is not allowed here needs a person.

use super::{AttemptSnapshot, Command};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Handling, Question};

/// Whether the ticket has words of an untrusted reporter that no person has passed on to agents.
pub fn has_unread_text(snapshot: &AttemptSnapshot) -> bool {
    let chosen = snapshot.chosen_attempt();
    chosen.state.question() == Some(Question::UntrustedReporter)
        || !chosen.delivery.held_comments().is_empty()
        || (snapshot.sync.untrusted && (snapshot.ticket.tracking.stale || !chosen.is_analyzed()))
}

pub(super) fn check_command(snapshot: &AttemptSnapshot, command: &Command) -> Result<()> {
    match command {
        Command::Cancel | Command::CancelAttempt => Ok(()),
        Command::Feedback { .. } => check_ticket(snapshot),
        Command::Handle(handling) if *handling == Handling::default() => check_ticket(snapshot),
        _ => Err(needs_person(snapshot)),
    }
}

/// Fails unless more work on the ticket would use only trusted text, and end in a fix that waits for the user.
pub fn check_ticket(snapshot: &AttemptSnapshot) -> Result<()> {
    if has_unread_text(snapshot) {
        return Err(needs_person(snapshot));
    }
    let delivers_by_itself = [&snapshot.attempt, snapshot.chosen_attempt()].into_iter().any(|attempt| {
        let delivery = &attempt.delivery;
        delivery.wants_pull_request || delivery.pull_request.is_some() || attempt.policy.as_architect().is_some()
    });
    if delivers_by_itself || snapshot.ticket.parent_id.is_some() {
        let message = msg!("ticket-would-be-delivered", ticket = snapshot.ticket);
        return Err(Error::new(ErrorCode::Forbidden, message, msg!("ticket-needs-person-hint")));
    }
    Ok(())
}

fn needs_person(snapshot: &AttemptSnapshot) -> Error {
    let message = msg!("ticket-needs-person", ticket = snapshot.ticket);
    Error::new(ErrorCode::Forbidden, message, msg!("ticket-needs-person-hint"))
}
