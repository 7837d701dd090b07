//! Opens a worktree's existing folder, and repairs its links to the repository. The worktree's row gets its `git_dir`
//! only once the folder is complete.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
pub use crate::git::is_checked_out;
use crate::git::{Folder, Repository, Start};
use crate::message::msg;
use crate::model::{Workspace, Worktree};
use crate::store::worktrees;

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
