//! Finds the two commits between which a change lies. It never fetches, since that would move the user's refs.

use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::message::{Message, msg};
use crate::model::{CommitId, Project, ProveRequest};
use crate::worktrees::base_refs;

pub struct Revisions {
    /// Where the change left its base. What the base has gained since is no part of the change.
    pub base: CommitId,
    /// The commit to prove, or the one that the uncommitted work is on top of.
    pub head: CommitId,
    /// The base is in the history of the project's base branch. Any other commit may be an agent's work.
    pub base_is_trusted: bool,
}

impl Revisions {
    pub async fn find(checkout: &Repository, project: &Project, request: &ProveRequest) -> Result<Self> {
        let head = match &request.commit {
            Some(typed) => named(checkout, project, typed).await?,
            None => {
                let [head] = checkout.resolve(["HEAD^{commit}"]).await?;
                head.ok_or_else(|| {
                    Error::new(ErrorCode::UnusableRepository, msg!("repository-empty"), msg!("repository-empty-hint"))
                })?
            }
        };
        let refs = base_refs(project);
        let tips = Vec::from_iter(checkout.resolve(refs.each_ref().map(String::as_str)).await?.into_iter().flatten());
        let base = match &request.base {
            Some(typed) => fork_point(checkout, &head, &[named(checkout, project, typed).await?], typed).await?,
            None if tips.is_empty() => {
                return Err(missing(checkout, msg!("prove-no-base", branch = project.base_branch.as_str())));
            }
            None => match fork_point(checkout, &head, &tips, &project.base_branch).await? {
                // Without `commit`, an untouched checkout must not pass on the strength of someone's last fix.
                fork if fork == head && request.commit.is_some() => {
                    let parent = checkout.parents(&head).await?.into_iter().next();
                    parent.ok_or_else(|| missing(checkout, msg!("prove-no-parent", commit = format!("{head:.12}"))))?
                }
                fork => fork,
            },
        };
        let base_is_trusted = !tips.is_empty() && checkout.merge_base(&base, &tips).await?.as_ref() == Some(&base);
        Ok(Self { base, head, base_is_trusted })
    }
}

/// The checkout of a CI job has `origin/main` and no `main`, so a name is also looked for on the remote.
async fn named(checkout: &Repository, project: &Project, typed: &str) -> Result<CommitId> {
    match checkout.commit_named(typed).await {
        Err(error) if error.code == ErrorCode::NotFound => {
            let on_remote = format!("refs/remotes/{}/{}^{{commit}}", project.settings.remote, typed.trim());
            let [commit] = checkout.resolve([&on_remote]).await?;
            commit
                .ok_or_else(|| if checkout.is_shallow() { error.with_hint(msg!("prove-shallow-hint")) } else { error })
        }
        found => found,
    }
}

/// The latest commit that `head` shares with any of `tips`.
async fn fork_point(checkout: &Repository, head: &CommitId, tips: &[CommitId], name: &str) -> Result<CommitId> {
    if let Some(shared) = checkout.merge_base(head, tips).await? {
        return Ok(shared);
    }
    // A shallow clone may have a commit and its parent, fetched one by one, and not know that they are related.
    let parent = checkout.recorded_parents(head).await?.into_iter().find(|parent| tips.contains(parent));
    parent.ok_or_else(|| missing(checkout, msg!("prove-unrelated-base", base = name.trim())))
}

fn missing(checkout: &Repository, message: Message) -> Error {
    let hint = if checkout.is_shallow() { msg!("prove-shallow-hint") } else { msg!("prove-base-hint") };
    Error::new(ErrorCode::NotFound, message, hint)
}
