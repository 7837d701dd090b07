//! Reads the repository's history, and copies the part of it that leads to one commit.

use super::command::Git;
use super::{Repository, head_ref, remove_tree};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::{CommitId, CommitSummary, cut, one_line};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How far back a search or a trial looks.
const MOST_COMMITS: &str = "--max-count=20000";
/// How much history a copy has. It is enough for `git log` and `git blame` to be of use.
const COPIED_DEPTH: &str = "--depth=200";

impl Repository {
    /// Finds the commit that the user names, by any revision that git knows.
    pub async fn commit_named(&self, typed: &str) -> Result<CommitId> {
        // A commit's page on a forge ends with its id.
        let name = typed.trim().trim_end_matches('/');
        let name = if name.contains("://") { name.rsplit('/').next().unwrap_or(name) } else { name };
        let [commit] = self.resolve([&format!("{name}^{{commit}}")]).await?;
        let hint = if self.is_shallow() { msg!("shallow-clone-hint") } else { msg!("commit-unknown-hint") };
        commit.ok_or_else(|| Error::new(ErrorCode::NotFound, msg!("commit-unknown", name), hint))
    }

    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").exists()
    }

    /// Empty for the first commit, and for the oldest one of a shallow clone.
    pub async fn parents(&self, commit: &CommitId) -> Result<Vec<CommitId>> {
        let listed = self.git.call(["rev-list", "--max-count=1", "--parents", commit]).text().await?;
        Ok(listed.split_whitespace().skip(1).map(Into::into).collect())
    }

    /// `tip` and its first parents, newest first, up to the first one that `until` contains.
    pub async fn first_parents(&self, tip: &CommitId, until: Option<&CommitId>) -> Result<Vec<CommitId>> {
        let call = self.git.call(["rev-list", "--first-parent", MOST_COMMITS, tip]);
        Ok(call.args(until.map(|commit| format!("^{commit}"))).text().await?.lines().map(Into::into).collect())
    }

    /// The latest `count` commits that lead to `tip` and have exactly one parent, newest first, each with that parent.
    pub async fn plain_commits(&self, tip: &CommitId, count: usize) -> Result<Vec<(CommitId, CommitId)>> {
        let call = self.git.call(["rev-list", "--no-merges", "--parents", &format!("--max-count={count}"), tip]);
        let listed = call.text().await?;
        Ok(listed
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(it, parent)| (it.into(), parent.into()))
            .collect())
    }

    pub async fn summary(&self, commit: &CommitId) -> Result<CommitSummary> {
        Ok(CommitSummary { commit: commit.clone(), title: cut(&one_line(&self.subject(commit).await?), 500) })
    }

    /// The commit's message after its subject.
    pub async fn body(&self, commit: &CommitId) -> Result<String> {
        let format = ["--no-commit-header", "--encoding=UTF-8", "--format=%b"];
        self.git.call(["rev-list", "--max-count=1", commit]).args(format).text().await
    }

    /// The folders outside the user's checkout that contain the repository, another checkout of it, or its remote.
    pub async fn other_copies(&self, remote: &str) -> Result<Vec<PathBuf>> {
        let checkouts = self.checkouts().await?.into_iter().map(|checkout| checkout.path);
        let addresses = self.remote_addresses(remote).await?.concat();
        let remotes = addresses.iter().map(|address| self.path.join(address.trim_start_matches("file://")));
        let all = checkouts.chain(remotes).chain([self.common_dir.clone()]);
        let real = all.filter_map(|path| dunce::canonicalize(path).ok());
        Ok(real.filter(|path| !path.starts_with(&self.path) && !path.starts_with(&self.host.data_dir)).collect())
    }

    /// Creates a repository in `folder`, in which `branch` is at `commit`. It contains no object of a later commit.
    pub async fn copy_up_to(&self, commit: &CommitId, branch: &str, folder: &Path) -> Result<()> {
        remove_tree(folder).await?;
        let git = init(&self.host, folder, branch, Some(commit)).await?;
        self.send_to(git, &format!("{commit}:{}", head_ref(branch))).await
    }

    /// Adds a commit of this repository to a copy that [`Self::copy_up_to`] has made.
    pub async fn copy_commit(&self, commit: &CommitId, copy: &Self) -> Result<()> {
        self.send_to(copy.git.clone(), commit).await
    }

    async fn send_to(&self, target: Git, refspec: &str) -> Result<()> {
        // Only version 2 of the protocol sends a commit that no ref points to.
        let target = target.setting("protocol.version=2").setting("protocol.file.allow=always");
        let options = ["--update-shallow", "--update-head-ok", "--no-write-fetch-head", "--no-recurse-submodules"];
        let call = target.call(["fetch", "--quiet", COPIED_DEPTH]).args(options).arg(&self.common_dir).arg(refspec);
        call.deadline(Duration::from_secs(30 * 60)).run().await
    }
}

/// Creates an empty repository whose object ids have the same form as `sample`.
pub(super) async fn init(host: &Host, folder: &Path, branch: &str, sample: Option<&CommitId>) -> Result<Git> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::io(msg!("action-create", path = folder), cause))?;
    let format = if sample.is_some_and(|id| id.len() > 40) { "--object-format=sha256" } else { "--object-format=sha1" };
    let git = Git::new(host, folder);
    git.call(["init", "--quiet", "--template=", format]).arg(format!("--initial-branch={branch}")).run().await?;
    Ok(git)
}
