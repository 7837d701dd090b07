//! Bringing a worktree's folder into being, or back into order. A row gets its `git_dir` once its folder is whole.

use super::is_standing;
use super::snapshot::{move_head, rescue};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Folder, Lock, Repository, Start};
use crate::model::{Project, Workspace, Worktree, WorktreeId, WorktreeStatus};
use crate::store::{Db, worktrees};

/// False if [`open`] would have to make the folder.
pub fn is_checked_out(worktree: &Worktree) -> bool {
    worktree.status != WorktreeStatus::Deleted && worktree.git_dir.is_some() && Folder::exists(&worktree.path)
}

/// Safe to repeat from any point. A folder that is gone is made again, at its fix.
pub async fn open(cx: &Context, project: &Project, id: &WorktreeId) -> Result<Workspace> {
    let repository = Repository::of(&cx.host, project).await?;
    let (lock, worktree) = super::lock(cx, id).await?;
    if is_checked_out(&worktree) {
        return Ok(folder(cx, &repository, &worktree).await?.workspace);
    }
    make(cx, &repository, &worktree, &lock).await
}

/// The folder of a worktree that is checked out, with its links to the repository mended. Call it under the lock.
pub(super) async fn folder(cx: &Context, repository: &Repository, worktree: &Worktree) -> Result<Folder> {
    if worktree.git_dir.is_none() || !Folder::exists(&worktree.path) {
        return Err(Error::new(
            ErrorCode::WorktreeMissing,
            format!("The folder {} is gone.", worktree.path.display()),
            "Its last fix is safe, and can still be applied. Retry the ticket or send feedback to get the folder back.",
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

pub(super) async fn make(cx: &Context, repository: &Repository, worktree: &Worktree, lock: &Lock) -> Result<Workspace> {
    let path = &worktree.path;
    let is_registered = repository.registered(path).is_some();
    let is_ours = worktree.git_dir.is_some() || (worktree.status != WorktreeStatus::Deleted && is_registered);
    if Folder::exists(path) && !is_ours {
        let message = format!("{} holds files that are not Orchai's.", path.display());
        return Err(Error::new(ErrorCode::AlreadyExists, message, "Move that folder away, then try again."));
    }
    // Commits made in a folder that was deleted by hand may be known to its git directory alone.
    let kept = if is_ours { rescue(cx, repository, worktree, "replaced").await? } else { None };
    // Since its removal, a branch of that name can only be the user's.
    let name_is_taken = !is_standing(worktree) && repository.tip(&worktree.branch_name).await?.is_some();
    let worktree = &cx.store.write(|db| {
        worktrees::update(db, &worktree.id, |row| {
            row.git_dir = None;
            if name_is_taken {
                row.branch_name = format!("{}-{:.8}", row.branch_name, WorktreeId::random().0);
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

/// Takes the branch only where that neither moves it nor takes it from another checkout.
async fn start<'a>(repository: &Repository, worktree: &'a Worktree) -> Result<Start<'a>> {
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

/// Follows a repository from `before.path` to `after.path`. `save` runs in the transaction that updates the rows.
pub async fn relocate(
    cx: &Context,
    before: &Project,
    after: &Project,
    save: impl FnOnce(&Db) -> Result<()> + Send,
) -> Result<()> {
    let repository = Repository::of(&cx.host, after).await?;
    let mut rows = cx.store.read(|db| worktrees::of_project(db, &before.id))?;
    for row in rows.iter().filter(|row| row.status != WorktreeStatus::Deleted) {
        if repository.resolve([&format!("{}^{{commit}}", row.tip())]).await? == [None] {
            return Err(Error::new(
                ErrorCode::UnusableRepository,
                format!("{} is another repository: it lacks the work on {}.", after.path.display(), row.branch_name),
                "Give the folder that this project's repository has moved to, or add that one as a new project.",
            ));
        }
    }
    for row in &mut rows {
        let git_dir = row.git_dir.as_ref().and_then(|_| repository.registered(&row.path));
        if let Ok(relative) = row.path.strip_prefix(&before.path) {
            // A folder that is still there belongs to a checkout that was left behind, rather than moved.
            let moved = after.path.join(relative);
            if Folder::exists(&moved) || !Folder::exists(&row.path) {
                row.path = moved;
            }
        }
        if let Some(git_dir) = git_dir {
            let workspace = repository.workspace(&row.path, git_dir);
            repository.link(&workspace)?;
            Folder::at(&cx.host, workspace.clone()).await?.link_submodules().await?;
            row.git_dir = Some(workspace.git_dir);
        }
    }
    cx.store.write(|db| {
        for Worktree { id, path, git_dir, .. } in rows {
            worktrees::update(db, &id, |row| (row.path, row.git_dir) = (path, git_dir))?;
        }
        save(db)
    })
}
