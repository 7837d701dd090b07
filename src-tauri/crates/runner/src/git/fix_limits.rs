//! Limits on the files in a fix: which kinds are allowed, how many, and how large.

use super::command::lossy;
use super::output_folders::is_output;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{LARGEST_FILE_IN_FIX, LARGEST_FIX, LeftOutReason, MOST_FILES_IN_FIX};
use crate::process::platform::path_from_bytes;
use std::collections::HashMap;
use std::path::Path;

/// Returns the reason why `file` can't be in a fix, or None if it can.
pub(super) fn obstacle(file: &Path) -> Option<LeftOutReason> {
    let found = file.symlink_metadata().ok().filter(|found| !found.is_dir() && !found.is_symlink())?;
    if !found.is_file() {
        Some(LeftOutReason::Special)
    } else if found.len() > LARGEST_FILE_IN_FIX {
        Some(LeftOutReason::TooLarge)
    } else {
        std::fs::File::open(file).is_err().then_some(LeftOutReason::Unreadable)
    }
}

/// Fails if these files of `folder` are too many or too large for one fix.
pub(super) fn check_limits(folder: &Path, paths: &[Vec<u8>]) -> Result<()> {
    let size = |path: &[u8]| folder.join(path_from_bytes(path)).symlink_metadata().map_or(0, |found| found.len());
    check_sizes(paths.iter().map(|path| (lossy(path), size(path))).collect())
}

/// Like [`check_limits`], given each file's path and size.
pub(super) fn check_sizes(sizes: Vec<(String, u64)>) -> Result<()> {
    let hint = msg!("fix-too-large-hint");
    if sizes.len() > MOST_FILES_IN_FIX {
        let (count, place) = (sizes.len(), heaviest(sizes.into_iter().map(|(path, _)| (path, 1)).collect()));
        return Err(Error::wrong_state(
            msg!("fix-too-many-files", count, limit = MOST_FILES_IN_FIX, path = place),
            hint,
        ));
    }
    let total: u64 = sizes.iter().map(|(_, size)| size).sum();
    if total > LARGEST_FIX {
        let (total, limit, place) = (total.div_ceil(1 << 20), LARGEST_FIX >> 20, heaviest(sizes));
        return Err(Error::wrong_state(msg!("fix-too-large", total, limit, path = place), hint));
    }
    Ok(())
}

/// Returns the top-level folder or file whose paths have the largest total weight.
fn heaviest(weights: Vec<(String, u64)>) -> String {
    let mut totals: HashMap<&str, u64> = HashMap::new();
    for (path, weight) in &weights {
        *totals.entry(path.split_inclusive('/').next().unwrap_or(path)).or_default() += weight;
    }
    totals.into_iter().max_by_key(|&(name, total)| (total, name)).map(|(name, _)| name.to_owned()).unwrap_or_default()
}

/// Deletes named pipes that are in place of git's rule files, such as `.gitignore`, because git would block on them
/// forever. A pipe has no data to lose. Folders of build output are too large to search each time, so git's timeout
/// covers them.
pub(super) fn remove_blocking_pipes(folder: &Path) {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| !is_output(&entry.file_name().to_string_lossy())).flatten() {
        let kind = entry.file_type();
        let is_rules = [".gitignore", ".gitattributes", ".gitmodules"].iter().any(|name| entry.file_name() == *name);
        if is_rules && !kind.is_file() && !kind.is_dir() && !kind.is_symlink() {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
