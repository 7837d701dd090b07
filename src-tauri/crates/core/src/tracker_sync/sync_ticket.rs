//! A sync reads a ticket outside any step, then posts what is due: an outcome, a renewal, a release or a status.

use super::remote::{Attachments, Reading, Remote};
use super::session::{Occasion, Session};
use crate::context::Context;
use crate::delivery::{Scrubber, report};
use crate::error::{Error, ErrorCode, Recovery, Result};
use crate::model::{DropReason, NoteKind, Outcome, ReportedOutcome, TicketId, Timestamp};
use crate::store::{attempts, schedule, subtasks, tickets, tracking};
use crate::transitions;
use crate::workflow::AttemptSnapshot;
use crate::workflow::tracker_comments::{DueComment, due_comment};
use chrono::TimeDelta;

/// Syncs a ticket now. For a subtask, that is the ticket at the top of its tree.
pub async fn sync_now(cx: &Context, id: &TicketId) -> Result<()> {
    let root = cx.store.read(|db| subtasks::root(db, id))?;
    if root.source.tracker().is_none() {
        return Ok(());
    }
    cx.store.write(|db| schedule::sync_now(db, &root.id))?;
    sync_if_due(cx, &root.id).await?.map_or(Ok(()), Err)
}

/// Syncs a ticket if its time has come. A failure is recorded on the ticket, scheduled again, and returned.
pub async fn sync_if_due(cx: &Context, id: &TicketId) -> Result<Option<Error>> {
    let ticket = cx.store.read(|db| tickets::get(db, id))?;
    let Some(session) = Session::begin(cx, &ticket, Occasion::Sync).await? else { return Ok(None) };
    if session.sync_time.is_none_or(|when| when > Timestamp::now()) {
        return Ok(None);
    }
    let Err(error) = sync(&session).await else { return Ok(None) };
    tracing::warn!(ticket = %id, ?error, "could not sync the ticket with its tracker");
    let is_transient = error.code.recovery() == Recovery::Retry || error.code == ErrorCode::Timeout;
    let retry_at = Timestamp(Timestamp::now().0 + TimeDelta::minutes(if is_transient { 5 } else { 60 }));
    cx.store.write(|db| {
        tracking::update(db, id, |tracking, _| tracking.trouble = Some(error.clone()))?;
        schedule::postpone_sync(db, id, session.sync_time, Some(retry_at))
    })?;
    Ok(Some(error))
}

async fn sync(session: &Session<'_>) -> Result<()> {
    let is_analyzed = session.cx.store.read(|db| attempts::chosen(db, &session.id))?.is_analyzed();
    let files = if is_analyzed { Attachments::Download } else { Attachments::Skip };
    let Some(reading) = session.read(files).await? else { return session.end(None) };
    if session.options.team {
        post_due_comment(session, &reading).await?;
    }
    let ticket = session.ticket()?;
    let has_landed = match ticket.outcome {
        Some(Outcome::Merged) => {
            session.cx.store.read(|db| attempts::chosen(db, &ticket.id))?.delivery.landing.is_merged()
        }
        outcome => outcome == Some(Outcome::Applied),
    };
    let is_due = has_landed && !session.sync_state()?.status_was_set;
    if let Some(status) = session.options.applied_status.as_ref().filter(|_| is_due) {
        if reading.drop_reason != Some(DropReason::Closed) {
            reading.remote.set_status(status).await?;
        }
        session.cx.store.write(|db| tracking::update(db, &session.id, |_, sync| sync.status_was_set = true))?;
        // A crash can come back before the next poll has seen that its ticket was closed.
        if reading.remote.item.has_regressed {
            session.read(Attachments::Skip).await?;
        }
    }
    session.end(Some(reading.thread.now))
}

async fn post_due_comment(session: &Session<'_>, Reading { remote, thread, .. }: &Reading) -> Result<()> {
    let id = &session.id;
    let (snapshot, subtasks) =
        session.cx.store.read(|db| Ok((transitions::of_chosen(db, id)?, subtasks::descendants(db, id)?)))?;
    match due_comment(&snapshot, &subtasks, thread.now) {
        None => Ok(()),
        Some(DueComment::Release) => session.post_claim(remote, NoteKind::Release).await.map(drop),
        Some(DueComment::Renewal) => session.post_claim(remote, NoteKind::Claim).await.map(drop),
        Some(DueComment::Outcome(outcome)) => post_outcome(session, remote, &snapshot, outcome).await,
    }
}

async fn post_outcome(
    session: &Session<'_>,
    remote: &Remote,
    snapshot: &AttemptSnapshot,
    outcome: ReportedOutcome,
) -> Result<()> {
    // An agent may put a private comment into its own words, which no filter would recognise.
    let scrubber = match snapshot.sync.had_private_comment {
        true => None,
        false => {
            let folder = snapshot.worktree.as_ref().map(|worktree| worktree.path.as_path());
            Some(Scrubber::new(&session.cx.host, &session.project, folder).await?)
        }
    };
    let report = report::Report {
        outcome: &outcome,
        analysis: snapshot.attempt.facts.analysis.as_deref(),
        evidence: snapshot.evidence(),
        pull_request: snapshot.attempt.delivery.pull_request.as_ref().map(|pull| pull.url.as_str()),
    };
    let text = report::of_outcome(&report, session.user_name(remote).await, scrubber.as_ref());
    session.post(remote, NoteKind::Outcome, Some(outcome), &text).await.map(drop)
}
