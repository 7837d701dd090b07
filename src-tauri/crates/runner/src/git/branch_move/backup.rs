//! A backup of a checkout's old files, for the time that git replaces them.
//!
//! Git deletes a file before it writes the new one, so a hard link keeps the old content and needs no disk space.
//! Restoring it is a rename, which needs no space either.

use super::AffectedCheckout;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::process::platform::path_from_bytes;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Backup {
    /// The two possible backup folders: one in the git directory, and one in the checkout in case that is on another
    /// disk.
    homes: [PathBuf; 2],
    /// The name of this move's folder inside either of `homes`. Each file in it is named by its position in the list of
    /// changes.
    name: String,
    index: PathBuf,
}

impl Backup {
    pub fn of(checkout: &AffectedCheckout, from: &str, to: &str) -> Self {
        Self {
            homes: [checkout.git_dir.join("orchai-backup"), checkout.path.join(".orchai-backup")],
            name: format!("{from:.12}-{to:.12}"),
            index: checkout.git_dir.join("index"),
        }
    }

    /// Whether a backup was made. If not, the move stopped before it changed any file.
    pub fn exists(&self) -> bool {
        self.homes[0].join(&self.name).is_dir()
    }

    /// Backs up each file that the move will replace or delete.
    pub fn keep_files(&self, checkout: &AffectedCheckout) -> Result<()> {
        self.discard();
        let folder = self.homes[0].join(&self.name);
        fs::create_dir_all(&folder).map_err(|cause| Error::io(msg!("action-create", path = folder), cause))?;
        for (position, change) in checkout.changes.iter().enumerate().filter(|(_, change)| change.old.is_some()) {
            let file = checkout.path.join(path_from_bytes(&change.path));
            // A sparse checkout lacks some files, and a submodule is a folder.
            if file.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
                let [first, second] = self.places(position);
                let kept = fs::hard_link(&file, first).or_else(|_| {
                    fs::create_dir_all(self.homes[1].join(&self.name))?;
                    link_or_copy(&file, &second)
                });
                kept.map_err(|cause| Error::io(msg!("action-copy", path = file), cause))?;
            }
        }
        Ok(())
    }

    pub fn keep_index(&self) -> Result<()> {
        link_or_copy(&self.index, &self.kept_index())
            .map_err(|cause| Error::io(msg!("action-copy", path = self.index), cause))
    }

    /// The old file of the change at `position`.
    pub fn file(&self, position: usize) -> Option<PathBuf> {
        self.places(position).into_iter().find(|place| place.symlink_metadata().is_ok())
    }

    /// Puts the old index back, under git's own lock.
    pub fn restore_index(&self) -> Result<()> {
        let lock = self.index.with_extension("lock");
        let restore = || {
            fs::File::create_new(&lock)?;
            let restored = fs::rename(self.kept_index(), &self.index);
            fs::remove_file(&lock).and(restored)
        };
        restore().map_err(|cause| Error::io(msg!("action-write", path = self.index), cause))
    }

    pub fn discard(&self) {
        for home in &self.homes {
            // A failure loses nothing: every file here is also in a commit, and the next move tries again.
            let _ = fs::remove_dir_all(home);
        }
    }

    fn places(&self, position: usize) -> [PathBuf; 2] {
        self.homes.each_ref().map(|home| home.join(&self.name).join(position.to_string()))
    }

    fn kept_index(&self) -> PathBuf {
        self.homes[0].join(&self.name).join("index")
    }
}

/// Makes a hard link, or a copy on file systems that have no hard links. A copy gets its final name only once it is
/// complete.
fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| {
        let partial = to.with_extension("partial");
        fs::copy(from, &partial)?;
        fs::rename(partial, to)
    })
}
