//! Sends a worktree's files to a worker as a commit, and writes the commit that comes back into the worktree. From then
//! on they are an agent's files like any others, which [`super::snapshot`] checks and commits.

use super::checkout::folder;
use super::kept::{rescue, retain};
use super::snapshot::stage;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::{Merge, Repository};
use crate::model::{CommitId, Generated, Project, TreeId, Worktree, WorktreeId};
use crate::store::worktrees;

/// Returns a commit with the folder's files as they are, and the paths that are nobody's work.
pub async fn files_for_worker(cx: &Context, project: &Project, id: &WorktreeId) -> Result<(CommitId, Vec<Generated>)> {
    let repository = Repository::of(&cx.host, project).await?;
    let (_lock, worktree) = super::lock(cx, id).await?;
    let tree = stage(cx, &folder(cx, &repository, &worktree).await?, &worktree).await?.tree().await?;
    Ok((commit_of(&repository, &worktree, &tree).await?, cx.store.read(|db| worktrees::excluded(db, id))?))
}

async fn commit_of(repository: &Repository, worktree: &Worktree, tree: &TreeId) -> Result<CommitId> {
    if repository.resolve_trees([&worktree.tip().tree()]).await? == [Some(tree.clone())] {
        return Ok(worktree.tip().clone());
    }
    repository.own_commit(tree, worktree.tip(), "Files of a worktree", worktree.created_at).await
}

/// Makes in the folder the change that `commit` makes to its parent. Safe to repeat.
///
/// The user may have edited the folder while the job ran. Those edits stay, unless they conflict with the agent's. They
/// are then saved under a ref, which is returned.
pub async fn receive_from_worker(
    cx: &Context,
    project: &Project,
    id: &WorktreeId,
    commit: &CommitId,
) -> Result<Option<String>> {
    let repository = Repository::of(&cx.host, project).await?;
    let (lock, worktree) = super::lock(cx, id).await?;
    repository.update_refs(&[retain(id, commit)]).await?;
    let sent =
        repository.parents(commit).await?.pop().ok_or_else(|| Error::internal("a job's commit has no parent"))?;
    let folder = folder(cx, &repository, &worktree).await?;
    let staged = stage(cx, &folder, &worktree).await?;
    let current = commit_of(&repository, &worktree, &staged.tree().await?).await?;
    let merge = match current == sent {
        true => Merge::Clean { tree: commit.tree() },
        false => repository.cherry_pick_tree(&sent, commit, &current).await?,
    };
    let (tree, kept) = match merge {
        Merge::Nothing => return Ok(None),
        Merge::Clean { tree } => (tree, None),
        Merge::Conflict { .. } => (commit.tree(), rescue(cx, &repository, &worktree, "replaced").await?),
    };
    if kept.is_some() {
        cx.store.write(|db| worktrees::update(db, id, |row| row.kept_ref = kept.clone()))?;
    }
    staged.change_files_to(&tree, &folder, &lock).await?;
    Ok(kept)
}
