//! Merging a pull request at the commit that was reviewed. Whatever the answer, the pull request itself tells what
//! happened.

use super::{Forge, look};
use crate::error::Result;
use crate::github::wire::Pull;
use crate::model::MergeOutcome;

const TRIES: u32 = 5;

impl Forge {
    /// One that is merged already is `Merged`.
    pub async fn merge(&self, number: u32, sha: &str) -> Result<MergeOutcome> {
        let repo = self.repo().await?;
        let (mut tried, mut refusal) = (0, None);
        loop {
            let (pull, _) = look::settled(repo, number).await?;
            if let Some(outcome) = self.evident(&pull, sha).await? {
                return Ok(outcome);
            }
            if let Some(reason) = refusal {
                return Ok(MergeOutcome::Blocked { reason });
            }
            tried += 1;
            match repo.merge(number, sha).await {
                Ok(merge) => return Ok(MergeOutcome::Merged { commit: merge.sha }),
                Err(failure) if failure.is(409) => return Ok(MergeOutcome::HeadMoved),
                Err(failure) if tried < TRIES && (failure.is_passing() || failure.says("base branch was modified")) => {
                    repo.client.pause(tried).await;
                }
                Err(failure) if failure.is(405) || failure.is(422) => refusal = Some(failure.said),
                Err(failure) => return Err(failure.into()),
            }
        }
    }

    /// The outcome, where the pull request shows it without a merge being asked for.
    async fn evident(&self, pull: &Pull, sha: &str) -> Result<Option<MergeOutcome>> {
        let (number, base) = (pull.number, &pull.base.branch);
        let blocked = |reason| Some(MergeOutcome::Blocked { reason });
        Ok(if pull.is_merged() {
            // The API is dropping the field that names the merge commit, and the base holds it.
            Some(MergeOutcome::Merged {
                commit: self.fetch_branch(base).await?.unwrap_or_else(|| pull.head.sha.clone()),
            })
        } else if !pull.is_open() {
            blocked(format!("Pull request #{number} was closed."))
        } else if self.is_trunk(self.repo().await?, base) {
            blocked(format!("Pull request #{number} goes into {base}, and Orchai never merges into the trunk."))
        } else if pull.head.sha != sha {
            Some(MergeOutcome::HeadMoved)
        } else {
            (pull.mergeable == Some(false)).then_some(MergeOutcome::Conflict)
        })
    }
}
