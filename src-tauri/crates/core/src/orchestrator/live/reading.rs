//! What a reading of a ticket means for it here: it may go stale, stop, come back or pass to a teammate.

use crate::error::Result;
use crate::model::{
    Claim, DropReason, NoteKind, Outcome, Progress, Question, Route, Thread, Ticket, TicketId, TicketStatus, Timestamp,
    TrackerSyncState,
};
use crate::notifier;
use crate::poller::remote::Reading;
use crate::store::tickets::Standing;
use crate::store::{Db, attempts, steps, subtasks, tickets, tracking};
use crate::workflow::claim;
use chrono::TimeDelta;

/// Work stops this long before its claim lapses, so that it has ended when a teammate's begins.
const MARGIN: TimeDelta = TimeDelta::minutes(2);

pub struct Terms {
    /// Set in team mode.
    pub own_copy: Option<String>,
    pub with_files: bool,
    pub before_step: bool,
}

/// `reading` is None for a ticket that its tracker no longer has.
pub fn record(db: &Db, id: &TicketId, reading: Option<&Reading>, terms: &Terms) -> Result<()> {
    let departure = reading.map_or(Some(DropReason::Deleted), |reading| reading.departure);
    if let Some(reading) = reading {
        record_content(db, id, reading, terms.with_files)?;
    }
    let before = tracking::update(db, id, |tracking, _| std::mem::replace(&mut tracking.departure, departure))?;
    match departure {
        _ if departure == before => {}
        Some(departure) => leave(db, &tickets::get(db, id)?, departure, terms.before_step)?,
        None => come_back(db, &tickets::get(db, id)?)?,
    }
    let Some(reading) = reading else { return Ok(()) };
    resume_if_answered(db, &tickets::get(db, id)?)?;
    record_notes(db, id, &reading.thread, terms.own_copy.as_deref())
}

fn record_content(db: &Db, id: &TicketId, reading: &Reading, with_files: bool) -> Result<()> {
    let (before, mut content) = (tickets::content(db, id)?, reading.content.clone());
    tracking::update(db, id, |_, dealings| dealings.had_private_comment |= reading.may_have_private_comment)?;
    if !with_files {
        content.attachments.clone_from(&before.attachments);
    }
    let is_relied_on = is_relied_on(db, id)?;
    if is_relied_on {
        content.keep_fields_of(&before, &reading.computed_fields);
    }
    if content == before {
        return Ok(());
    }
    let basis = tracking::basis(db, id)?.or(is_relied_on.then_some(before));
    tracking::set_basis(db, id, basis.filter(|basis| !content.changes_since(basis).is_empty()).as_ref())?;
    tickets::set_content(db, id, &content)
}

/// Whether an agent or the user has read the stored text. What the user vetted still holds when a new attempt begins.
fn is_relied_on(db: &Db, id: &TicketId) -> Result<bool> {
    let attempts = if tracking::dealings(db, id)?.untrusted {
        attempts::of_ticket(db, id)?
    } else {
        vec![attempts::current(db, id)?]
    };
    let was_read = attempts.iter().any(|attempt| attempt.progress.analyzed || attempt.progress.vetted);
    Ok(was_read || tickets::get(db, id)?.status.is_running())
}

fn leave(db: &Db, ticket: &Ticket, departure: DropReason, before_step: bool) -> Result<()> {
    // Merging a pull request closes its issue, and the ticket then ends by itself.
    let may_be_merged =
        departure == DropReason::Closed && !before_step && subtasks::route(db, &ticket.id)?.pull.is_some();
    let stops = (ticket.status.is_open() || ticket.status == TicketStatus::NeedsInput) && !may_be_merged;
    tracking::update(db, &ticket.id, |_, dealings| {
        dealings.was_closed |= departure == DropReason::Closed || dealings.status_was_set;
        if stops {
            (dealings.halted, dealings.halted_at) = (true, ticket.question);
        }
    })?;
    if stops {
        subtasks::cancel_descendants(db, &ticket.id)?;
        tickets::set_standing(db, &ticket.id, &Standing::Cancelled)?;
    }
    let had_work = stops && !steps::of_ticket(db, &ticket.id)?.is_empty();
    if had_work || ticket.outcome == Some(Outcome::FixReady) {
        notifier::ticket_departed(db, ticket, departure)?;
    }
    Ok(())
}

