//! A checkout in which an agent writes tests. Nothing else of its work is kept.

use super::change::Change;
use super::checkout::Checkout;
use super::job::Job;
use super::run::Run;
use super::setups::Author;
use crate::error::Result;
use crate::git::{Folder, Repository};
use crate::model::{CommitId, Generated, Timestamp, Workspace};
use crate::process::SandboxPolicy;

/// Release it when done.
pub struct TestDraft<'a> {
    job: Job<'a>,
    base: CommitId,
    checkout: Checkout<'a>,
}

impl<'a> TestDraft<'a> {
    pub async fn open(job: Job<'a>, base: &CommitId) -> Result<Self> {
        Ok(Self { job, base: base.clone(), checkout: Checkout::open(job, base, Author::User).await? })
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

    /// Creates a commit on the base with the test side of what the agent wrote. `named` are the tests that it named.
    pub async fn commit_tests(&self, named: &[String], excluded: &[Generated]) -> Result<CommitId> {
        let (Job { host, project, .. }, base, never) = (self.job, &self.base, Timestamp(Default::default()));
        self.checkout.leftovers(false).await?;
        let repository = Repository::of(host, project).await?;
        let tree = Folder::at(host, self.workspace().clone()).await?.stage(base, excluded).await?.tree().await?;
        let all = repository.own_commit(&tree, base, "All that the agent wrote", never).await?;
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
