//! Updates the worktrees of a repository that was moved or cloned again.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Folder, Repository};
use crate::message::msg;
use crate::model::{CommitId, Project, Worktree, WorktreeStatus};
use crate::store::{Db, worktrees};

/// Fails if the project's repository is gone, or lacks the work of one of its worktrees.
pub async fn check_repository(cx: &Context, project: &Project) -> Result<()> {
    let repository = Repository::of(&cx.host, project).await?;
    let rows = cx.store.read(|db| worktrees::existing(db, &project.id))?;
    // Check only the latest ones. They are enough to tell, and each check runs git.
    for row in rows.iter().rev().filter(|row| row.status == WorktreeStatus::Active).take(20) {
        require_commit(&repository, row).await?;
    }
    Ok(())
}

pub(super) async fn has_commit(repository: &Repository, commit: &CommitId) -> Result<bool> {
    Ok(repository.resolve([&format!("{commit}^{{commit}}")]).await? != [None])
}

pub(super) async fn require_commit(repository: &Repository, worktree: &Worktree) -> Result<()> {
    if has_commit(repository, worktree.tip()).await? {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::UnusableRepository,
        msg!("repository-cloned-again", path = repository.path, branch = worktree.branch_name),
        msg!("repository-cloned-again-hint"),
    ))
}

/// Updates the worktrees after their repository has moved from `before.path` to `after.path`. `save` runs in the
/// transaction that updates the rows.
pub async fn relocate(
    cx: &Context,
    before: &Project,
    after: &Project,
    save: impl FnOnce(&Db) -> Result<()> + Send,
) -> Result<()> {
    let repository = Repository::of(&cx.host, after).await?;
    let mut rows = cx.store.read(|db| worktrees::of_project(db, &before.id))?;
    for row in rows.iter().filter(|row| row.status != WorktreeStatus::Deleted) {
        if !has_commit(&repository, row.tip()).await? {
            return Err(Error::new(
                ErrorCode::UnusableRepository,
                msg!("repository-is-another", path = after.path, branch = row.branch_name),
                msg!("repository-is-another-hint"),
            ));
        }
    }
    for row in &mut rows {
        let git_dir = row.git_dir.as_ref().and_then(|_| repository.registered(&row.path));
        if let Ok(relative) = row.path.strip_prefix(&before.path) {
            // If the old folder still exists, the checkout was copied or cloned rather than moved.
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