fn come_back(db: &Db, ticket: &Ticket) -> Result<()> {
    let id = &ticket.id;
    let before = tracking::dealings(db, id)?;
    tracking::update(db, id, |_, dealings| {
        (dealings.was_closed, dealings.halted, dealings.halted_at) = (false, false, None);
    })?;
    let was_halted = before.halted && ticket.status == TicketStatus::Cancelled;
    match (ticket.outcome, before.halted_at) {
        (_, Some(question)) if was_halted && question != Question::Subtasks => {
            tickets::set_standing(db, id, &Standing::NeedsInput(question))
        }
        _ if was_halted => subtasks::resume(db, id),
        _ if !before.was_closed => Ok(()),
        (Some(Outcome::Applied | Outcome::Merged | Outcome::NoChange | Outcome::Discarded), _) => {
            begin_again(db, id, before.untrusted)
        }
        _ if ticket.status == TicketStatus::Error => subtasks::resume(db, id),
        _ => Ok(()),
    }
}

/// The earlier attempts stay, with their worktrees.
fn begin_again(db: &Db, id: &TicketId, untrusted: bool) -> Result<()> {
    let cost_allowed_usd = steps::ticket_spend(db, id)?.cost_usd;
    attempts::insert(db, id, &Progress { cost_allowed_usd, ..Progress::default() })?;
    subtasks::update_route(db, id, |route| {
        *route = Route { wants_pull_request: route.wants_pull_request, ..Route::default() };
    })?;
    tickets::set_reports(db, id, None, None)?;
    tickets::set_summary(db, id, None)?;
    tracking::set_basis(db, id, None)?;
    tracking::update(db, id, |tracking, dealings| {
        (tracking.in_base, dealings.told, dealings.status_was_set) = (false, None, false);
    })?;
    let standing = if untrusted {
        Standing::NeedsInput(Question::UntrustedReporter)
    } else {
        Standing::Open(TicketStatus::Pending)
    };
    tickets::set_standing(db, id, &standing)?;
    notifier::ticket_reopened(db, id)
}

/// The answer of an untrusted reporter waits for the user to read it.
fn resume_if_answered(db: &Db, ticket: &Ticket) -> Result<()> {
    let id = &ticket.id;
    if ticket.question != Some(Question::NeedInfo) || tracking::dealings(db, id)?.untrusted {
        return Ok(());
    }
    let content = tickets::content(db, id)?;
    if !tracking::basis(db, id)?.is_some_and(|basis| content.is_answered_since(&basis)) {
        return Ok(());
    }
    attempts::update(db, &attempts::current(db, id)?.id, |attempt| attempt.progress.analyzed = false)?;
    subtasks::reopen(db, id)
}

pub fn record_notes(db: &Db, id: &TicketId, thread: &Thread, own_copy: Option<&str>) -> Result<()> {
    let holder = own_copy.and_then(|own_copy| claim::holder(thread, own_copy));
    let is_taken = holder.as_ref().is_some_and(|claim| !claim.mine);
    tracking::update(db, id, |tracking, dealings| {
        settle_sending(dealings, thread);
        match &holder {
            Some(Claim { mine: true, until, .. }) => {
                let local = |until: Timestamp| Timestamp(Timestamp::now().0 + (until.0 - thread.now.0) - MARGIN);
                dealings.good_until = until.map(local);
            }
            Some(Claim { mine: false, .. }) => (dealings.good_until, dealings.sending) = (None, None),
            None => {}
        }
        tracking.claim = holder;
    })?;
    let ticket = tickets::get(db, id)?;
    if is_taken && ticket.status.is_open() {
        subtasks::cancel_descendants(db, id)?;
        tickets::set_standing(db, id, &Standing::Done(Outcome::TakenElsewhere))
    } else if !is_taken && ticket.outcome == Some(Outcome::TakenElsewhere) && ticket.tracking.departure.is_none() {
        subtasks::resume(db, id)
    } else {
        Ok(())
    }
}

fn settle_sending(dealings: &mut TrackerSyncState, thread: &Thread) {
    let Some(sent) = dealings.sending.take_if(|sending| thread.has(&sending.id)) else { return };
    match sent.kind {
        NoteKind::Outcome => dealings.told = sent.telling,
        NoteKind::Release | NoteKind::Takeover => (dealings.told, dealings.good_until) = (None, None),
        NoteKind::Claim => {}
    }
}
