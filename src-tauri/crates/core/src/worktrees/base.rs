//! Finds the commit that new work starts from.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::flat_name;
use crate::git::{Repository, head_ref};
use crate::message::{Message, msg};
use crate::model::{Base, Project};

/// The three refs of the base branch: the local branch, the user's remote-tracking branch, and the one that Orchai
/// fetches into.
pub fn base_refs(project: &Project) -> [String; 3] {
    let (remote, branch) = (&project.settings.remote, &project.base_branch);
    [head_ref(branch), format!("refs/remotes/{remote}/{branch}"), fetched_refs(project) + &flat_name(branch)]
}

/// The prefix of the refs that Orchai fetches remote branches into. There can be several, because a ticket may start
/// from a branch other than the project's base.
pub(super) fn fetched_refs(project: &Project) -> String {
    format!("refs/orchai/base/{}/", project.id)
}

/// Fetches the base branch and returns its latest commit. The local branch is used instead if it is ahead of the remote
/// one, or if the remote can't be reached.
pub async fn fresh_base(cx: &Context, project: &Project) -> Result<Base> {
    let repository = Repository::of(&cx.host, project).await?;
    let (remote, branch) = (&project.settings.remote, &project.base_branch);
    let [local_ref, tracking_ref, own_ref] = base_refs(project);
    let known = [local_ref.as_str(), &tracking_ref];
    let ([local, tracking], has_remote) = tokio::try_join!(repository.resolve(known), repository.has_remote(remote))?;
    let missing = |why: Option<Message>| {
        let message = msg!("base-branch-missing", branch, project = project.name);
        let message = Message::sentences([message].into_iter().chain(why));
        Error::new(ErrorCode::UnusableRepository, message, msg!("base-branch-missing-hint"))
    };
    if !has_remote {
        return Ok(Base { commit: local.or(tracking).ok_or_else(|| missing(None))?, note: None });
    }
    let fetched = match repository.fetch_ref(remote, &local_ref, &own_ref).await {
        Ok(fetched) => fetched,
        Err(error) if matches!(error.code, ErrorCode::Unreachable | ErrorCode::Timeout) => {
            let why = error.message;
            let commit = local.or(tracking).ok_or_else(|| missing(Some(why.clone())))?;
            let note = msg!("base-fetch-failed", remote, branch, why);
            return Ok(Base { commit, note: Some(note) });
        }
        Err(error) => return Err(error),
    };
    let Some(local) = local.filter(|local| *local != fetched) else { return Ok(Base { commit: fetched, note: None }) };
    let shared = repository.merge_base(&local, std::slice::from_ref(&fetched)).await?;
    if shared.as_ref() == Some(&local) {
        return Ok(Base { commit: fetched, note: None });
    }
    // After a force push, the local branch also seems to be ahead, because it still has the commits that were dropped.
    let was_rewritten = match &tracking {
        Some(tracking) => !repository.is_ancestor(tracking, &fetched).await?,
        None => false,
    };
    Ok(if shared.as_ref() == Some(&fetched) && !was_rewritten {
        let note = msg!("base-local-ahead", branch, remote);
        Base { commit: local, note: Some(note) }
    } else {
        let note = msg!("base-lacks-local-commits", remote, branch);
        Base { commit: fetched, note: Some(note) }
    })
}
