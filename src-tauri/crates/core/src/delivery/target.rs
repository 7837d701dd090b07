//! The branches that a ticket's work is merged into: local ones, or those of its GitHub repository.

use super::Forge;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Move, Repository};
use crate::message::msg;
use crate::model::{BranchName, CommitId, Project, Ticket};

pub struct Target {
    pub repository: Repository,
    /// None for a Tuleap or typed ticket, whose work is never pushed.
    pub forge: Option<Forge>,
}

impl Target {
    pub async fn of(cx: &Context, project: &Project, ticket: &Ticket) -> Result<Self> {
        Ok(Self { repository: Repository::of(&cx.host, project).await?, forge: Forge::open(cx, project, ticket) })
    }

    pub fn forge(&self) -> Result<&Forge> {
        self.forge.as_ref().ok_or_else(|| Error::internal("a ticket that is not GitHub's came to be published"))
    }

    pub async fn find_tip(&self, branch: &BranchName) -> Result<Option<CommitId>> {
        match &self.forge {
            Some(forge) => forge.fetch_branch(branch).await,
            None => self.repository.tip(branch).await,
        }
    }

    pub async fn tip(&self, branch: &BranchName) -> Result<CommitId> {
        self.find_tip(branch).await?.ok_or_else(|| {
            let place = if self.forge.is_some() { msg!("place-github") } else { msg!("place-repository") };
            Error::new(
                ErrorCode::NotFound,
                msg!("target-branch-missing", branch, place),
                msg!("target-branch-missing-hint"),
            )
        })
    }

    /// Creates `branch` at `commit`, unless it exists.
    pub async fn ensure_branch(&self, branch: &BranchName, commit: &CommitId) -> Result<()> {
        match (self.find_tip(branch).await?, &self.forge) {
            (Some(_), _) => Ok(()),
            (None, Some(forge)) => forge.push(commit, branch).await,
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
