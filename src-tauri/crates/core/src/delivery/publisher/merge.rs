//! Merges a pull request at the commit that was reviewed. The result is read from the pull request itself, whatever the
//! request to merge answered.

use super::Publisher;
use crate::error::{Error, Result};
use crate::git::{Merge, Repository};
use crate::message::{Message, msg};
use crate::model::{CommitId, MergeOutcome};
use crate::services::http::Failure;
use crate::services::{MergeAnswer, Pull};

const TRIES: usize = 5;

enum MergeError {
    NotReady(String),
    Failed(Failure),
}

impl From<Error> for MergeError {
    fn from(error: Error) -> Self {
        Self::Failed(error.into())
    }
}

impl Publisher {
    /// Merges the pull request if its head is `commit`. One that is merged already gives `Merged`.
    pub async fn merge(&self, number: u32, commit: &CommitId) -> Result<MergeOutcome> {
        let forge = self.forge().await?;
        let known_outcome = || async { self.known_outcome(&self.read_pull(number).await?, commit).await };
        let refusal = |reason: String| async {
            Ok(known_outcome().await?.unwrap_or(MergeOutcome::Blocked { reason: Message::verbatim(reason) }))
        };
        let merge = || async {
            if let Some(outcome) = known_outcome().await? {
                return Ok(outcome);
            }
            Ok(match forge.merge(number, commit).await.map_err(MergeError::Failed)? {
                MergeAnswer::Merged(Some(commit)) => MergeOutcome::Merged { commit },
                MergeAnswer::Merged(None) => self.merged(&self.read_pull(number).await?).await?,
                MergeAnswer::MergedAnother(merged) => MergeOutcome::MergedAnother { merged },
                MergeAnswer::HeadMoved => MergeOutcome::HeadMoved,
                MergeAnswer::Refused(reason) => refusal(reason).await?,
                MergeAnswer::NotReady(reason) => return Err(MergeError::NotReady(reason)),
            })
        };
        let should_retry =
            |error: &MergeError| !matches!(error, MergeError::Failed(failure) if !failure.is_transient());
        match forge.client().backoff().retry(TRIES, merge, should_retry).await {
            Ok(outcome) => Ok(outcome),
            Err(MergeError::NotReady(reason)) => refusal(reason).await,
            Err(MergeError::Failed(failure)) => Err(failure.into()),
        }
    }

    /// Returns the outcome if the pull request's state already shows it, so that no merge needs to be requested.
    async fn known_outcome(&self, pull: &Pull, commit: &CommitId) -> Result<Option<MergeOutcome>> {
        let (number, base) = (pull.number, &pull.base_branch);
        let blocked = |reason| Some(MergeOutcome::Blocked { reason });
        Ok(if pull.is_merged() && pull.head != commit {
            Some(MergeOutcome::MergedAnother { merged: pull.head.clone() })
        } else if pull.is_merged() {
            Some(self.merged(pull).await?)
        } else if !pull.is_open() {
            blocked(msg!("pull-request-closed", number))
        } else if self.is_trunk(self.forge().await?, base) {
            blocked(msg!("pull-request-targets-trunk", number, base))
        } else if pull.head != commit {
            Some(MergeOutcome::HeadMoved)
        } else {
            self.has_conflict(pull).await?.then_some(MergeOutcome::Conflict)
        })
    }

    /// Not every forge names the merge commit. The base branch contains it.
    async fn merged(&self, pull: &Pull) -> Result<MergeOutcome> {
        Ok(MergeOutcome::Merged {
            commit: self.fetch_branch(&pull.base_branch).await?.unwrap_or_else(|| pull.head.clone()),
        })
    }

    /// A forge's answer can be out of date, and Gitea gives the same one while it is still checking. So git decides.
    pub(super) async fn has_conflict(&self, pull: &Pull) -> Result<bool> {
        if !pull.is_open() || pull.conflicts != Some(true) {
            return Ok(false);
        }
        let Some(tip) = self.fetch_branch(&pull.base_branch).await? else { return Ok(true) };
        let repository = Repository::of(&self.cx.host, &self.project).await?;
        let head = self.fetch_pull(pull.number).await?;
        let Some(fork) = repository.merge_base(&head, std::slice::from_ref(&tip)).await? else { return Ok(true) };
        Ok(matches!(repository.cherry_pick_tree(&fork, &head, &tip).await?, Merge::Conflict { .. }))
    }
}
