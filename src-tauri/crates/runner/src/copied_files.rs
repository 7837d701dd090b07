//! Copies the untracked files that a project's settings list, such as `.env`, into a checkout.

use crate::error::{Error, Result};
use crate::git::Repository;
use crate::host::Host;
use crate::message::msg;
use crate::model::{MOST_COPIED, Project, Workspace};
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// Copies them into a scratch checkout, whose files never become a fix.
pub async fn copy_from_project(host: &Arc<Host>, project: &Project, workspace: &Workspace) -> Result<()> {
    copy_each(&project.path, workspace, missing(host, project, workspace).await?).await.map(drop)
}

/// Copies every file of a folder, as a worker has received them.
pub async fn copy_folder(folder: &Path, workspace: &Workspace) -> Result<()> {
    let mut files = files_in(folder);
    files.retain(|file| is_vacant(&workspace.path, Path::new(file)));
    copy_each(folder, workspace, files).await.map(drop)
}

/// The relative paths of the regular files in a folder, with `/` on every system.
pub fn files_in(folder: &Path) -> Vec<String> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| relative_name(folder, entry.path())).collect()
}

fn relative_name(root: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

/// Lists those that the workspace lacks.
pub async fn missing(host: &Arc<Host>, project: &Project, workspace: &Workspace) -> Result<Vec<String>> {
    let mut files = list(host, project).await?;
    files.retain(|file| is_vacant(&workspace.path, Path::new(file)));
    Ok(files)
}

/// Lists them, relative to the user's checkout.
pub async fn list(host: &Arc<Host>, project: &Project) -> Result<Vec<String>> {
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
    files.retain(|file| project.path.join(file).is_file());
    Ok(files)
}

pub async fn copy_each(from: &Path, workspace: &Workspace, files: Vec<String>) -> Result<Vec<String>> {
    let (from, to) = (from.to_owned(), workspace.path.clone());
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
            let regular = inside.filter(|entry| entry.file_type().is_file());
            let names = regular.filter_map(|entry| relative_name(root, entry.path()));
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
