//! Commits a worktree's files as the fix. Orchai always does this itself, whether or not the agent made commits.

use super::base::base_refs;
use super::checkout::{folder, holders, is_checked_out};
use super::kept::{fix_ref, kept_ref, retain};
use super::{exclusions, left_out};
use crate::context::Context;
use crate::error::{ErrorCode, Result};
use crate::git::{Folder, GITLINK, Repository, Staged, head_ref};
use crate::model::{CommitId, Project, TreeId, Worktree, WorktreeId};
use crate::store::worktrees;
use std::collections::BTreeSet;

/// Commits the folder's files as the fix: one commit on the fork. The branch, HEAD and index then match it. Returns
/// None if nothing differs from the fork. The same files always give the same commit.
pub async fn snapshot(cx: &Context, project: &Project, id: &WorktreeId) -> Result<Option<CommitId>> {
    let repository = Repository::of(&cx.host, project).await?;
    let (_lock, worktree) = super::lock(cx, id).await?;
    let folder = folder(cx, &repository, &worktree).await?;
    let [head] = folder.resolve(["HEAD"]).await?;
    let later = later_fork(&repository, project, &worktree, head.as_ref()).await?;
    if let Some(later) = &later {
        exclusions::include_changed(cx, &repository, id, &worktree.fork_commit, later).await?;
    }
    let fork = later.as_ref().unwrap_or(&worktree.fork_commit);
    let excluded = cx.store.read(|db| worktrees::excluded(db, id))?;
    let staged = folder.stage(later.as_ref().unwrap_or(worktree.tip()), &excluded).await?;
    let left_out = left_out::find(cx, &worktree, &staged).await?;
    let fix = commit_fix(&repository, &worktree, fork, &staged.tree().await?).await?;
    let tip = fix.as_ref().unwrap_or(fork);
    if folder.has_submodules() && tip != worktree.tip() {
        // A fix must not point to a submodule commit that exists only in this folder, or nobody else could check it
        // out.
        let changes = repository.changes(fork, tip).await?;
        if changes.iter().any(|file| file.new_mode.as_deref() == Some(GITLINK)) {
            folder.rescue_submodules(&repository, &fix_ref(id, tip)).await?;
        }
    }
    // Update the row before HEAD. Until then, HEAD is the only record that a newer base was merged in.
    cx.store.write(|db| {
        worktrees::update(db, id, |row| row.set_commits(fork, fix.as_ref()))?;
        left_out::record(db, &worktree, left_out)
    })?;
    move_head(&repository, &folder, &worktree, tip).await?;
    staged.install()?;
    Ok(fix)
}

/// Creates a fix commit with the files of `tree`, and protects it with a ref. Returns None if `fork` has the same
/// files.
pub(super) async fn commit_fix(
    repository: &Repository,
    worktree: &Worktree,
    fork: &CommitId,
    tree: &TreeId,
) -> Result<Option<CommitId>> {
    let [wanted, forked] = repository.resolve_trees([tree, &fork.tree()]).await?;
    let fix = if wanted.is_some() && wanted == forked {
        None
    } else {
        Some(repository.own_commit(tree, fork, "Fix proposed by Orchai", worktree.created_at).await?)
    };
    let tips = BTreeSet::from([worktree.tip(), fix.as_ref().unwrap_or(fork)]);
    repository.update_refs(&tips.into_iter().map(|tip| retain(&worktree.id, tip)).collect::<Vec<_>>()).await?;
    Ok(fix)
}

/// Resets the folder to its fix, or to its fork if it has no fix. Ignored, copied and generated files stay.
pub async fn rewind(cx: &Context, project: &Project, id: &WorktreeId) -> Result<()> {
    let repository = Repository::of(&cx.host, project).await?;
    let (lock, worktree) = super::lock(cx, id).await?;
    if !is_checked_out(&worktree) {
        return Ok(());
    }
    let folder = folder(cx, &repository, &worktree).await?;
    stage(cx, &folder, &worktree).await?.change_files_to(worktree.tip(), &folder, &lock).await?;
    move_head(&repository, &folder, &worktree, worktree.tip()).await
}

