//! Automatic cleanup of worktrees. A project whose repository has a problem is skipped, and doesn't block the others.

use super::removal::{is_finished_with, save_and_remove};
use super::snapshot::has_edits;
use super::{branch_moves, require_idle, scratch, with_owners};
use crate::context::Context;
use crate::error::Result;
use crate::git::Repository;
use crate::message::msg;
use crate::model::{Project, Timestamp, WorktreeId, WorktreeStatus};
use crate::notifier;
use crate::store::{Db, applications, projects, worktrees};

/// Finishes what a crash interrupted: applying fixes, removing worktrees, and deleting scratch worktrees.
pub async fn reconcile(cx: &Context) -> Result<()> {
    for project in cx.store.read(projects::list)? {
        if let Err(error) = recover_moves(cx, &project).await {
            let title = msg!("some-branch-change-interrupted");
            cx.store.write(|db| notifier::problem(db, &project.id, &title, &error.to_message()))?;
        }
        log(&project, remove_leftovers(cx, &project).await);
    }
    Ok(())
}

/// Removes the worktrees of tickets that were applied, merged or discarded earlier than `before`. Work that the user
/// has not decided about is never removed, and neither is a folder with edits in it.
pub async fn prune(cx: &Context, before: Timestamp) -> Result<()> {
    for project in cx.store.read(projects::list)? {
        for row in cx.store.read(|db| worktrees::existing(db, &project.id))? {
            log(&project, prune_one(cx, &project, &row.id, before).await);
        }
        log(&project, remove_leftovers(cx, &project).await);
    }
    Ok(())
}

async fn recover_moves(cx: &Context, project: &Project) -> Result<()> {
    if cx.store.read(|db| applications::in_progress(db, &project.id))?.is_empty() {
        return Ok(());
    }
    let repository = Repository::of(&cx.host, project).await?;
    let _lock = repository.lock_branches().await?;
    branch_moves::recover_all(cx, project, &repository).await
}

async fn remove_leftovers(cx: &Context, project: &Project) -> Result<()> {
    let repository = Repository::of(&cx.host, project).await?;
    for row in cx.store.read(|db| worktrees::existing(db, &project.id))? {
        if row.status == WorktreeStatus::Deleted {
            let still_deleted = |db: &Db| require_idle(db, &row.id);
            save_and_remove(cx, &repository, &row.id, still_deleted).await?;
        }
    }
    scratch::sweep(&cx.host, &project.id, Some(&repository), false).await
}

async fn prune_one(cx: &Context, project: &Project, id: &WorktreeId, before: Timestamp) -> Result<()> {
    let (worktree, _, ticket) = cx.store.read(|db| with_owners(db, id))?;
    if !ticket.is_closed() || !is_finished_with(&worktree, &ticket) || ticket.processed_at.is_none_or(|at| at >= before)
    {
        return Ok(());
    }
    let repository = Repository::of(&cx.host, project).await?;
    if !has_edits(cx, &repository, id).await? {
        save_and_remove(cx, &repository, id, |db| require_idle(db, id)).await?;
    }
    Ok(())
}

fn log(project: &Project, result: Result<()>) {
    if let Err(error) = result {
        tracing::warn!(project = %project.name, ?error, "could not clean up the worktrees");
    }
}
