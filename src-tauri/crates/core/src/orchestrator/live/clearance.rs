//! Leave to take a step: the ticket is still wanted, and in team mode this copy holds it.

use super::exchange::Exchange;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::model::{NoteKind, StepKind, Ticket, TicketId, Timestamp};
use crate::store::{Db, subtasks, trackers, tracking};
use crate::workflow::claim;
use std::time::{Duration, Instant};

/// Copies that reach a ticket together wait a random time, of up to this many readings, and look again. Nearly always
/// one of them has claimed it by then, and the others post nothing.
const READINGS_TO_WAIT: u32 = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Reads the ticket, and claims it if it has to. It may be left stopped, or with a teammate. Returns what the step's log
/// should say if it goes on unread.
pub async fn clear(cx: &Context, id: &TicketId) -> Result<Option<String>> {
    let root = cx.store.read(|db| subtasks::root(db, id))?;
    let Some(exchange) = Exchange::begin(cx, &root).await? else { return Ok(None) };
    let is_unclaimed = || cx.store.read(|db| tracking::site_to_claim_on(db, &root.id)).map(|site| site.is_some());
    match read_and_claim(&exchange, is_unclaimed()?).await {
        Ok(()) => Ok(None),
        Err(error) if error.code == ErrorCode::DiskFull || is_unclaimed()? => Err(error),
        Err(error) => Ok(Some(format!(
            "{} The agent gets the ticket as it was last read, so comments and attachments may be missing.",
            error.message
        ))),
    }
}

async fn read_and_claim(exchange: &Exchange<'_>, is_unclaimed: bool) -> Result<()> {
    let began = Instant::now();
    // Attachments are of no use to the copies that lose.
    let Some(reading) = exchange.read(!is_unclaimed, true).await? else {
        let ticket = exchange.ticket()?;
        return if ticket.status.is_open() { Err(gone(&ticket)) } else { Ok(()) };
    };
    let (remote, mut now) = (&reading.remote, reading.thread.now);
    let is_free = |ticket: &Ticket| exchange.options.team && is_wanted(ticket) && ticket.tracking.claim.is_none();
    let ticket = exchange.ticket()?;
    if is_free(&ticket) && !ticket.by_hand {
        tokio::time::sleep((began.elapsed() * READINGS_TO_WAIT).min(LONGEST_WAIT).mul_f64(fastrand::f64())).await;
        // Asked of git now, so that as little time as can be lies between the look and the claim.
        exchange.name(remote).await;
        now = exchange.read_notes(remote).await?.now;
    }
    let ticket = exchange.ticket()?;
    let is_ending = ticket.tracking.claim.as_ref().is_some_and(|claim| claim::needs_renewal(claim, now));
    if is_free(&ticket) || (is_ending && is_wanted(&ticket)) {
        now = exchange.announce(remote, NoteKind::Claim).await?.now;
    }
    if is_unclaimed && exchange.ticket()?.tracking.claim.is_some_and(|claim| claim.mine) {
        exchange.read(true, true).await?;
    }
    // A visit that is due may owe the tracker more than this reading gave it.
    if exchange.visit_time.is_some_and(|when| when <= Timestamp::now()) { Ok(()) } else { exchange.end(Some(now)) }
}

/// A subtask may go on while its root waits for the user.
fn is_wanted(root: &Ticket) -> bool {
    root.status.is_open() || root.question.is_some()
}

fn gone(ticket: &Ticket) -> Error {
    Error::new(
        ErrorCode::NotFound,
        format!("Ticket {} is gone from its tracker.", ticket.artifact_id),
        "Check that it exists, and that the account may see it.",
    )
}

/// Takes a ticket from the teammate who holds it. Their copy stops when it next reads it.
pub async fn take_over(cx: &Context, ticket: &Ticket) -> Result<()> {
    let in_team = ticket.parent_id.is_none() && cx.store.read(|db| trackers::options_for(db, ticket))?.team;
    let Some(exchange) = Exchange::begin(cx, ticket).await?.filter(|_| in_team) else {
        return Err(Error::wrong_state(
            format!("Ticket {} is not shared with a team.", ticket.artifact_id),
            "Retry it instead, or turn on team mode for its tracker.",
        ));
    };
    let reading = exchange.read(false, false).await?.ok_or_else(|| gone(ticket))?;
    if exchange.ticket()?.tracking.claim.is_none_or(|claim| !claim.mine) {
        exchange.announce(&reading.remote, NoteKind::Takeover).await?;
    }
    exchange.end(Some(reading.thread.now))
}

/// Whether the claim under which a ticket runs could not be renewed in time.
pub fn has_lapsed(db: &Db, ticket: &Ticket) -> Result<bool> {
    Ok(ticket.status.is_running() && tracking::site_to_claim_on(db, &subtasks::root(db, &ticket.id)?.id)?.is_some())
}

/// A new analysis is of the ticket as it is now, unless the user has yet to read what a stranger added.
pub fn step_begins(db: &Db, id: &TicketId, kind: StepKind) -> Result<()> {
    let untrusted = tracking::update(db, id, |_, dealings| {
        dealings.halted = false;
        dealings.untrusted
    })?;
    let is_outdated = matches!(kind, StepKind::Analyze | StepKind::Plan) && !untrusted;
    if is_outdated && tracking::basis(db, id)?.is_some() { tracking::set_basis(db, id, None) } else { Ok(()) }
}
