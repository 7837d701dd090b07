//! Deletes a worktree's build output to free disk space. Nobody's work is ever deleted.

use super::checkout::folder;
use super::snapshot::stage;
use super::{left_out, require_idle, with_owners};
use crate::context::Context;
use crate::error::Result;
use crate::git::{Folder, Repository, is_in_output, remove_tree};
use crate::model::{Generated, Worktree, WorktreeId};
use crate::store::{Db, attempts, worktrees};
use crate::transitions;
use crate::workflow::FixEvent;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use tokio::task::spawn_blocking;

/// Empties the worktree's ignored and generated folders, except for files that may be someone's work, and deletes the
/// folder `overlays`. A worktree with edits is skipped and false is returned, because the next setup would mistake the
/// edits for its own output.
pub async fn delete_output(cx: &Context, id: &WorktreeId, overlays: &Path) -> Result<bool> {
    let (_, project, _) = cx.store.read(|db| require_idle(db, id).and_then(|()| with_owners(db, id)))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let (_lock, worktree) = super::lock(cx, id).await?;
    let folder = folder(cx, &repository, &worktree).await?;
    let output = output_folders(cx, &folder, &worktree).await?;
    if output.is_empty() && !overlays.exists() {
        return Ok(false);
    }
    let staged = stage(cx, &folder, &worktree).await?;
    if repository.resolve_trees([&worktree.tip().tree()]).await? != [Some(staged.tree().await?)] {
        return Ok(false);
    }
    let root = worktree.path.clone();
    let mut work = left_out::work(&worktree, left_out::find(cx, &worktree, &staged).await?);
    work.retain(|item| {
        let is_large =
            root.join(&item.path).metadata().is_ok_and(|found| found.len() > left_out::LARGEST_WORK_IN_OUTPUT);
        !(is_large && is_in_output(&item.path))
    });
    let work: HashSet<_> = work.iter().map(|item| root.join(&item.path)).collect();
    cx.store.write(|db| require_idle(db, id).and_then(|()| needs_set_up(db, id)))?;
    spawn_blocking(move || output.iter().for_each(|folder| delete_all_but(&root.join(folder), &work))).await?;
    remove_tree(overlays).await.map(|()| true)
}

/// Frees space in a worktree that is being removed from a full disk. Saving its work needs space, so the folders that
/// would not be saved are deleted first. Finding them writes nothing to that disk. The caller must have the worktree's
/// lock.
pub(super) async fn free_disk_space(cx: &Context, repository: &Repository, worktree: &Worktree) -> Result<()> {
    let Some(git_dir) = repository.registered(&worktree.path) else { return Ok(()) };
    let folder = Folder::at(&cx.host, repository.workspace(&worktree.path, git_dir)).await?;
    let mut output = output_folders(cx, &folder, worktree).await?;
    output.retain(|path| is_in_output(path) && left_out::files_if_small(&worktree.path, path).is_none());
    for path in &output {
        remove_tree(&worktree.path.join(path)).await?;
    }
    // The database may be on the same disk, so it is written last.
    if output.is_empty() { Ok(()) } else { cx.store.write(|db| needs_set_up(db, &worktree.id)) }
}

fn needs_set_up(db: &Db, id: &WorktreeId) -> Result<()> {
    let attempt = attempts::of_worktree(db, id)?;
    attempt.iter().try_for_each(|it| transitions::send(db, &it.id, FixEvent::SetupLost))
}

/// Lists the folders that are entirely ignored or generated. Each path ends in a slash.
async fn output_folders(cx: &Context, folder: &Folder, worktree: &Worktree) -> Result<Vec<String>> {
    let mut output = folder.ignored_folders().await?;
    let excluded = cx.store.read(|db| worktrees::excluded(db, &worktree.id))?;
    output.extend(excluded.iter().map(Generated::path).filter(|path| path.ends_with('/')).map(String::from));
    // A symbolic link in the path could lead out of the worktree.
    let is_inside = |path: PathBuf| dunce::canonicalize(&path).is_ok_and(|real| real == path);
    output.retain(|path| is_inside(worktree.path.join(path)));
    Ok(output)
}

/// What can't be deleted stays, and still counts towards the quota.
fn delete_all_but(folder: &Path, spared: &HashSet<PathBuf>) {
    let entries = walkdir::WalkDir::new(folder).follow_root_links(false).contents_first(true).into_iter().flatten();
    for entry in entries.filter(|entry| !entry.path().ancestors().any(|path| spared.contains(path))) {
        let _ = if entry.file_type().is_dir() {
            std::fs::remove_dir(entry.path())
        } else {
            std::fs::remove_file(entry.path())
        };
    }
}
