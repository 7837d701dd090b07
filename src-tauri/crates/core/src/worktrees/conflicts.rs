//! Finds out whether a fix conflicts with a branch that has new commits, and prepares a worktree to resolve the
//! conflict.

use super::branches::existing;
use super::checkout::folder;
use super::exclusions;
use super::snapshot::stage;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Merge, Repository};
use crate::message::msg;
use crate::model::{CommitId, TreeId, name_some};
use crate::model::{FoundConflict, Project, Worktree, WorktreeId};
use crate::store::worktrees;

pub async fn conflict_with(
    cx: &Context,
    project: &Project,
    of: &Worktree,
    branch: &str,
) -> Result<Option<FoundConflict>> {
    let repository = Repository::of(&cx.host, project).await?;
    let (branch, tip) = existing(cx, project, &repository, branch).await?;
    Ok(match repository.cherry_pick_tree(&of.fork_commit, of.fix()?, &tip).await? {
        Merge::Conflict { files, .. } => Some(FoundConflict { branch, tip, files }),
        Merge::Clean { .. } | Merge::Nothing => None,
    })
}

/// Like [`conflict_with`], for a local or a remote branch. The result has no files if the fix applies cleanly.
pub async fn conflict_on_any_branch(
    cx: &Context,
    project: &Project,
    of: &Worktree,
    branch: &str,
) -> Result<FoundConflict> {
    let repository = Repository::of(&cx.host, project).await?;
    let (branch, tip) = super::branches::local_or_remote(cx, project, &repository, branch).await?;
    let files = match repository.cherry_pick_tree(&of.fork_commit, of.fix()?, &tip).await? {
        Merge::Conflict { files, .. } => files,
        other => merged_tree(other, &branch).map(|_| Vec::new())?,
    };
    Ok(FoundConflict { branch, tip, files })
}

/// Fills `into` with the merge of its fork and the fix of `of`, conflict markers included. Safe to repeat.
pub async fn stage_conflict(
    cx: &Context,
    project: &Project,
    into: &WorktreeId,
    of: &Worktree,
    branch: &str,
) -> Result<()> {
    let repository = Repository::of(&cx.host, project).await?;
    let (lock, worktree) = super::lock(cx, into).await?;
    let tree = match repository.cherry_pick_tree(&of.fork_commit, of.fix()?, &worktree.fork_commit).await? {
        Merge::Conflict { tree, files } => {
            repository.name_conflict_sides(&tree, &files, [branch, &of.branch_name]).await?
        }
        Merge::Clean { tree } => tree,
        Merge::Nothing => worktree.fork_commit.tree(),
    };
    let folder = folder(cx, &repository, &worktree).await?;
    let staged = stage(cx, &folder, &worktree).await?;
    exclusions::include_changed(cx, &repository, into, &worktree.fork_commit, &tree).await?;
    staged.change_files_to(&tree, &folder, &lock).await
}

/// Lists the files to which the fix adds conflict markers.
pub async fn conflict_markers(cx: &Context, project: &Project, id: &WorktreeId) -> Result<Vec<String>> {
    let worktree = cx.store.read(|db| worktrees::get(db, id))?;
    Repository::of(&cx.host, project).await?.new_conflict_markers(&worktree.fork_commit, worktree.tip()).await
}

/// Creates a commit with the files that applying the fix to `branch` would give. No ref moves.
pub async fn merged_commit(cx: &Context, project: &Project, of: &Worktree, branch: &str) -> Result<CommitId> {
    let repository = Repository::of(&cx.host, project).await?;
    let (branch, tip) = existing(cx, project, &repository, branch).await?;
    let tree = merged_tree(repository.cherry_pick_tree(&of.fork_commit, of.fix()?, &tip).await?, &branch)?;
    repository.own_commit(&tree, &tip, &format!("{} on {branch}", of.branch_name), of.created_at).await
}

pub(crate) fn merged_tree(merge: Merge, branch: &str) -> Result<TreeId> {
    match merge {
        Merge::Clean { tree } => Ok(tree),
        Merge::Nothing => {
            Err(Error::new(ErrorCode::AlreadyApplied, msg!("already-applied", branch), msg!("already-applied-hint")))
        }
        Merge::Conflict { files, .. } => Err(Error::new(
            ErrorCode::Conflict,
            msg!("fix-conflicts", branch, files = name_some(&files)),
            msg!("fix-conflicts-hint"),
        )),
    }
}
