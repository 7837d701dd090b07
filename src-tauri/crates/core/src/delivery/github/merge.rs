//! Merges a pull request at the commit that was reviewed. The result is read from the pull request itself, whatever the
//! merge request answered.

use super::{Forge, pull_state};
use crate::error::Result;
use crate::github::Failure;
use crate::github::wire::Pull;
use crate::message::{Message, msg};
use crate::model::{CommitId, MergeOutcome};

const TRIES: usize = 5;

impl Forge {
    /// Merges the pull request if its head is `sha`. One that is merged already gives `Merged`.
    pub async fn merge(&self, number: u32, sha: &CommitId) -> Result<MergeOutcome> {
        let repo = self.repo().await?;
        let known_outcome =
            || async { self.known_outcome(&pull_state::with_mergeability(repo, number).await?.0, sha).await };
        let merge = || async {
            match known_outcome().await? {
                Some(outcome) => Ok(outcome),
                None => Ok(MergeOutcome::Merged { commit: repo.merge(number, sha).await?.sha }),
            }
        };
        let should_retry = |failure: &Failure| failure.is_transient() || failure.says("base branch was modified");
        match repo.client.backoff().retry(TRIES, merge, should_retry).await {
            Ok(outcome) => Ok(outcome),
            Err(failure) if failure.is(409) => Ok(MergeOutcome::HeadMoved),
            Err(failure) if failure.is(405) || failure.is(422) => {
                Ok(known_outcome().await?.unwrap_or(MergeOutcome::Blocked { reason: Message::verbatim(failure.said) }))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    /// Returns the outcome if the pull request's state already shows it, so that no merge needs to be requested.
    async fn known_outcome(&self, pull: &Pull, sha: &CommitId) -> Result<Option<MergeOutcome>> {
        let (number, base) = (pull.number, &pull.base.branch);
        let blocked = |reason| Some(MergeOutcome::Blocked { reason });
        Ok(if pull.is_merged() {
            // GitHub is removing the field that names the merge commit. Use the base branch, which contains that
            // commit.
            Some(MergeOutcome::Merged {
                commit: self.fetch_branch(base).await?.unwrap_or_else(|| pull.head.sha.clone()),
            })
        } else if !pull.is_open() {
            blocked(msg!("pull-request-closed", number))
        } else if self.is_trunk(self.repo().await?, base) {
            blocked(msg!("pull-request-targets-trunk", number, base))
        } else if pull.head.sha != sha {
            Some(MergeOutcome::HeadMoved)
        } else {
            (pull.mergeable == Some(false)).then_some(MergeOutcome::Conflict)
        })
    }
}
