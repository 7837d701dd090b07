//! A visit reads a ticket outside any step, then posts what this copy owes: an outcome, a renewal, a release, a status.

use super::exchange::Exchange;
use crate::context::Context;
use crate::delivery::{Scrubber, report};
use crate::error::{Error, ErrorCode, Result};
use crate::model::{
    DropReason, NoteKind, Outcome, Question, ReportedOutcome, Ticket, TicketId, TicketStatus, Timestamp,
};
use crate::orchestrator::Situation;
use crate::poller::remote::{Reading, Remote};
use crate::store::visits;
use crate::store::{attempts, subtasks, tickets, tracking};
use crate::workflow::claim;
use chrono::TimeDelta;

/// A failure is recorded on the ticket and tried again later, and is also returned.
pub async fn visit_if_due(cx: &Context, id: &TicketId) -> Result<Option<Error>> {
    let ticket = cx.store.read(|db| tickets::get(db, id))?;
    let Some(exchange) = Exchange::begin(cx, &ticket).await? else { return Ok(None) };
    if exchange.visit_time.is_none_or(|when| when > Timestamp::now()) {
        return Ok(None);
    }
    let Err(error) = visit(&exchange).await else { return Ok(None) };
    tracing::warn!(ticket = %id, %error, "the visit failed");
    let passes = matches!(error.code, ErrorCode::Unreachable | ErrorCode::RateLimited | ErrorCode::Timeout);
    let retry = Timestamp(Timestamp::now().0 + TimeDelta::minutes(if passes { 5 } else { 60 }));
    cx.store.write(|db| {
        tracking::update(db, id, |tracking, _| tracking.trouble = Some(error.clone()))?;
        visits::put_off(db, id, exchange.visit_time, Some(retry))
    })?;
    Ok(Some(error))
}

async fn visit(exchange: &Exchange<'_>) -> Result<()> {
    let progress = exchange.cx.store.read(|db| attempts::current(db, &exchange.id))?.progress;
    let Some(reading) = exchange.read(progress.analyzed, false).await? else { return exchange.end(None) };
    if exchange.options.team {
        post_note(exchange, &reading).await?;
    }
    let is_due = exchange.ticket()?.outcome == Some(Outcome::Applied) && !exchange.dealings()?.status_was_set;
    if let Some(status) = exchange.options.applied_status.as_ref().filter(|_| is_due) {
        if reading.departure != Some(DropReason::Closed) {
            reading.remote.set_status(status).await?;
        }
        let note_it = |db: &_| tracking::update(db, &exchange.id, |_, dealings| dealings.status_was_set = true);
        exchange.cx.store.write(note_it)?;
    }
    exchange.end(Some(reading.thread.now))
}

async fn post_note(exchange: &Exchange<'_>, Reading { remote, thread, .. }: &Reading) -> Result<()> {
    let (ticket, dealings) = (exchange.ticket()?, exchange.dealings()?);
    let claim = ticket.tracking.claim.as_ref();
    // An outcome is still told if the claim lapsed while the tracker was out of reach, and nobody took it.
    let is_ours = claim.map_or(dealings.good_until.is_some(), |claim| claim.mine);
    if !is_ours || ticket.tracking.departure == Some(DropReason::Closed) {
        return Ok(());
    }
    let subtasks = exchange.cx.store.read(|db| subtasks::descendants(db, &ticket.id))?;
    let is_given_up = ticket.status == TicketStatus::Cancelled || ticket.outcome == Some(Outcome::Discarded);
    let is_ending = claim.is_some_and(|claim| claim::needs_renewal(claim, thread.now));
    let is_running = std::iter::once(&ticket).chain(&subtasks).any(|it| it.status.is_running());
    let has_pull = exchange.cx.store.read(|db| subtasks::route(db, &ticket.id))?.pull.is_some();
    // Subtasks and pull requests may wait for days, and would need a renewal every two hours.
    let waits_long = is_ending && !is_running && (has_pull || !subtasks.is_empty());
    let telling = telling(&ticket).or(waits_long.then_some(ReportedOutcome::Stopped));
    let is_news = |telling: &ReportedOutcome| match telling {
        ReportedOutcome::Stopped => dealings.told.is_none(),
        other => dealings.told.as_ref() != Some(other),
    };
    if is_given_up {
        if claim.is_some() {
            exchange.announce(remote, NoteKind::Release).await?;
        }
    } else if let Some(telling) = telling.filter(is_news) {
        tell(exchange, remote, telling).await?;
    } else if is_ending && is_running {
        exchange.announce(remote, NoteKind::Claim).await?;
    }
    Ok(())
}

fn telling(ticket: &Ticket) -> Option<ReportedOutcome> {
    match (ticket.outcome, ticket.question) {
        (Some(Outcome::FixReady | Outcome::Applied | Outcome::Merged | Outcome::PullRequest), _) => {
            Some(ReportedOutcome::Fix)
        }
        (Some(Outcome::NoChange), _) => Some(ReportedOutcome::NoChange),
        (Some(Outcome::Discarded | Outcome::TakenElsewhere), _) => None,
        (None, Some(Question::NeedInfo)) => Some(ReportedOutcome::Question(ticket.summary.clone().unwrap_or_default())),
        (None, Some(_)) => Some(ReportedOutcome::Stopped),
        (None, None) => (ticket.status == TicketStatus::Error).then_some(ReportedOutcome::Stopped),
    }
}

async fn tell(exchange: &Exchange<'_>, remote: &Remote, telling: ReportedOutcome) -> Result<()> {
    let (cx, project) = (exchange.cx, &exchange.project);
    let Situation { ticket, attempt, route, worktree, .. } = cx.store.read(|db| Situation::read(db, &exchange.id))?;
    // An agent may put a private comment into its own words, which no filter would recognise.
    let scrubber = match exchange.dealings()?.had_private_comment {
        true => None,
        false => {
            let folder = worktree.as_ref().map(|worktree| worktree.path.as_path());
            Some(Scrubber::new(&cx.host, project, folder).await?)
        }
    };
    let outcome = report::Report {
        telling: &telling,
        analysis: attempt.progress.analysis.as_deref(),
        evidence: ticket.evidence.and(attempt.evidence.as_ref()),
        pull_request: route.pull.as_ref().map(|pull| pull.url.as_str()),
    };
    let text = report::of_outcome(&outcome, exchange.name(remote).await, scrubber.as_ref());
    exchange.post(remote, NoteKind::Outcome, Some(telling), &text).await.map(drop)
}
