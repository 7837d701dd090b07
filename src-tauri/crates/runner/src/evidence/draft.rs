//! A checkout that is set up for one run of an agent, and is deleted once its work is committed.

use super::change::Change;
use super::checkout::Checkout;
use super::context::JobContext;
use super::run::Run;
use super::setups::Author;
use crate::error::Result;
use crate::git::Staged;
use crate::git::{Folder, Repository};
use crate::model::LeftOut;
use crate::model::{CommitId, Generated, Timestamp, Workspace};
use crate::process::SandboxPolicy;
use std::time::SystemTime;

/// Release it when done.
pub struct Draft<'a> {
    job: JobContext<'a>,
    base: CommitId,
    checkout: Checkout<'a>,
}

impl<'a> Draft<'a> {
    /// Checks out `base`, which is `fork` itself or an earlier round's work on it.
    pub async fn open(job: JobContext<'a>, base: &CommitId, fork: &CommitId) -> Result<Self> {
        let author = if base == fork { Author::User } else { Author::Agent };
        Ok(Self { job, base: base.clone(), checkout: Checkout::open_new(job, base, author).await? })
    }

    pub fn failed_setup(&self) -> Option<&Run> {
        self.checkout.failed_setup()
    }

    pub fn workspace(&self) -> &Workspace {
        self.checkout.workspace()
    }

    pub fn sandbox_policy(&self) -> SandboxPolicy {
        self.checkout.agents_sandbox_policy()
    }

    /// The files that were copied in or made by the setup. Ask before the agent runs.
    pub async fn generated(&self) -> Result<Vec<Generated>> {
        let of_setup = self.checkout.kept.iter().flat_map(|kept| kept.record.generated.clone());
        Ok(self.checkout.generated().await?.into_iter().chain(of_setup).collect())
    }

    /// Creates a commit on the base with all that the agent wrote. Also returns what it wrote after `since` that can't
    /// be in a fix.
    pub async fn commit_all(&self, excluded: &[Generated], since: SystemTime) -> Result<(CommitId, Vec<LeftOut>)> {
        let (commit, staged) = self.commit(excluded).await?;
        Ok((commit, staged.left_out(excluded, Some(since)).await?))
    }

    async fn commit(&self, excluded: &[Generated]) -> Result<(CommitId, Staged)> {
        let (JobContext { host, project, .. }, never) = (self.job, Timestamp(Default::default()));
        self.checkout.leftovers(false).await?;
        let staged = Folder::at(host, self.workspace().clone()).await?.stage(&self.base, excluded).await?;
        let repository = Repository::of(host, project).await?;
        Ok((repository.own_commit(&staged.tree().await?, &self.base, "All that the agent wrote", never).await?, staged))
    }

    /// Creates a commit on the base with the test side of what the agent wrote. `named` are the tests that it named.
    pub async fn commit_tests(&self, named: &[String], excluded: &[Generated]) -> Result<CommitId> {
        let (JobContext { host, project, .. }, base, never) = (self.job, &self.base, Timestamp(Default::default()));
        let (repository, (all, _)) = (Repository::of(host, project).await?, self.commit(excluded).await?);
        let (changed, roots) = (repository.changes(base, &all).await?, [&*self.workspace().path, &*project.path]);
        let change =
            Change::read(&repository, [base, &all], &changed, &project.settings.commands, (named, &roots)).await?;
        let tests = repository.edited_commit(base, &all, &change.test_edits()).await?;
        repository.own_commit(&tests.tree(), base, "Tests written by an agent of Orchai", never).await
    }

    pub async fn release(self) {
        self.checkout.release().await;
    }
}
