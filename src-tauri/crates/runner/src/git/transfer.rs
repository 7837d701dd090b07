//! Moves commits between the user's repository and a worker's copy of it, as git packs. Neither side fetches from the
//! other, so a worker needs no access to the forge or to the user's machine.

use super::command::{lossy, records};
use super::{Repository, diff, fix_limits, history};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::{CommitId, Timestamp, name_some};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

/// The refs of the commits that a copy has received whole. Each name starts with the time, so that they sort by age.
const RECEIVED: &str = "refs/orchai/received/";
const MOST_RECEIVED: usize = 100;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tag {
    name: String,
    object: String,
}

pub fn is_object_id(text: &str) -> bool {
    [40, 64].contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn lines(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    items.into_iter().map(|item| format!("{item}\n")).collect()
}

impl Repository {
    /// Fails if a checkout of the commit needs more than this repository's own objects.
    pub async fn require_portable(&self, commit: &CommitId) -> Result<()> {
        let refuse = |message| Err(Error::new(ErrorCode::WorkerUnsupported, message, msg!("worker-unsupported-hint")));
        let search = self.git.call(["grep", "-z", "--files-with-matches", "-E", r"^[^#]*filter=lfs|^\s*\[submodule "]);
        let found = search.args([commit, "--", ".gitmodules", "*.gitattributes"]).optional().await?.unwrap_or_default();
        let files: Vec<_> = records(found.as_bytes()).filter_map(|it| it.get(commit.len() + 1..)).map(lossy).collect();
        match &files[..] {
            [] => Ok(()),
            _ if files.iter().any(|file| file == ".gitmodules") => refuse(msg!("worker-no-submodules")),
            _ => refuse(msg!("worker-no-lfs", files = name_some(&files))),
        }
    }

    /// The oldest commits of a shallow clone. Empty for any other repository.
    pub fn shallow_commits(&self) -> BTreeSet<CommitId> {
        let listed = std::fs::read_to_string(self.common_dir.join("shallow")).unwrap_or_default();
        listed.lines().map(Into::into).collect()
    }

    /// The commits at which to cut the history, so that about `depth` commits lead to each of `commits`.
    pub async fn shallow_cut(&self, commits: &[CommitId], depth: u32) -> Result<BTreeSet<CommitId>> {
        let mut listed = String::new();
        for commit in commits {
            let call = self.git.call(["rev-list", "--parents", &format!("--max-count={depth}"), commit]);
            listed += &(call.text().await? + "\n");
        }
        let kept: BTreeSet<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
        let cut = listed.lines().filter(|line| line.split(' ').any(|id| !kept.contains(id)));
        Ok(cut.filter_map(|line| line.split(' ').next()).map(Into::into).chain(self.shallow_commits()).collect())
    }

    /// The latest tag before the commit. Many builds take their version from it.
    pub async fn latest_tag(&self, commit: &CommitId) -> Result<Option<Tag>> {
        let described = self.git.call(["describe", "--tags", "--abbrev=0", commit]).end().await?;
        let Ok(name) = described.bytes() else { return Ok(None) };
        let name = format!("refs/tags/{}", lossy(&name).trim());
        let [object] = self.resolve([&name]).await?;
        Ok(object.map(|object| Tag { name, object: object.to_string() }))
    }

    /// Writes a pack of what a copy lacks in order to have `wanted` and `tag`. The copy has the commits `known`, and
    /// its history ends at `shallow`.
    pub async fn write_pack(
        &self,
        (wanted, tag): (&[CommitId], Option<&Tag>),
        (known, shallow): (&[CommitId], &BTreeSet<CommitId>),
        file: &Path,
    ) -> Result<()> {
        // The copy may have commits that this repository has deleted since.
        let known = lines(known.iter().filter(|commit| is_object_id(commit)));
        let known = self.git.call(["cat-file", "--batch-check=^%(objectname)"]).input(known).text().await?;
        let revisions = [
            lines(shallow.iter().map(|commit| format!("--shallow {commit}"))),
            lines(wanted),
            lines(tag.map(|tag| &tag.object)),
            lines(known.lines().filter(|line| line.starts_with('^'))),
        ];
        let pack = self.git.call(["pack-objects", "--quiet", "--revs", "--thin", "--delta-base-offset", "--stdout"]);
        pack.input(revisions.concat()).into_file(file).await
    }

    /// Takes in the commit that a job made on top of one of `bases`. The pack is not trusted: its objects must be well formed,
    /// and the change must be within the limits of a fix.
    pub async fn receive_work(&self, pack: &Path, bases: &[CommitId], commit: &CommitId) -> Result<()> {
        self.git.call(["unpack-objects", "-q", "--strict"]).input_file(pack).run().await?;
        let parents = if is_object_id(commit) { self.parents(commit).await? } else { Vec::new() };
        let Some(base) = bases.iter().find(|base| parents == std::slice::from_ref(*base)) else {
            return Err(Error::new(
                ErrorCode::AgentFailed,
                msg!("job-commit-invalid"),
                msg!("job-result-invalid-hint"),
            ));
        };
        let changes = diff::raw_changes(&self.git, base, commit).await?.into_iter();
        let written: Vec<_> = changes.filter_map(|change| Some((lossy(&change.path), change.new?))).collect();
        let ids = lines(written.iter().filter_map(|(_, content)| content.split(' ').nth(1)));
        let sizes = self.git.call(["cat-file", "--batch-check=%(objectsize)"]).input(ids).text().await?;
        let sizes = sizes.lines().map(|size| size.parse().unwrap_or(0));
        fix_limits::check_sizes(written.into_iter().map(|(path, _)| path).zip(sizes).collect())
    }

    /// Opens a worker's copy of a repository, and creates it if need be. It has no files and no branch.
    pub async fn open_copy(
        host: &Arc<Host>,
        folder: &Path,
        sample: Option<&CommitId>,
        shallow: &BTreeSet<CommitId>,
    ) -> Result<Self> {
        let is_complete = folder.join(".git/orchai-copy");
        if !is_complete.exists() {
            super::remove_tree(folder).await?;
            history::init(host, folder, "main", sample).await?;
            let write = |path: &Path, text: &str| crate::disk::write_atomically(path, text.as_bytes());
            if !shallow.is_empty() {
                write(&folder.join(".git/shallow"), &lines(shallow))?;
            }
            write(&is_complete, "")?;
        }
        Self::around(host, folder).await
    }

    /// Lets this copy read the objects of another.
    pub fn borrow_objects(&self, other: &Path) -> Result<()> {
        let objects = other.join(".git/objects");
        crate::disk::write_atomically(
            &self.common_dir.join("objects/info/alternates"),
            objects.as_os_str().as_encoded_bytes(),
        )
    }

    /// The commits that this copy has whole, the latest first.
    pub async fn received(&self) -> Result<Vec<CommitId>> {
        Ok(self.received_refs().await?.iter().filter_map(|name| name.rsplit('-').next()).map(Into::into).collect())
    }

    async fn received_refs(&self) -> Result<Vec<String>> {
        let listed = self.git.call(["for-each-ref", "--sort=-refname", "--format=%(refname)", RECEIVED]).text().await?;
        Ok(listed.lines().map(String::from).collect())
    }

    /// Adds a pack that [`Self::write_pack`] has written to this copy. Only one process may do so at a time.
    pub async fn receive_pack(&self, pack: &Path, commits: &[CommitId], tag: Option<&Tag>) -> Result<()> {
        self.git.call(["index-pack", "--stdin", "--fix-thin"]).input_file(pack).run().await?;
        let (now, earlier) = (Timestamp::now().0.timestamp_millis(), self.received_refs().await?);
        let new = BTreeSet::from_iter(commits.iter().map(|it| format!("update {RECEIVED}{now}-{it} {it}")));
        let old = earlier.iter().skip(MOST_RECEIVED).map(|name| format!("delete {name}"));
        self.update_refs(&new.into_iter().chain(old).collect::<Vec<_>>()).await?;
        if let Some(Tag { name, object }) = tag {
            // It fails if an older tag's name is in the way, and a job can do without it.
            self.git.call(["update-ref", name, object]).end().await?;
        }
        Ok(())
    }

    /// Packs a copy's objects together, if it has many packs.
    pub async fn compact(&self) -> Result<()> {
        let git = self.git.clone().setting("gc.auto=6700").setting("gc.autoDetach=false");
        git.call(["gc", "--auto", "--quiet"]).run().await
    }
}
