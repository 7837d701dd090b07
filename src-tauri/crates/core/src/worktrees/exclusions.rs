//! Tracks the files in a worktree that are not part of the fix: copied files, and files that the project's commands
//! generated.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::{Folder, Repository};
use crate::host::Host;
use crate::message::msg;
use crate::model::MOST_COPIED;
use crate::model::{Generated, Project, Workspace, WorktreeId};
use crate::store::worktrees;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// Copies the untracked files that the project's settings list into the worktree, and returns them. Nothing is
/// overwritten.
pub async fn copy_files(cx: &Context, project: &Project, workspace: &Workspace) -> Result<Vec<String>> {
    let files = files_to_copy(&cx.host, project, workspace).await?;
    if files.is_empty() {
        return Ok(files);
    }
    // Record them before copying. Otherwise a crash could leave a secret file that the next snapshot adds to the fix.
    let copied: Vec<_> = files.iter().map(|path| Generated::New { path: path.clone() }).collect();
    cx.store.write(|db| match worktrees::at(db, &workspace.path)? {
        Some(worktree) => worktrees::exclude(db, &worktree.id, &copied),
        None => Ok(()),
    })?;
    copy_each(project, workspace, files).await
}

/// Like [`copy_files`], for a scratch checkout, whose files never become a fix.
pub async fn copy_files_to_scratch(host: &Arc<Host>, project: &Project, workspace: &Workspace) -> Result<()> {
    copy_each(project, workspace, files_to_copy(host, project, workspace).await?).await.map(drop)
}

async fn files_to_copy(host: &Arc<Host>, project: &Project, workspace: &Workspace) -> Result<Vec<String>> {
    let wanted = &project.settings.commands.copy_files;
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let mut files = Repository::around(host, &project.path).await?.untracked(wanted, false).await?;
    files = follow_links(&project.path, wanted, files)?;
    if files.len() > MOST_COPIED {
        return Err(Error::wrong_state(
            msg!("too-many-files-to-copy", count = files.len(), limit = MOST_COPIED),
            msg!("too-many-files-to-copy-hint"),
        ));
    }
    files.retain(|file| project.path.join(file).is_file() && is_vacant(&workspace.path, Path::new(file)));
    Ok(files)
}

async fn copy_each(project: &Project, workspace: &Workspace, files: Vec<String>) -> Result<Vec<String>> {
    let (from, to) = (project.path.clone(), workspace.path.clone());
    let copy_all = move || {
        for file in &files {
            copy(&from.join(file), &to.join(file))
                .map_err(|cause| Error::io(msg!("action-copy", path = file), cause))?;
        }
        Ok(files)
    };
    tokio::task::spawn_blocking(copy_all).await?
}

/// Replaces each symbolic link to a folder by the files in that folder, and adds the `wanted` paths that are behind a
/// link. Git lists a link as one file, and lists nothing behind it.
fn follow_links(root: &Path, wanted: &[String], mut listed: Vec<String>) -> Result<Vec<String>> {
    let is_behind_link = |path: &&String| {
        root.join(path).exists() && Path::new(path).ancestors().skip(1).any(|parent| root.join(parent).is_symlink())
    };
    listed.extend(wanted.iter().filter(is_behind_link).cloned());
    let mut files = Vec::new();
    for path in listed {
        let source = root.join(&path);
        if source.is_dir() {
            // A link that leads back into its own folder is an error of the walk, and is skipped.
            let entries = walkdir::WalkDir::new(source).follow_links(true).into_iter();
            let inside = entries.filter_entry(|entry| entry.file_name() != ".git").flatten();
            let names = inside.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
                let parts = entry.path().strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
                Some(parts.collect::<Vec<_>>().join("/"))
            });
            files.extend(names.take(MOST_COPIED + 1));
        } else if !source.exists() && wanted.contains(&path) {
            return Err(Error::wrong_state(msg!("copy-broken-link", path), msg!("copy-broken-link-hint")));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files.dedup();
    Ok(files)
}

/// Whether nothing is at `relative`, and no link on the way would lead out of `root`.
fn is_vacant(root: &Path, relative: &Path) -> bool {
    let kind = |path: &Path| root.join(path).symlink_metadata().ok().map(|found| found.file_type());
    kind(relative).is_none() && relative.ancestors().skip(1).filter_map(kind).all(|kind| kind.is_dir())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(to);
    std::fs::create_dir_all(folder)?;
    let mut source = File::open(from)?;
    let mut target = File::create_new(to)?;
    target.set_permissions(source.metadata()?.permissions())?;
    io::copy(&mut source, &mut target).map(drop).inspect_err(|_| _ = std::fs::remove_file(to))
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
