//! Before an agent step, read the ticket again and claim it.

use super::remote::Attachments;
use super::session::{Occasion, Session};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::Policy;
use crate::model::{NoteKind, Ticket, TicketId, Timestamp};
use crate::store::{attempts, subtasks, tickets, trackers};
use crate::transitions;
use crate::workflow::claim;
use std::time::{Duration, Instant};

/// Copies that reach a ticket together wait a random time, of up to this many readings, and read it again. Nearly
/// always one of them has claimed it by then, and the others post nothing.
const READINGS_TO_WAIT: u32 = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Reads the ticket, and claims it in team mode. This may stop the ticket, or leave it to a teammate. An attempt that
/// only investigates claims nothing.
///
/// If the tracker doesn't answer and no claim is needed, the step may continue. The note for its log is then returned.
pub async fn check_before_step(cx: &Context, id: &TicketId, policy: &Policy) -> Result<Option<Message>> {
    let root = cx.store.read(|db| subtasks::root(db, id))?;
    let Some(session) = Session::begin(cx, &root, Occasion::BeforeStep).await? else { return Ok(None) };
    let needs_claim = || {
        let site = cx.store.read(|db| transitions::site_to_claim_on(db, &tickets::get(db, &root.id)?))?;
        Ok::<_, Error>(site.is_some() && !policy.investigates())
    };
    let checked = match policy.investigates() {
        true => session.read(Attachments::Download).await.map(drop),
        false => read_and_claim(&session, needs_claim()?).await,
    };
    match checked {
        Ok(()) => Ok(None),
        Err(error) if error.code == ErrorCode::DiskFull || needs_claim()? => Err(error),
        Err(error) => Ok(Some(msg!("note-ticket-not-refreshed", error = error.message))),
    }
}

async fn read_and_claim(session: &Session<'_>, needs_claim: bool) -> Result<()> {
    let began = Instant::now();
    // Attachments are of no use to the copies that lose the claim.
    let Some(reading) = session.read(if needs_claim { Attachments::Skip } else { Attachments::Download }).await? else {
        let ticket = session.ticket()?;
        return if ticket.status.is_open() { Err(gone(&ticket)) } else { Ok(()) };
    };
    let (remote, mut now) = (&reading.remote, reading.thread.now);
    let ticket = session.ticket()?;
    if session.options.team && ticket.tracking.claim.is_none() && !ticket.by_hand && is_wanted(session)? {
        tokio::time::sleep((began.elapsed() * READINGS_TO_WAIT).min(LONGEST_WAIT).mul_f64(fastrand::f64())).await;
        // Git is asked for the name now, so that the claim follows the next reading as closely as it can.
        session.user_name(remote).await;
        now = session.read_notes(remote).await?.now;
    }
    let current_claim = session.ticket()?.tracking.claim;
    if current_claim.map_or(session.options.team, |claim| claim::needs_renewal(&claim, now)) && is_wanted(session)? {
        now = session.post_claim(remote, NoteKind::Claim).await?.now;
    }
    if needs_claim && session.ticket()?.tracking.claim.is_some_and(|claim| claim.mine) {
        session.read(Attachments::Download).await?;
    }
    // A sync that is due stays due, since it may have a comment to post.
    if session.sync_time.is_some_and(|when| when <= Timestamp::now()) { Ok(()) } else { session.end(Some(now)) }
}

/// Whether there is work to do on the ticket. A subtask may continue while the ticket at its top waits for the user.
fn is_wanted(session: &Session) -> Result<bool> {
    let attempts = session.cx.store.read(|db| attempts::of_ticket(db, &session.id))?;
    Ok(session.ticket()?.question.is_some() || attempts.iter().any(|attempt| attempt.state.is_open()))
}

fn gone(ticket: &Ticket) -> Error {
    Error::new(ErrorCode::NotFound, msg!("ticket-gone", ticket = ticket.artifact_id), msg!("ticket-gone-hint"))
}

/// Takes a ticket from the teammate who has claimed it. Their copy stops when it next reads the ticket.
pub async fn take_over(cx: &Context, ticket: &Ticket) -> Result<()> {
    let in_team = ticket.parent_id.is_none() && cx.store.read(|db| trackers::options_for(db, ticket))?.team;
    let Some(session) = Session::begin(cx, ticket, Occasion::Sync).await?.filter(|_| in_team) else {
        return Err(Error::wrong_state(
            msg!("ticket-not-shared", ticket = ticket.artifact_id),
            msg!("ticket-not-shared-hint"),
        ));
    };
    let reading = session.read(Attachments::Skip).await?.ok_or_else(|| gone(ticket))?;
    if session.ticket()?.tracking.claim.is_none_or(|claim| !claim.mine) {
        session.post_claim(&reading.remote, NoteKind::Takeover).await?;
    }
    session.end(Some(reading.thread.now))
}
