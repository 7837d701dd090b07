//! Creates a worktree's folder, or repairs it.

use super::checkout::{folder, is_checked_out, record_git_dir, start};
use super::is_standing;
use super::kept::rescue;
use super::snapshot::move_head;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Folder, Repository, Start};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{Project, Workspace, Worktree, WorktreeId, WorktreeStatus};
use crate::store::worktrees;

/// Makes sure that the worktree's folder exists. A missing folder is created again, at its fix. Safe to repeat after a
/// crash at any point.
pub async fn open(cx: &Context, project: &Project, id: &WorktreeId) -> Result<Workspace> {
    let repository = Repository::of(&cx.host, project).await?;
    let (lock, worktree) = super::lock(cx, id).await?;
    if is_checked_out(&worktree) {
        return Ok(folder(cx, &repository, &worktree).await?.workspace);
    }
    make(cx, &repository, &worktree, &lock).await
}

pub(super) async fn make(cx: &Context, repository: &Repository, worktree: &Worktree, lock: &Lock) -> Result<Workspace> {
    let path = &worktree.path;
    let is_registered = repository.registered(path).is_some();
    let is_ours = worktree.git_dir.is_some() || (worktree.status != WorktreeStatus::Deleted && is_registered);
    if Folder::exists(path) && !is_ours {
        let message = msg!("worktree-folder-taken", path);
        return Err(Error::new(ErrorCode::AlreadyExists, message, msg!("worktree-folder-taken-hint")));
    }
    // If the folder was deleted by hand, commits made in it may be reachable only from its git directory.
    let kept = if is_ours { rescue(cx, repository, worktree, "replaced").await? } else { None };
    // If the worktree was removed, a branch with that name must be one that the user created since.
    let name_is_taken = !is_standing(worktree) && repository.tip(&worktree.branch_name).await?.is_some();
    let worktree = &cx.store.write(|db| {
        worktrees::update(db, &worktree.id, |row| {
            row.git_dir = None;
            if name_is_taken {
                row.branch_name = format!("{}-{:.8}", row.branch_name, WorktreeId::random().0).into();
            }
            row.kept_ref = kept.or(row.kept_ref.take());
            if row.status == WorktreeStatus::Deleted {
                row.status = if row.merged_at.is_some() { WorktreeStatus::Merged } else { WorktreeStatus::Active };
            }
        })
    })?;
    repository.destroy(path).await?;
    if path.starts_with(&repository.path) {
        repository.hide_own_folder()?;
    }
    let start = start(repository, worktree).await?;
    let folder = Folder::at(&cx.host, repository.register(path, start).await?).await?;
    folder.fill(lock).await?;
    if matches!(start, Start::Detached { .. }) {
        move_head(repository, &folder, worktree, worktree.tip()).await?;
    }
    record_git_dir(cx, worktree, &folder.workspace)?;
    Ok(folder.workspace)
}