pub(super) async fn stage(cx: &Context, folder: &Folder, worktree: &Worktree) -> Result<Staged> {
    folder.stage(worktree.tip(), &cx.store.read(|db| worktrees::excluded(db, &worktree.id))?).await
}

/// Whether the folder's files differ from its fix. A folder that git can't read counts as edited.
pub(super) async fn has_edits(cx: &Context, repository: &Repository, id: &WorktreeId) -> Result<bool> {
    let (_lock, worktree) = super::lock(cx, id).await?;
    if !is_checked_out(&worktree) {
        return Ok(false);
    }
    let compare = async {
        let (folder, excluded) =
            (folder(cx, repository, &worktree).await?, cx.store.read(|db| worktrees::excluded(db, id))?);
        if folder.is_untouched(worktree.tip(), &excluded).await? {
            return Ok::<_, crate::Error>(None);
        }
        folder.stage(worktree.tip(), &excluded).await?.tree().await.map(Some)
    };
    match compare.await {
        Ok(None) => Ok(false),
        Ok(tree) => Ok(repository.resolve_trees([&worktree.tip().tree()]).await? != [tree]),
        Err(error) if is_about_folder(error.code) => {
            tracing::warn!(?error, "could not read a worktree");
            Ok(true)
        }
        Err(error) => Err(error),
    }
}

/// Whether an error from reading a worktree is likely to come from what the folder contains.
pub(super) fn is_about_folder(code: ErrorCode) -> bool {
    matches!(code, ErrorCode::Git | ErrorCode::Io | ErrorCode::Timeout | ErrorCode::WrongState)
}

/// Returns the newer base commit that was merged in or rebased onto, if any. Its changes are not part of the fix.
async fn later_fork(
    repository: &Repository,
    project: &Project,
    worktree: &Worktree,
    head: Option<&CommitId>,
) -> Result<Option<CommitId>> {
    let Some(head) = head.filter(|head| *head != worktree.tip()) else { return Ok(None) };
    let [local, tracking, fetched] = base_refs(project);
    let [local, tracking, fetched] = repository.resolve([&local, &tracking, &fetched]).await?;
    // Ignore the local base if it equals HEAD: the agent may have committed its work on that branch.
    let bases: Vec<_> = [local.filter(|local| local != head), tracking, fetched].into_iter().flatten().collect();
    if bases.is_empty() {
        return Ok(None);
    }
    match repository.merge_base(head, &bases).await?.filter(|shared| *shared != worktree.fork_commit) {
        Some(shared) if repository.is_ancestor(&worktree.fork_commit, &shared).await? => Ok(Some(shared)),
        Some(_) | None => Ok(None),
    }
}

/// Puts HEAD on the worktree's branch, and both at `commit`. Whatever other branch HEAD was on stays where it is.
pub(super) async fn move_head(
    repository: &Repository,
    folder: &Folder,
    worktree: &Worktree,
    commit: &CommitId,
) -> Result<()> {
    let holders = holders(repository, worktree).await?;
    if holders.elsewhere {
        return folder.set_head(None, commit).await;
    }
    let mut instructions = vec![format!("update {} {commit}", head_ref(&worktree.branch_name))];
    if !holders.here
        && let Some(tip) = repository.tip(&worktree.branch_name).await?
        && tip != worktree.tip()
        && repository.resolve([&fix_ref(&worktree.id, &tip)]).await? == [None]
    {
        // Commits that were made on the branch meanwhile are not in the folder, so save them under a ref.
        instructions.push(format!("create {} {tip}", kept_ref(worktree, "branch")));
    }
    repository.update_refs(&instructions).await?;
    if holders.here { Ok(()) } else { folder.set_head(Some(&worktree.branch_name), commit).await }
}
