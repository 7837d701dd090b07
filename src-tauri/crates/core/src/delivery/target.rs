//! The branches that a ticket's work is merged into: local ones, or those on the project's forge.

use super::Publisher;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Move, Repository};
use crate::message::msg;
use crate::model::{BranchName, CommitId};
use crate::workflow::AttemptSnapshot;

pub struct Target {
    pub repository: Repository,
    /// None if the work is not pushed.
    pub publisher: Option<Publisher>,
}

impl Target {
    /// Where the attempt's own fix goes.
    pub async fn of_fix(cx: &Context, snapshot: &AttemptSnapshot) -> Result<Self> {
        let delivery = &snapshot.attempt.delivery;
        Self::new(
            cx,
            snapshot,
            if snapshot.parent.is_some() { delivery.pushes_subtasks() } else { delivery.wants_pull_request },
        )
        .await
    }

    /// Where the fixes of an Architect's subtasks go.
    pub async fn of_subtasks(cx: &Context, snapshot: &AttemptSnapshot) -> Result<Self> {
        Self::new(cx, snapshot, snapshot.attempt.delivery.pushes_subtasks()).await
    }

    async fn new(
        cx: &Context,
        AttemptSnapshot { project, ticket, .. }: &AttemptSnapshot,
        is_pushed: bool,
    ) -> Result<Self> {
        Ok(Self {
            repository: Repository::of(&cx.host, project).await?,
            publisher: is_pushed.then(|| Publisher::new(cx, project, ticket)),
        })
    }

    pub fn publisher(&self) -> Result<&Publisher> {
        self.publisher.as_ref().ok_or_else(|| Error::internal("work that nobody asked to push came to be published"))
    }

    pub async fn find_tip(&self, branch: &BranchName) -> Result<Option<CommitId>> {
        match &self.publisher {
            Some(publisher) => publisher.fetch_branch(branch).await,
            None => self.repository.tip(branch).await,
        }
    }

    pub async fn tip(&self, branch: &BranchName) -> Result<CommitId> {
        self.find_tip(branch).await?.ok_or_else(|| {
            let place = if self.publisher.is_some() { msg!("place-forge") } else { msg!("place-repository") };
            Error::new(
                ErrorCode::NotFound,
                msg!("target-branch-missing", branch, place),
                msg!("target-branch-missing-hint"),
            )
        })
    }

    /// Creates `branch` at `commit`, unless it exists.
    pub async fn ensure_branch(&self, branch: &BranchName, commit: &CommitId) -> Result<()> {
        match (self.find_tip(branch).await?, &self.publisher) {
            (Some(_), _) => Ok(()),
            (None, Some(publisher)) => publisher.push(commit, branch).await,
            (None, None) => self.move_local(branch, None, commit).await,
        }
    }

    /// Moves a local branch in the same way as applying a fix. This is safe even if it is checked out with uncommitted
    /// work.
    pub async fn move_local(&self, branch: &BranchName, from: Option<&CommitId>, to: &CommitId) -> Result<()> {
        let lock = self.repository.lock_branches().await?;
        let movement = Move { branch: branch.to_owned(), from: from.cloned(), to: Some(to.to_owned()) };
        self.repository.move_branch(&movement, &lock).await.map(drop)
    }

    /// Returns the commit at which `commit` branched off from the history of `tip`.
    pub async fn fork_point(&self, commit: &CommitId, tip: &CommitId) -> Result<CommitId> {
        self.repository
            .merge_base(commit, &[tip.to_owned()])
            .await?
            .ok_or_else(|| Error::new(ErrorCode::Git, msg!("no-shared-history"), msg!("no-shared-history-hint")))
    }
}
