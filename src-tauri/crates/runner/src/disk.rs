//! Detects a full disk, writes files safely on one, and lists folders.

use crate::error::{Error, Result};
use crate::message::msg;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A disk with less free space than this counts as full.
const MIN_FREE_SPACE: usize = 1 << 20;

/// Whether the disk that contains `folder` is full. It writes a temporary file to find out, so a user's quota and a
/// lack of inodes count too.
pub fn is_full(folder: &Path) -> bool {
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![1; MIN_FREE_SPACE]));
    written.is_err_and(|cause| matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}

/// Fails with `DiskFull` if the disk that contains `folder` is full.
pub fn require_free_space(folder: &Path) -> Result<()> {
    if is_full(folder) { Err(Error::disk_full(msg!("action-write", path = folder))) } else { Ok(()) }
}

/// The paths of a folder's entries. A folder that is missing or can't be read has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Writes a file atomically. If that fails, the file keeps its old content.
pub fn write_atomically(file: &Path, content: &[u8]) -> Result<()> {
    replace(file, content).map_err(|cause| Error::io(msg!("action-write", path = file), cause))
}

fn replace(file: &Path, content: &[u8]) -> io::Result<()> {
    let old = file.metadata().ok();
    // A device or a pipe has no content to keep, and must not be replaced by a file.
    if old.as_ref().map_or(file.is_symlink(), |old| !old.is_file()) {
        return std::fs::write(file, content);
    }
    let file = if old.is_some() { dunce::canonicalize(file)? } else { std::path::absolute(file)? };
    if old.is_some() {
        // A rename would replace a read-only file too.
        File::options().write(true).open(&file)?;
    }
    let folder = file.parent().unwrap_or(&file);
    let mut fresh = tempfile::Builder::new().prefix(".orchai-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        fresh.as_file().set_permissions(old.permissions())?;
    }
    fresh.as_file_mut().write_all(content)?;
    fresh.as_file().sync_all()?;
    fresh.persist(&file).map(drop).map_err(|failure| failure.error)
}
