//! Creates a worktree's folder, opens it, and repairs its links to the repository. The worktree's row gets its
//! `git_dir` only once the folder is complete.

use super::kept::rescue;
use super::may_exist;
use super::snapshot::move_head;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Folder, Repository, Start};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{Project, Workspace, Worktree, WorktreeId, WorktreeStatus};
use crate::scratch;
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
    let name_is_taken = !may_exist(worktree) && repository.tip(&worktree.branch_name).await?.is_some();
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
    let project = cx.store.read(|db| super::with_owners(db, &worktree.id))?.1;
    if !scratch::move_into(&cx.host, &project, repository, worktree.tip(), &folder.workspace).await? {
        folder.fill(lock).await?;
    }
    if matches!(start, Start::Detached { .. }) {
        move_head(repository, &folder, worktree, worktree.tip()).await?;
    }
    record_git_dir(cx, worktree, &folder.workspace)?;
    Ok(folder.workspace)
}

pub use crate::git::is_checked_out;

/// Returns the folder of a worktree that is checked out, after repairing its links to the repository. The caller must
/// have the worktree's lock.
pub(super) async fn folder(cx: &Context, repository: &Repository, worktree: &Worktree) -> Result<Folder> {
    if worktree.git_dir.is_none() || !Folder::exists(&worktree.path) {
        return Err(Error::new(
            ErrorCode::WorktreeMissing,
            msg!("worktree-missing", path = worktree.path),
            msg!("worktree-missing-hint"),
        ));
    }
    let workspace = match repository.registered(&worktree.path) {
        Some(git_dir) => repository.workspace(&worktree.path, git_dir),
        // `git worktree prune` ran while the folder was somewhere else.
        None => repository.adopt(&worktree.path, start(repository, worktree).await?).await?,
    };
    repository.link(&workspace)?;
    let folder = Folder::at(&cx.host, workspace).await?;
    if worktree.git_dir.as_ref() != Some(&folder.workspace.git_dir) {
        folder.link_submodules().await?;
        record_git_dir(cx, worktree, &folder.workspace)?;
    }
    Ok(folder)
}

/// Chooses the HEAD of a new folder. It is the worktree's branch, unless that would move the branch or take it from
/// another checkout.
pub(super) async fn start<'a>(repository: &Repository, worktree: &'a Worktree) -> Result<Start<'a>> {
    let (branch, commit) = (worktree.branch_name.as_str(), worktree.tip());
    Ok(match repository.tip(branch).await? {
        None => Start::NewBranch { branch, commit },
        Some(tip) if tip == commit && !holders(repository, worktree).await?.elsewhere => Start::Branch { branch },
        Some(_) => Start::Detached { commit },
    })
}

/// Where a worktree's branch is checked out.
pub(super) struct Holders {
    pub here: bool,
    pub elsewhere: bool,
}

pub(super) async fn holders(repository: &Repository, worktree: &Worktree) -> Result<Holders> {
    let mut checkouts = repository.checkouts().await?;
    checkouts.retain(|checkout| checkout.branch.as_ref() == Some(&worktree.branch_name));
    let here = checkouts.iter().any(|checkout| checkout.path == worktree.path);
    let elsewhere = checkouts.len() > usize::from(here)
        || repository.rewriting(&worktree.branch_name, Some(&worktree.path)).is_some();
    Ok(Holders { here, elsewhere })
}

pub(super) fn record_git_dir(cx: &Context, worktree: &Worktree, workspace: &Workspace) -> Result<()> {
    cx.store.write(|db| worktrees::update(db, &worktree.id, |row| row.git_dir = Some(workspace.git_dir.clone())))?;
    Ok(())
}
