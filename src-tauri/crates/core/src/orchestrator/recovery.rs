//! Picks up after a crash. Only the holder of the engine's lock may, since to anyone else a step that is marked as
//! running may well be.

use super::ending;
use super::situation::Situation;
use crate::context::Context;
use crate::error::Result;
use crate::model::{Activity, Step, StepKind, StepStatus, TicketFilter, TicketStatus};
use crate::store::{attempts, projects, step_logs, steps, tickets};
use crate::worktrees;

pub async fn take_over(cx: &Context) -> Result<()> {
    // One broken repository must not keep the other projects waiting.
    if let Err(error) = worktrees::reconcile(cx).await {
        tracing::warn!(%error, "could not reconcile the worktrees");
    }
    for step in cx.store.read(steps::running)? {
        close(cx, &step).await?;
    }
    cx.store.write(|db| {
        let stranded = tickets::list(db, None, &TicketFilter::in_queue(&TicketStatus::RUNNING))?;
        stranded.iter().try_for_each(|ticket| ending::put_back(db, &Situation::read(db, &ticket.id)?))
    })
}

/// Ends a step that nothing is running any more.
pub async fn close(cx: &Context, step: &Step) -> Result<()> {
    tracing::warn!(ticket = %step.ticket_id, step = %step.kind, "step was cut short");
    if cx.store.read(|db| steps::answer(db, &step.id))?.is_some() {
        return cx.store.write(|db| steps::set_status(db, step, StepStatus::Deferred, None));
    }
    let note = match set_aside(cx, step).await {
        Ok(Some(kept)) => format!("Orchai was cut short here. What the agent had done is kept under {kept}."),
        Ok(None) => "Orchai was cut short here.".to_owned(),
        Err(error) => format!("Orchai was cut short here, and the folder is left as it was. {error}"),
    };
    cx.store.write(|db| {
        step_logs::append(db, step, &[Activity::Note { text: note }])?;
        steps::set_status(db, step, StepStatus::Interrupted, None)
    })
}

/// Moves half-done edits out of the next try's way, and returns the ref that keeps them.
async fn set_aside(cx: &Context, step: &Step) -> Result<Option<String>> {
    let (project, attempt) = cx.store.read(|db| {
        Ok((projects::get(db, &tickets::get(db, &step.ticket_id)?.project_id)?, attempts::get(db, &step.attempt_id)?))
    })?;
    let Some(worktree_id) = attempt.worktree_id.filter(|_| matches!(step.kind, StepKind::Develop | StepKind::Resolve))
    else {
        return Ok(None);
    };
    let kept = worktrees::keep(cx, &project, &worktree_id, "interrupted").await?;
    cx.store.write(|db| {
        attempts::update(db, &step.attempt_id, |attempt| {
            if let Some(resolution) = attempt.progress.conflict_mut() {
                resolution.staged = false;
            }
        })
    })?;
    worktrees::rewind(cx, &project, &worktree_id).await?;
    Ok(kept)
}
