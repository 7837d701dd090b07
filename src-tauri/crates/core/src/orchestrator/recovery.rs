//! Recovers from a crash. Only the process that has the engine's lock may do this. For any other process, a step that
//! is marked as running may really be running.

use crate::context::Context;
use crate::error::Result;
use crate::message::{Message, msg};
use crate::model::{Activity, Step, StepKind};
use crate::store::{Db, jobs};
use crate::store::{attempts, step_logs, steps};
use crate::workflow::EngineEvent;
use crate::{transitions, worktrees};

/// Ends the steps that a crashed engine left running, and returns their attempts to the queue.
pub async fn recover(cx: &Context) -> Result<()> {
    // One broken repository must not keep the other projects waiting.
    if let Err(error) = worktrees::reconcile(cx).await {
        tracing::warn!(?error, "could not reconcile the worktrees");
    }
    for step in cx.store.read(steps::running)? {
        close(cx, &step).await?;
    }
    cx.store.write(|db| {
        attempts::running(db)?.iter().try_for_each(|it| transitions::send(db, &it.id, EngineEvent::PutBack))
    })
}

/// Ends a step that nothing is running any more.
pub async fn close(cx: &Context, step: &Step) -> Result<()> {
    tracing::warn!(ticket = %step.ticket_id, step = %step.kind, "step was cut short");
    let can_continue = cx.store.read(|db| can_continue(db, step))?;
    let note = if can_continue { None } else { Some(describe(set_aside(cx, step).await)) };
    cx.store.write(|db| {
        if let Some(text) = note {
            step_logs::append(db, step, &[Activity::Note { text }])?;
        }
        transitions::send(db, &step.attempt_id, EngineEvent::StepInterrupted { step: step.clone(), can_continue })
    })
}

fn describe(kept: Result<Option<String>>) -> Message {
    match kept {
        Ok(Some(kept)) => msg!("note-interrupted-work-kept", ref_name = kept),
        Ok(None) => msg!("note-interrupted"),
        Err(error) => msg!("note-interrupted-folder-left", error = error.to_message()),
    }
}

/// Saves half-done edits under a ref and removes them from the worktree, before the next try. Returns that ref.
async fn set_aside(cx: &Context, step: &Step) -> Result<Option<String>> {
    let snapshot = cx.store.read(|db| transitions::read(db, &step.attempt_id))?;
    let edits_files = matches!(step.kind, StepKind::Develop | StepKind::Resolve);
    let Some(worktree) = snapshot.worktree.filter(|_| edits_files) else { return Ok(None) };
    let kept = worktrees::keep(cx, &snapshot.project, &worktree.id, "interrupted").await?;
    cx.store.write(|db| transitions::send(db, &step.attempt_id, EngineEvent::WorkSetAside))?;
    worktrees::rewind(cx, &snapshot.project, &worktree.id).await?;
    Ok(kept)
}

/// Whether the step must continue where it stopped, because its agent has answered or its job is on a worker. A new
/// step would pay for a second run.
pub fn can_continue(db: &Db, step: &Step) -> Result<bool> {
    Ok(steps::answer(db, &step.id)?.is_some() || !jobs::of_step(db, &step.id)?.is_empty())
}
