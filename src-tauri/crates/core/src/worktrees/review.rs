//! Reads a worktree's diff and state for the review screen. Diffs come from commits, so they work after the folder is
//! deleted.

use super::checkout::is_checked_out;
use super::relocate::require_commit;
use super::snapshot::has_edits;
use super::with_owners;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::message::msg;
use crate::model::{ChangedFile, CommitId, Diff, FileVersions, Project, WorktreeId, WorktreeState};
use futures_util::{StreamExt, TryStreamExt, stream};
use std::path::Path;
use tokio::sync::OnceCell;

pub async fn changes(cx: &Context, project: &Project, from: &str, to: &str) -> Result<Vec<ChangedFile>> {
    Repository::of(&cx.host, project).await?.changes(from, to).await
}

pub async fn patch(cx: &Context, project: &Project, from: &str, to: &str) -> Result<String> {
    Repository::of(&cx.host, project).await?.patch(from, to).await
}

/// Returns the diff from the fork to the fix, or from the earlier commit `since` to the fix.
pub async fn diff(cx: &Context, id: &WorktreeId, since: Option<&str>) -> Result<Diff> {
    let (repository, from, to) = span(cx, id, since).await?;
    let files = explain_failure(cx, id, &repository, repository.changes(&from, &to).await).await?;
    Ok(Diff { files, from, to })
}

pub async fn diff_patch(cx: &Context, id: &WorktreeId, since: Option<&str>) -> Result<String> {
    let (repository, from, to) = span(cx, id, since).await?;
    explain_failure(cx, id, &repository, repository.patch(&from, &to).await).await
}

/// Gives a clearer error when the repository lacks a commit. Git's own message doesn't say why it is missing.
async fn explain_failure<T>(cx: &Context, id: &WorktreeId, repository: &Repository, result: Result<T>) -> Result<T> {
    if result.is_err() {
        require_commit(repository, &cx.store.read(|db| with_owners(db, id))?.0).await?;
    }
    result
}

/// Returns the old and the new content of a file. Each side is given as a commit and a path in it.
pub async fn file_versions(
    cx: &Context,
    id: &WorktreeId,
    old: (&str, &str),
    new: (&str, &str),
) -> Result<FileVersions> {
    let (_, project, _) = cx.store.read(|db| with_owners(db, id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    repository.file_versions((commit_id(old.0)?, old.1), (commit_id(new.0)?, new.1)).await
}

/// Like [`file_versions`], for several files of one diff.
pub async fn versions_of_files(cx: &Context, id: &WorktreeId, diff: &Diff) -> Result<Vec<FileVersions>> {
    let (_, project, _) = cx.store.read(|db| with_owners(db, id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let (from, to) = (commit_id(&diff.from)?, commit_id(&diff.to)?);
    let mut versions = Vec::new();
    for ChangedFile { path, old_path, .. } in &diff.files {
        versions.push(repository.file_versions((from, old_path.as_ref().unwrap_or(path)), (to, path)).await?);
    }
    Ok(versions)
}

pub async fn state(cx: &Context, id: &WorktreeId) -> Result<WorktreeState> {
    state_in(cx, &OnceCell::new(), id).await
}

/// Like [`state`], for many worktrees of one project.
pub async fn states(cx: &Context, ids: &[WorktreeId]) -> Result<Vec<WorktreeState>> {
    let (repository, at_once) =
        (OnceCell::new(), std::thread::available_parallelism().map_or(2, |cores| 2 * cores.get()));
    stream::iter(ids).map(|id| state_in(cx, &repository, id)).buffered(at_once).try_collect().await
}

async fn state_in(cx: &Context, repository: &OnceCell<Repository>, id: &WorktreeId) -> Result<WorktreeState> {
    let (worktree, project, _) = cx.store.read(|db| with_owners(db, id))?;
    if !is_checked_out(&worktree) {
        return Ok(WorktreeState { missing: true, has_edits: false, disk_bytes: 0.0 });
    }
    // While an agent runs, the differences are its unfinished work, and not the user's edits.
    let is_idle = cx.store.read(|db| super::require_idle(db, id)).is_ok();
    let has_edits =
        is_idle && has_edits(cx, repository.get_or_try_init(|| Repository::of(&cx.host, &project)).await?, id).await?;
    let disk_bytes = tokio::task::spawn_blocking(move || size(&worktree.path)).await? as f64;
    Ok(WorktreeState { missing: false, has_edits, disk_bytes })
}

pub fn size(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).filter(|found| found.is_file()).map(|file| file.len()).sum()
}

async fn span(cx: &Context, id: &WorktreeId, since: Option<&str>) -> Result<(Repository, CommitId, CommitId)> {
    let (worktree, project, _) = cx.store.read(|db| with_owners(db, id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let from = match since {
        None => worktree.fork_commit.clone(),
        Some(since) => {
            let [commit] = repository.resolve([&format!("{}^{{commit}}", commit_id(since)?)]).await?;
            commit.ok_or_else(|| Error::not_found(msg!("item-commit", id = since)))?
        }
    };
    Ok((repository, from, worktree.tip().to_owned()))
}

fn commit_id(text: &str) -> Result<&str> {
    let id = text.trim();
    if (4..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(id);
    }
    Err(Error::invalid(msg!("commit-id-invalid", text = format!("{:?}", text)), msg!("commit-id-invalid-hint")))
}
