//! Resets a worktree to a new fork commit and a new fix.

use super::checkout::{folder, is_checked_out, make, record_git_dir};
use super::exclusions;
use super::kept::rescue;
use super::snapshot::{commit_fix, move_head, stage};
use crate::context::Context;
use crate::error::Result;
use crate::git::Repository;
use crate::model::{CommitId, Project, TreeId, WorktreeId};
use crate::store::{Db, worktrees};

/// Makes the fix one commit on `fork` with the files of `tree`, and brings the folder and the branch to it. Unsaved
/// edits are first kept under a ref. `record` is given the new fix, in the transaction that changes the row.
pub async fn reset_to(
    cx: &Context,
    project: &Project,
    id: &WorktreeId,
    fork: &CommitId,
    tree: &TreeId,
    record: impl FnOnce(&Db, Option<&CommitId>) -> Result<()> + Send,
) -> Result<()> {
    let repository = Repository::of(&cx.host, project).await?;
    let (lock, mut before) = super::lock(cx, id).await?;
    if !is_checked_out(&before) {
        make(cx, &repository, &before, &lock).await?;
        before = cx.store.read(|db| worktrees::get(db, id))?;
    }
    let kept = rescue(cx, &repository, &before, "replaced").await?;
    let folder = folder(cx, &repository, &before).await?;
    let staged = stage(cx, &folder, &before).await?;
    let fix = commit_fix(&repository, &before, fork, tree).await?;
    let tip = fix.as_ref().unwrap_or(fork);
    exclusions::include_changed(cx, &repository, id, before.tip(), tip).await?;
    cx.store.write(|db| {
        worktrees::update(db, id, |row| {
            row.set_commits(fork, fix.as_ref());
            row.kept_ref = kept.or(row.kept_ref.take());
            // Until the folder matches, it counts as incomplete, so it is created again after a crash.
            row.git_dir = None;
        })?;
        record(db, fix.as_ref())
    })?;
    staged.change_files_to(tip, &folder, &lock).await?;
    move_head(&repository, &folder, &before, tip).await?;
    record_git_dir(cx, &before, &folder.workspace)
}
