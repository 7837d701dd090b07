//! Mending a move that stopped halfway. Only a file that holds nothing but what the move wrote is ever deleted, and
//! only a missing one is written, so nothing that the user did since can be lost.

use super::{Move, Site};
use crate::error::{Error, Result};
use crate::git::command::{lossy, records};
use crate::git::diff::RawChange;
use crate::git::status::{Entry, GITLINK, set_entries};
use crate::git::{Repository, head_ref};
use crate::model::name_some;
use crate::process::platform::path_from_bytes;
use std::collections::HashSet;

pub enum Settled {
    Moved,
    /// The branch is where it was. The note says what the user has to look at, if anything.
    NotMoved {
        note: Option<String>,
    },
}

impl Repository {
    /// Finds out what became of a move whose end nobody saw, and finishes it or takes it back.
    pub async fn settle(&self, Move { branch, from, to }: &Move) -> Result<Settled> {
        let tip = self.tip(branch).await?;
        if tip == *to {
            return Ok(Settled::Moved);
        }
        if tip != *from {
            // The user has committed since. Going back reaches an ancestor, which the branch holds either way.
            let holds = async |commit: &Option<String>| match commit.as_ref().zip(tip.as_ref()) {
                Some((commit, tip)) => self.is_ancestor(commit, tip).await,
                None => Ok(false),
            };
            let went_back = match from.as_ref().zip(to.as_ref()) {
                Some((from, to)) => self.is_ancestor(to, from).await?,
                None => to.is_none(),
            };
            let moved = if went_back { !holds(from).await? } else { holds(to).await? };
            return Ok(if moved { Settled::Moved } else { Settled::NotMoved { note: None } });
        }
        let Some((from, to)) = from.as_ref().zip(to.as_ref()) else { return Ok(Settled::NotMoved { note: None }) };
        let Some(site) = self.site(branch, from, to).await? else { return Ok(Settled::NotMoved { note: None }) };
        let unlike_new = site.staged_against(to).await?;
        if !site.changes.iter().any(|change| unlike_new.contains(&change.path)) {
            site.git.call(["update-ref", "-m", "orchai", &head_ref(branch), to, from]).run().await?;
            return Ok(Settled::Moved);
        }
        let locks = [site.git_dir.join("index"), site.git_dir.join("HEAD"), self.common_dir.join(head_ref(branch))];
        let locks = locks.map(|file| file.with_added_extension("lock"));
        site.roll_back(from, locks[0].exists()).await?;
        let stale: Vec<_> = locks.iter().filter(|lock| lock.exists()).map(|lock| lock.display().to_string()).collect();
        let lock_note = (!stale.is_empty()).then(|| format!("If no git is running, delete {}.", stale.join(" and ")));
        let file_note = site.check().await.err().map(|_| {
            let files: Vec<_> = site.changes.iter().map(|change| lossy(&change.path)).collect();
            format!("Check these files with `git status`: {}.", name_some(&files))
        });
        let note = [lock_note, file_note].into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
        Ok(Settled::NotMoved { note })
    }
}

impl Site {
    /// The paths whose entry in the index is not that of `commit`.
    async fn staged_against(&self, commit: &str) -> Result<HashSet<Vec<u8>>> {
        let call = self.git.call(["diff-index", "--cached", "--name-only", "-z", "--ignore-submodules=none", commit]);
        Ok(records(&call.bytes().await?).map(Vec::from).collect())
    }

    /// Takes back the files that were written before the index was. `begun` says that some are known to have been
    /// touched. Needs no lock on the user's index, which a killed git may have left locked.
    pub(super) async fn roll_back(&self, from: &str, begun: bool) -> Result<()> {
        let staged = self.staged_against(from).await?;
        let unstaged: Vec<_> = self.changes.iter().filter(|change| !staged.contains(&change.path)).collect();
        let new_files: Vec<_> = (unstaged.iter())
            .filter_map(|change| Some(Entry { path: change.path.clone(), content: change.new.clone()? }))
            .filter(|entry| !entry.content.starts_with(GITLINK))
            .collect();

        let folder = tempfile::tempdir().map_err(|cause| Error::io("make a temporary folder", &cause))?;
        let aside = (self.git.clone().var("GIT_INDEX_FILE", folder.path().join("index")))
            .setting("core.sparseCheckout=false")
            .setting("core.splitIndex=false")
            .setting("core.ignoreStat=false");
        set_entries(&aside, &new_files).await?;
        aside.call(["update-index", "-q", "--refresh"]).optional().await?;
        let unwritten = aside.call(["diff-files", "--name-only", "-z"]).bytes().await?;
        if !begun && records(&unwritten).count() == new_files.len() {
            return Ok(());
        }
        let mut spared: HashSet<_> = records(&unwritten).collect();
        let edited = self.git.call(["diff-files", "--name-only", "-z", "--ignore-submodules"]).bytes().await?;
        let edited: HashSet<_> = records(&edited).collect();
        for change in unstaged.iter().filter(|it| it.old_mode.is_none() || edited.contains(&it.path[..])) {
            if spared.contains(&change.path[..]) && self.is_cut_short(change).await? {
                spared.remove(&change.path[..]);
            }
        }
        aside.call(["update-index", "--force-remove", "-z", "--stdin"]).records(spared).run().await?;
        let nothing = aside.call(["mktree"]).text().await?;
        aside.call(["read-tree", "--reset", "-u", &nothing]).run().await?;

        let root = &self.path;
        let old_files = unstaged.iter().filter(|change| change.old_mode.is_some()).map(|change| &change.path);
        let is_missing = |path: &&Vec<u8>| root.join(path_from_bytes(path)).symlink_metadata().is_err();
        let missing: Vec<_> = old_files.filter(is_missing).collect();
        self.git.call(["checkout-index", "-z", "--stdin"]).records(missing).run().await
    }

    /// Whether the file holds only the start of what the move meant to write, as a full disk leaves it.
    async fn is_cut_short(&self, change: &RawChange) -> Result<bool> {
        let file = self.path.join(path_from_bytes(&change.path));
        let is_file = file.symlink_metadata().is_ok_and(|found| found.is_file());
        let id = change.new.as_ref().and_then(|new| new.split(' ').nth(1));
        let Some(id) = id.filter(|_| is_file) else { return Ok(false) };
        let whole =
            self.git.call(["cat-file", "--filters", &format!("--path={}", lossy(&change.path)), id]).end().await?;
        Ok(whole.succeeded() && std::fs::read(file).is_ok_and(|start| whole.output.stdout.starts_with(&start)))
    }
}
