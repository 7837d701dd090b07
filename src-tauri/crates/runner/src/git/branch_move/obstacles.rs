//! Finds the user's uncommitted work that a branch move would overwrite.

use super::AffectedCheckout;
use crate::error::{Error, ErrorCode, Result};
use crate::git::command::lossy;
use crate::git::diff::RawChange;
use crate::git::status::{GITLINK, Untracked, status};
use crate::message::msg;
use crate::model::name_some;
use crate::process::platform::path_from_bytes;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

impl AffectedCheckout {
    pub(super) async fn check(&self) -> Result<()> {
        let changed: HashSet<_> = self.changes.iter().map(|change| &change.path).collect();
        let edited = status(&self.git, Untracked::None).await?.tracked.into_iter();
        let mut in_the_way: BTreeSet<_> =
            edited.filter(|file| file.unmerged || changed.contains(&file.path)).map(|file| lossy(&file.path)).collect();
        in_the_way.extend(self.untracked_in_the_way().iter().map(|path| path.display().to_string()));
        if in_the_way.is_empty() {
            return Ok(());
        }
        let files = name_some(&Vec::from_iter(in_the_way));
        let message = msg!("local-changes", path = self.path, files);
        Err(Error::new(ErrorCode::LocalChanges, message, msg!("local-changes-hint")))
    }

    /// Lists the untracked files that the move would overwrite. It reads the disk itself, because git protects
    /// untracked files but overwrites ignored ones.
    fn untracked_in_the_way(&self) -> Vec<PathBuf> {
        let was_file = |change: &RawChange| change.old.as_ref().is_some_and(|old| !old.starts_with(GITLINK));
        let path_of = |change: &RawChange| path_from_bytes(&change.path);
        let removed: HashSet<_> =
            self.changes.iter().filter(|it| it.new.is_none() && was_file(it)).map(path_of).collect();
        let becomes_file = |change: &RawChange| change.new.as_ref().is_some_and(|new| !new.starts_with(GITLINK));
        let is_added = |change: &&RawChange| change.old.is_none() || (!was_file(change) && becomes_file(change));
        let added = self.changes.iter().filter(is_added).flat_map(|change| self.occupants(&path_of(change)));
        added.filter(|found| !removed.contains(found) && !self.is_other_case_of(found, &removed)).collect()
    }

    /// Lists the files that must be deleted before `relative` can be written: a file where a parent folder should be,
    /// or all files at or under that path.
    fn occupants(&self, relative: &Path) -> Vec<PathBuf> {
        let mut parents: Vec<_> = relative.ancestors().skip(1).collect();
        parents.reverse();
        let is_file = |parent: &&Path| self.path.join(parent).symlink_metadata().is_ok_and(|found| !found.is_dir());
        if let Some(parent) = parents.into_iter().find(is_file) {
            return vec![parent.to_owned()];
        }
        let entries = walkdir::WalkDir::new(self.path.join(relative)).follow_root_links(false).into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.filter_map(|entry| Some(entry.path().strip_prefix(&self.path).ok()?.to_owned())).collect()
    }

    /// Whether two paths are one file, spelled in different case. On a disk that ignores case, a file renamed from `a`
    /// to `A` seems to block itself.
    fn is_other_case_of(&self, found: &Path, removed: &HashSet<PathBuf>) -> bool {
        let real = |relative: &Path| {
            let path = self.path.join(relative);
            dunce::canonicalize(&path).ok().filter(|_| !path.is_symlink())
        };
        let mut alike = removed.iter().filter(|path| path.as_os_str().eq_ignore_ascii_case(found));
        alike.any(|path| real(path).is_some_and(|path| Some(path) == real(found)))
    }
}
