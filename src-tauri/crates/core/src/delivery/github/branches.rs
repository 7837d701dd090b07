//! Pushes and fetches branches on the project's remote, after checking that it is the ticket's repository.

use super::Forge;
use crate::delivery::copied::{self, CopiedFiles};
use crate::error::{Error, ErrorCode, Result};
use crate::git::{GITLINK, Hosted, Repository};
use crate::github::address;
use crate::message::msg;
use crate::model::{BranchName, ChangeKind, CommitId};
use crate::{web, worktrees};

impl Forge {
    /// Prepares the push of a fix. Fails if the fix contains a copied file's content, and otherwise uploads its LFS
    /// files.
    pub async fn prepare_push(&self, fork: &CommitId, fix: &CommitId) -> Result<()> {
        let repository = Repository::of(&self.cx.host, &self.project).await?;
        let copied = CopiedFiles::read(&self.cx.host, &self.project).await?;
        let mut lfs_ids = Vec::new();
        for file in worktrees::changes(&self.cx, &self.project, fork, fix).await? {
            if file.kind == ChangeKind::Deleted || file.new_mode.as_deref() == Some(GITLINK) {
                continue;
            }
            let mut content = repository.blob(&file.blob).await?;
            if let Some(object) = repository.lfs_object(&content).await? {
                content = copied::read_start(&object.file).unwrap_or_default();
                lfs_ids.push(object.id);
            }
            copied.refuse_leak(&repository, fork, &file, &content).await?;
        }
        if lfs_ids.is_empty() { Ok(()) } else { self.hosted().await?.push_lfs_objects(&lfs_ids).await }
    }

    /// Pushes a commit to a branch, never with force. If the branch has diverged, the error is `Conflict`.
    pub async fn push(&self, commit: &CommitId, branch: &BranchName) -> Result<()> {
        if self.is_trunk(self.repo().await?, branch) {
            let message = msg!("push-to-trunk", branch);
            return Err(Error::invalid(message, msg!("push-to-trunk-hint")));
        }
        let hosted = self.hosted().await?;
        self.retry(|| hosted.push(commit, branch)).await
    }

    /// Fetches a branch and returns its tip.
    pub async fn fetch_branch(&self, branch: &BranchName) -> Result<Option<CommitId>> {
        let hosted = self.hosted().await?;
        self.retry(|| hosted.fetch_branch(branch)).await
    }

    /// Fetches a pull request and returns its head commit.
    pub async fn fetch_pull(&self, number: u32) -> Result<CommitId> {
        let (hosted, name) = (self.hosted().await?, format!("refs/pull/{number}/head"));
        self.retry(|| hosted.fetch(&name)).await
    }

    pub(super) async fn hosted(&self) -> Result<Hosted> {
        let (repo, remote) = (self.repo().await?, &self.project.settings.remote);
        let (name, clone_url) = (&repo.details.full_name, &repo.details.clone_url);
        let origin = web::parse(clone_url, "GitHub", msg!("github-address-hint"))
            .map_or_else(|_| self.site.clone(), |url| web::origin(&url));
        let repository = Repository::of(&self.cx.host, &self.project).await?;
        let hosted = Hosted::new(repository, remote, &origin, repo.client.token(), repo.client.ca_file());
        let is_the_repository = |url: &str| {
            url == clone_url || [name, &self.repository].iter().any(|name| address::is_remote_of(url, &self.site, name))
        };
        if hosted.leads_to(is_the_repository).await? {
            return Ok(hosted);
        }
        Err(Error::new(
            ErrorCode::RemoteMismatch,
            msg!("remote-mismatch", remote, project = self.project.name, repository = name),
            msg!("remote-mismatch-hint", url = clone_url),
        ))
    }

    async fn retry<T, F: Future<Output = Result<T>>>(&self, run: impl Fn() -> F) -> Result<T> {
        Ok(self.repo().await?.client.retry(|| async { Ok(run().await?) }).await?)
    }
}
