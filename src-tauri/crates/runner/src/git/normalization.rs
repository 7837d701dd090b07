//! Finds the files that git reports as changed although nobody touched them.
//!
//! A file that was committed before its attribute, such as `text eol=lf` or `filter=lfs`, is converted when it is next
//! staged. That conversion is not part of a fix.

use super::command::lossy;
use super::diff::RawChange;
use super::staging::Staged;
use crate::error::Result;
use crate::process::platform::path_from_bytes;
use std::collections::HashSet;

struct Modified<'a> {
    path: &'a [u8],
    old_id: &'a str,
    new_id: &'a str,
}

impl<'a> Modified<'a> {
    /// Returns None unless the change is to a regular file, keeps its mode, and has a name that fits on one line of
    /// git's input.
    fn from(change: &'a RawChange) -> Option<Self> {
        let (old_mode, old_id) = change.old.as_ref()?.split_once(' ')?;
        let (new_mode, new_id) = change.new.as_ref()?.split_once(' ')?;
        let is_plain = !change.path.starts_with(b"\"") && !change.path.iter().any(u8::is_ascii_control);
        (is_plain && old_mode == new_mode && old_mode.starts_with("100")).then_some(Self {
            path: &change.path,
            old_id,
            new_id,
        })
    }
}

impl Staged {
    /// Selects the `changes` whose file on the disk is still exactly as it was checked out.
    pub(super) async fn only_normalized(&self, changes: &[RawChange]) -> Result<HashSet<Vec<u8>>> {
        let mut untouched = HashSet::new();
        let file = |path: &[u8]| self.folder.join(path_from_bytes(path));
        let mut modified: Vec<_> = changes.iter().filter_map(Modified::from).collect();
        modified.retain(|it| file(it.path).is_file() && super::fix_limits::obstacle(&file(it.path)).is_none());
        // A fix that changes the attributes may mean to convert files.
        if modified.is_empty() || changes.iter().any(|change| change.path.ends_with(b".gitattributes")) {
            return Ok(untouched);
        }
        let lines: Vec<_> = modified.iter().map(|it| [it.path, b"\n"].concat()).collect();
        let on_disk = self.git.call(["hash-object", "--no-filters", "--stdin-paths"]).input(lines.concat());
        for (Modified { path, old_id, new_id }, disk_id) in modified.into_iter().zip(on_disk.text().await?.lines()) {
            let is_as_checked_out = async || {
                let call = self.git.call(["cat-file", "--filters", &format!("--path={}", lossy(path)), old_id]);
                call.bytes().await.is_ok_and(|old| std::fs::read(file(path)).is_ok_and(|current| current == old))
            };
            if disk_id == old_id || (disk_id != new_id && is_as_checked_out().await) {
                untouched.insert(path.to_vec());
            }
        }
        Ok(untouched)
    }
}
