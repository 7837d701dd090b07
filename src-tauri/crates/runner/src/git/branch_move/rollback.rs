//! Repairs a branch move that stopped halfway. A file is replaced or deleted only if it contains nothing but what the
//! move wrote, so later changes by the user are never lost. A rollback needs no free disk space.

use super::backup::Backup;
use super::{AffectedCheckout, Move};
use crate::error::{Error, Result};
use crate::git::command::{lossy, records};
use crate::git::diff::RawChange;
use crate::git::status::GITLINK;
use crate::git::{Repository, head_ref};
use crate::message::{Message, msg};
use crate::model::{CommitId, name_some};
use crate::process::platform::path_from_bytes;
use std::collections::HashSet;
use std::fs;
use std::path::Path;

pub enum MoveOutcome {
    Moved,
    /// The branch is where it was. The note says what the user has to look at, if anything.
    NotMoved {
        note: Option<Message>,
    },
}

/// When a move stopped.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stopped {
    /// The user has had no time to change a file.
    JustNow,
    Earlier,
}

impl Repository {
    /// Finds out how far an interrupted move got, then finishes it or rolls it back.
    pub async fn recover_move(&self, Move { branch, from, to }: &Move) -> Result<MoveOutcome> {
        let tip = self.tip(branch).await?;
        if tip == *to {
            return Ok(MoveOutcome::Moved);
        }
        if tip != *from {
            // The user has committed since. An undo moves the branch to an ancestor, which the branch contains whether
            // or not it moved.
            let holds = async |commit: &Option<CommitId>| match commit.as_ref().zip(tip.as_ref()) {
                Some((commit, tip)) => self.is_ancestor(commit, tip).await,
                None => Ok(false),
            };
            let went_back = match from.as_ref().zip(to.as_ref()) {
                Some((from, to)) => self.is_ancestor(to, from).await?,
                None => to.is_none(),
            };
            let moved = if went_back { !holds(from).await? } else { holds(to).await? };
            return Ok(if moved { MoveOutcome::Moved } else { MoveOutcome::NotMoved { note: None } });
        }
        let Some((from, to)) = from.as_ref().zip(to.as_ref()) else { return Ok(MoveOutcome::NotMoved { note: None }) };
        let Some(checkout) = self.affected_checkout(branch, from, to).await? else {
            return Ok(MoveOutcome::NotMoved { note: None });
        };
        let backup = Backup::of(&checkout, from, to);
        let unlike_new = checkout.staged_against(to).await?;
        if !checkout.changes.iter().any(|change| unlike_new.contains(&change.path)) {
            checkout.git.call(["update-ref", "-m", "orchai", &head_ref(branch), to, from]).run().await?;
            backup.discard();
            return Ok(MoveOutcome::Moved);
        }
        let locks =
            [checkout.git_dir.join("index"), checkout.git_dir.join("HEAD"), self.common_dir.join(head_ref(branch))];
        let locks = locks.map(|file| file.with_added_extension("lock"));
        checkout.roll_back(from, &backup, Stopped::Earlier).await?;
        let stale: Vec<_> = locks
            .iter()
            .filter(|lock| lock.exists())
            .map(|lock| Message::verbatim(lock.display().to_string()))
            .collect();
        let stale = stale.into_iter().reduce(|first, second| msg!("this-and-that", first, second));
        let lock_note = stale.map(|lock| msg!("delete-stale-lock-hint", lock));
        let file_note = checkout.check().await.err().map(|_| {
            let files: Vec<_> = checkout.changes.iter().map(|change| lossy(&change.path)).collect();
            msg!("check-files-hint", files = name_some(&files))
        });
        let note = [lock_note, file_note].into_iter().flatten().reduce(|first, second| first.followed_by(&second));
        Ok(MoveOutcome::NotMoved { note })
    }
}

impl AffectedCheckout {
    /// The paths whose entry in the index is not that of `commit`.
    async fn staged_against(&self, commit: &str) -> Result<HashSet<Vec<u8>>> {
        let call = self.git.call(["diff-index", "--cached", "--name-only", "-z", "--ignore-submodules=none", commit]);
        Ok(records(&call.bytes().await?).map(Vec::from).collect())
    }

    /// Restores the files that the move wrote before it wrote the index, then deletes the backup. It doesn't lock the
    /// user's index, which a killed git may have left locked.
    pub(super) async fn roll_back(&self, from: &str, backup: &Backup, stopped: Stopped) -> Result<()> {
        if !backup.exists() {
            return Ok(());
        }
        let staged = self.staged_against(from).await?;
        let mut unstaged: Vec<_> = self.changes.iter().enumerate().collect();
        unstaged.retain(|(_, change)| !staged.contains(&change.path));
        // Remove new files first, because one may be at the path of an old file or of its folder.
        unstaged.sort_by_key(|(_, change)| change.old.is_some());
        for (position, change) in unstaged {
            let file = self.path.join(path_from_bytes(&change.path));
            if self.has_link_above(&file) {
                continue;
            }
            let failed = |cause| Error::io(msg!("action-write", path = file), cause);
            let was_submodule = change.old.as_ref().is_some_and(|old| old.starts_with(GITLINK));
            let is_free = file.symlink_metadata().is_err() || (!was_submodule && fs::remove_dir(&file).is_ok());
            let is_ours = async || {
                let verdict = self.holds_new_content(&file, change).await;
                verdict.unwrap_or(stopped == Stopped::JustNow)
            };
            match backup.file(position) {
                Some(old) if is_free || is_ours().await => {
                    fs::create_dir_all(file.parent().unwrap_or(&self.path)).map_err(failed)?;
                    fs::rename(old, &file).map_err(failed)?;
                }
                None if change.old.is_none() && (is_free || is_ours().await) => {
                    if !is_free {
                        fs::remove_file(&file).map_err(failed)?;
                    }
                    let folders = file.ancestors().skip(1).take_while(|folder| *folder != self.path);
                    // This removes only the empty ones.
                    folders.for_each(|folder| _ = fs::remove_dir(folder));
                }
                Some(_) | None => {}
            }
        }
        backup.discard();
        Ok(())
    }

    fn has_link_above(&self, file: &Path) -> bool {
        file.ancestors().skip(1).take_while(|folder| *folder != self.path).any(Path::is_symlink)
    }

    /// Whether `file` contains what the move meant to write, or the start of it, as after a full disk. Returns None if
    /// git can't produce that content, for example when a filter fails.
    async fn holds_new_content(&self, file: &Path, change: &RawChange) -> Option<bool> {
        let new = change.new.as_ref().filter(|new| !new.starts_with(GITLINK));
        let Some((_, id)) = new.and_then(|new| new.split_once(' ')).filter(|_| file.is_symlink() || file.is_file())
        else {
            return Some(false);
        };
        if let Ok(target) = fs::read_link(file) {
            let wanted = self.git.call(["cat-file", "blob", id]).bytes().await.ok()?;
            return Some(target == path_from_bytes(&wanted));
        }
        let call = self.git.call(["cat-file", "--filters", &format!("--path={}", lossy(&change.path)), id]);
        Some(call.bytes().await.ok()?.starts_with(&fs::read(file).ok()?))
    }
}
