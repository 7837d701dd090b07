//! Branches on the project's remote, once it is known to be the ticket's repository.

use super::Forge;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Hosted, Repository};
use crate::github::address;
use crate::web;

impl Forge {
    /// Never forced: a branch that has gone another way is a `Conflict`.
    pub async fn push(&self, commit: &str, branch: &str) -> Result<()> {
        if self.is_trunk(self.repo().await?, branch) {
            let message = format!("{branch} is the trunk, which Orchai never pushes to.");
            return Err(Error::invalid(message, "Name a feature branch."));
        }
        let hosted = self.hosted().await?;
        self.insist(|| hosted.push(commit, branch)).await
    }

    /// The branch's tip, which is then in the local object store.
    pub async fn fetch_branch(&self, branch: &str) -> Result<Option<String>> {
        let hosted = self.hosted().await?;
        self.insist(|| hosted.fetch_branch(branch)).await
    }

    /// The pull request's head, which is then in the local object store.
    pub async fn fetch_pull(&self, number: u32) -> Result<String> {
        let (hosted, name) = (self.hosted().await?, format!("refs/pull/{number}/head"));
        self.insist(|| hosted.fetch(&name)).await
    }

    pub(super) async fn hosted(&self) -> Result<Hosted> {
        let (repo, remote) = (self.repo().await?, &self.project.settings.remote);
        let (name, clone_url) = (&repo.details.full_name, &repo.details.clone_url);
        let origin = web::parse(clone_url, "GitHub", "").map_or_else(|_| self.site.clone(), |url| web::origin(&url));
        let repository = Repository::of(&self.cx.host, &self.project).await?;
        let hosted = Hosted::new(repository, remote, &origin, repo.client.token());
        let is_the_repository = |url: &str| {
            url == clone_url || [name, &self.repository].iter().any(|name| address::is_remote_of(url, &self.site, name))
        };
        if hosted.leads_to(is_the_repository).await? {
            return Ok(hosted);
        }
        Err(Error::new(
            ErrorCode::RemoteMismatch,
            format!("The remote \"{remote}\" of {} is not {name}, where the ticket is.", self.project.name),
            format!("Add a remote for {clone_url}, and name it with `orchai project set --remote`."),
        ))
    }

    async fn insist<T, F: Future<Output = Result<T>>>(&self, run: impl Fn() -> F) -> Result<T> {
        Ok(self.repo().await?.client.insist(|| async { Ok(run().await?) }).await?)
    }
}
