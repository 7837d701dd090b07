//! Tracks the files in a worktree that are not part of the fix: copied files, and files that the project's commands
//! generated.

use crate::context::Context;
use crate::error::Result;
use crate::git::{Folder, Repository};
use crate::model::{Generated, Project, Workspace, WorktreeId};
use crate::store::worktrees;
use orchai_runner::copied_files;
use std::path::Path;

/// Copies the untracked files that the project's settings list into the worktree, and returns them. Nothing is
/// overwritten.
pub async fn copy_files(cx: &Context, project: &Project, workspace: &Workspace) -> Result<Vec<String>> {
    let files = copied_files::missing(&cx.host, project, workspace).await?;
    if files.is_empty() {
        return Ok(files);
    }
    // Record them before copying. Otherwise a crash could leave a secret file that the next snapshot adds to the fix.
    let copied: Vec<_> = files.iter().map(|path| Generated::New { path: path.clone() }).collect();
    cx.store.write(|db| match worktrees::at(db, &workspace.path)? {
        Some(worktree) => worktrees::exclude(db, &worktree.id, &copied),
        None => Ok(()),
    })?;
    copied_files::copy_each(&project.path, workspace, files).await
}

/// Lists the files that were added or changed since the folder was checked out, except ignored files.
pub async fn generated(cx: &Context, workspace: &Workspace) -> Result<Vec<Generated>> {
    Folder::at(&cx.host, workspace.clone()).await?.generated().await
}

/// Adds paths to the list that snapshots leave out of the fix.
pub fn exclude(cx: &Context, id: &WorktreeId, generated: &[Generated]) -> Result<()> {
    cx.store.write(|db| worktrees::exclude(db, id, generated))
}

/// Removes from the excluded paths those that differ between the commits `from` and `to`. The worktree is moving
/// between these commits, so those files are now someone's work.
pub(super) async fn include_changed(
    cx: &Context,
    repository: &Repository,
    id: &WorktreeId,
    from: &str,
    to: &str,
) -> Result<()> {
    if cx.store.read(|db| worktrees::excluded(db, id))?.is_empty() {
        return Ok(());
    }
    let changes = repository.changes(from, to).await?;
    let paths: Vec<_> = changes.iter().flat_map(|file| file.old_path.iter().chain([&file.path])).collect();
    cx.store.write(|db| {
        let mut excluded = worktrees::excluded(db, id)?;
        excluded.retain(|item| !paths.iter().any(|path| Path::new(path).starts_with(item.path())));
        worktrees::set_excluded(db, id, excluded)
    })
}
