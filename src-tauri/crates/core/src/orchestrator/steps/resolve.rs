//! The resolve step: resolves a fix's conflicts with a branch. The result is a separate fix, which is checked and
//! reviewed again.

use super::{StepFailure, StepRun, open_worktree};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Project, Role, WorktreeId};
use crate::store::steps;
use crate::workflow::StepEvent;
use crate::worktrees;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (worktree, workspace) = open_worktree(run.cx, run.snapshot).await?;
    let (answer, _) = run.ask_to_edit(Role::Resolver, &worktree, &workspace).await?;
    if let Err(error) = finish_resolution(run.cx, &run.snapshot.project, &worktree.id).await {
        if error.code == ErrorCode::ConflictMarkers {
            // A retry has to ask the agent again.
            run.cx.store.write(|db| steps::set_answer(db, &run.step.id, None))?;
        }
        return Err(error.into());
    }
    run.conclude([StepEvent::ConflictResolved(answer.report)])
}

/// Commits the folder as it is, and refuses if conflict markers are left in it.
pub async fn finish_resolution(cx: &Context, project: &Project, worktree_id: &WorktreeId) -> Result<()> {
    worktrees::snapshot(cx, project, worktree_id).await?;
    let marked = worktrees::conflict_markers(cx, project, worktree_id).await?;
    if marked.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::ConflictMarkers,
        msg!("conflict-markers", files = marked.join(", ")),
        msg!("resolution-markers-hint"),
    ))
}
