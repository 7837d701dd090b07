//! Recovers the files that an agent wrote on top of a cached setup, such as a patch to a package in `node_modules`.
//!
//! Such a file is stored in the data folder, and appears in the worktree only inside the sandbox. Once it is copied to
//! the worktree itself, it is reported and saved like any other file that is left out of the fix.

use super::left_out::{LARGEST_WORK_IN_OUTPUT, MOST_WORK_IN_OUTPUT};
use crate::git::is_cache;
use crate::process::{Overlay, SandboxPolicy};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Copies into the worktree what a run has written to its overlays. Call it once the run has ended.
pub async fn copy_from_overlays(sandbox_policy: &SandboxPolicy) {
    let (root, overlays) = (sandbox_policy.workspace.path.clone(), sandbox_policy.overlays.clone());
    let copy_all = move || {
        for Overlay { at, changes, .. } in &overlays {
            for file in work_in(changes) {
                if let Err(cause) = copy(&changes.join(&file), &root, &at.join(&file)) {
                    tracing::warn!(%cause, file = %file.display(), "a file stays in its overlay");
                }
            }
        }
    };
    let _ = tokio::task::spawn_blocking(copy_all).await;
}

/// The relative paths of the files in `changes`. None if they are so many or so large that a build made them.
fn work_in(changes: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(changes).min_depth(1).into_iter();
    let entries = entries.filter_entry(|it| it.file_name() != ".git" && !is_cache(&it.file_name().to_string_lossy()));
    let (mut files, mut bytes) = (Vec::new(), 0);
    for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
        bytes += entry.metadata().map_or(0, |found| found.len());
        files.extend(entry.path().strip_prefix(changes).map(Path::to_owned));
        if files.len() > MOST_WORK_IN_OUTPUT || bytes > LARGEST_WORK_IN_OUTPUT {
            return Vec::new();
        }
    }
    files
}

fn copy(from: &Path, root: &Path, relative: &Path) -> io::Result<()> {
    let to = root.join(relative);
    if to.ancestors().take_while(|path| *path != root).any(Path::is_symlink) {
        return Err(io::Error::other("a link on the way may lead out of the worktree"));
    }
    fs::create_dir_all(to.parent().unwrap_or(root))?;
    // An earlier copy may be read-only.
    let _ = fs::remove_file(&to);
    fs::copy(from, to).map(drop)
}
