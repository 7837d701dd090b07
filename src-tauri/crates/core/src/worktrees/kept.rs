//! Saves fixes, tests and uncommitted work in refs under `refs/orchai/`, so that they survive the loss of a folder.

use super::checkout::folder;
use super::left_out::{self, SavePlan};
use super::snapshot::stage;
use crate::context::Context;
use crate::error::Result;
use crate::git::{Folder, Repository};
use crate::model::{AttemptId, Project, Worktree, WorktreeId};
use crate::store::worktrees;

pub(super) fn fix_ref(id: &WorktreeId, commit: &str) -> String {
    format!("refs/orchai/fixes/{id}/{commit}")
}

/// The ref that protects the tests of an attempt's reproducer or challenger from garbage collection.
pub fn tests_ref(project: &Project, attempt: &AttemptId) -> String {
    format!("{}{attempt}", tests_refs(project))
}

pub(super) fn tests_refs(project: &Project) -> String {
    format!("refs/orchai/tests/{}/", project.id)
}

/// Returns the `git update-ref` instruction that protects one of a worktree's commits from garbage collection.
pub(super) fn retain(id: &WorktreeId, commit: &str) -> String {
    format!("update {} {commit}", fix_ref(id, commit))
}

/// Saves the folder's current files under a new ref, and changes nothing else. Returns None if they are the same as the
/// fix.
pub async fn keep(cx: &Context, project: &Project, id: &WorktreeId, reason: &str) -> Result<Option<String>> {
    let repository = Repository::of(&cx.host, project).await?;
    let (_lock, worktree) = super::lock(cx, id).await?;
    rescue(cx, &repository, &worktree, reason).await
}

/// Saves under a new ref everything in the worktree and on its branch that is not in the fix. The caller must have the
/// worktree's lock.
pub(super) async fn rescue(
    cx: &Context,
    repository: &Repository,
    worktree: &Worktree,
    reason: &str,
) -> Result<Option<String>> {
    Ok(save(cx, repository, worktree, reason, false).await?.0)
}

/// Like [`rescue`], for a folder that is about to be deleted: what was left out of the fix is saved too. Also returns
/// the paths that could not be committed.
pub(super) async fn rescue_all(
    cx: &Context,
    repository: &Repository,
    worktree: &Worktree,
) -> Result<(Option<String>, Vec<String>)> {
    save(cx, repository, worktree, "removed", true).await
}

async fn save(
    cx: &Context,
    repository: &Repository,
    worktree: &Worktree,
    reason: &str,
    with_left_out: bool,
) -> Result<(Option<String>, Vec<String>)> {
    let mut plan = SavePlan::default();
    let tips = Vec::from_iter(repository.tip(&worktree.branch_name).await?);
    let name = kept_ref(worktree, reason);
    let folder = match repository.registered(&worktree.path) {
        _ if worktree.git_dir.is_some() && Folder::exists(&worktree.path) => {
            Some(folder(cx, repository, worktree).await?)
        }
        // A folder that was never filled has no index, and nobody has worked in it.
        Some(git_dir) if git_dir.join("index").exists() => {
            Some(Folder::at(&cx.host, repository.workspace(&worktree.path, git_dir)).await?)
        }
        Some(_) | None => None,
    };
    let (commit, in_submodules) = match folder {
        Some(folder) => {
            let excluded = cx.store.read(|db| worktrees::excluded(db, &worktree.id))?;
            if with_left_out && Folder::exists(&worktree.path) {
                let found = left_out::find(cx, worktree, &stage(cx, &folder, worktree).await?).await?;
                plan = left_out::plan(cx, worktree, &repository.path, found)?;
            }
            let message = format!("Work left on {} ({reason})", worktree.branch_name);
            let commit = folder.rescue(worktree.tip(), &tips, &excluded, &plan.in_commit, &message).await?;
            (commit, folder.rescue_submodules(repository, &name).await?)
        }
        None => (tips.into_iter().find(|tip| tip != worktree.tip()), false),
    };
    let commit = commit.or(in_submodules.then(|| worktree.tip().to_owned()));
    if let Some(commit) = &commit {
        repository.update_refs(&[format!("create {name} {commit}")]).await?;
    }
    Ok((commit.map(|_| name), plan.on_disk))
}

pub(super) fn kept_ref(worktree: &Worktree, reason: &str) -> String {
    let label = format!("{}-{reason}", worktree.branch_name).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("refs/orchai/kept/{label}-{:.8}", uuid::Uuid::new_v4().to_string())
}
