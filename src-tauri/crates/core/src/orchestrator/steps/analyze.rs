//! The analyst reads the whole ticket against the base's tip, and says whether it calls for a fix.

use super::{Failure, StepRun, start_commit};
use crate::error::{ErrorCode, Result};
use crate::model::{AnalystVerdict, Role, TicketSource, Verdict};
use crate::store::tickets;
use crate::{notifier, poller};

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let answer = match run.recorded_answer()? {
        Some(answer) => answer,
        None => {
            read_ticket(run).await?;
            let base = run.unless_cancelled(start_commit(run.cx, run.situation)).await?;
            if let Some(note) = base.note {
                run.log.note(note);
            }
            run.ask_about(Role::Analyst, &base.commit, None).await?
        }
    };
    let analysis = if let Some(Verdict::Analyst(analysis)) = &answer.verdict { Some(analysis) } else { None };
    let verdict = analysis.map(|analysis| analysis.verdict);
    let id = &run.step.ticket_id;
    run.conclude(|db| {
        tickets::set_reports(db, id, Some(&answer.report), None)?;
        tickets::set_summary(db, id, analysis.map(|analysis| analysis.summary.as_str()))?;
        run.mark_requests_handled(db)?;
        run.update_attempt(db, |attempt| {
            attempt.progress.analyzed = true;
            attempt.progress.verdict = verdict;
        })?;
        if verdict == Some(AnalystVerdict::Fix) { notifier::analysis_done(db, id) } else { Ok(()) }
    })
}

/// A poll stores a ticket without its comments and attachments, and it may have waited for days since.
pub(super) async fn read_ticket(run: &StepRun<'_>) -> Result<()> {
    let ticket = &run.situation.ticket;
    if ticket.source == TicketSource::Typed
        || ticket.parent_id.is_some()
        || (run.situation.attempt.progress.vetted && !run.situation.has_begun())
    {
        return Ok(());
    }
    match run.unless_cancelled(poller::read_ticket(run.cx, ticket)).await {
        Ok(content) => run.cx.store.write(|db| tickets::set_content(db, &ticket.id, &content)),
        Err(error) if matches!(error.code, ErrorCode::Cancelled | ErrorCode::DiskFull) => Err(error),
        Err(error) => {
            run.log.note(format!(
                "{} The agent gets the ticket as it was last read, so comments and attachments may be missing.",
                error.message
            ));
            Ok(())
        }
    }
}
