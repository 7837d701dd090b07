//! Pushes and fetches branches on the project's remote.

use super::Publisher;
use crate::delivery::copied::{self, CopiedFiles};
use crate::error::{Error, Result};
use crate::git::{GITLINK, Hosted, Repository};

use crate::message::msg;
use crate::model::{BranchName, ChangeKind, CommitId};
use crate::services::http;
use crate::worktrees;

impl Publisher {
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
        if self.is_trunk(self.forge().await?, branch) {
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
        let (hosted, name) = (self.hosted().await?, self.forge().await?.pull_ref(number));
        self.retry(|| hosted.fetch(&name)).await
    }

    async fn hosted(&self) -> Result<Hosted> {
        let (forge, repository) = (self.forge().await?, Repository::of(&self.cx.host, &self.project).await?);
        let client = forge.client();
        let origin = http::origin(&client.site().parse().map_err(Error::internal)?);
        let credential = (forge.details().git_username.as_str(), &client.credential().secret);
        Ok(Hosted::new(
            repository,
            &self.project.settings.remote,
            &origin,
            credential,
            client.connection().ca_file.as_deref(),
        ))
    }

    async fn retry<T, F: Future<Output = Result<T>>>(&self, run: impl Fn() -> F) -> Result<T> {
        Ok(self.forge().await?.client().retry(|| async { Ok(run().await?) }).await?)
    }
}
