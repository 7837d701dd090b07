//! Undoes an apply: removes a fix from a branch.

use super::{branch_moves, commit, require_idle, with_owners};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Merge, Move, Repository};
use crate::message::msg;
use crate::model::{Application, ApplicationId, ApplicationState, Project};
use crate::model::{CommitId, name_some};
use crate::store::applications;

pub async fn undo(cx: &Context, id: &ApplicationId) -> Result<Application> {
    let (_, project, _) = cx.store.read(|db| with_owners(db, &applications::get(db, id)?.worktree_id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let lock = repository.lock_branches().await?;
    branch_moves::recover_all(cx, &project, &repository).await?;
    let mut application = cx.store.read(|db| applications::get(db, id))?;
    if application.state != ApplicationState::Applied {
        let message = msg!("already-undone", branch = application.branch);
        return Err(Error::wrong_state(message, msg!("already-undone-hint")));
    }
    repository.check_idle(&application.branch).await?;
    let movement = plan(cx, &project, &repository, &application).await?;
    application.state = ApplicationState::Undoing;
    cx.store.write(|db| {
        require_idle(db, &application.worktree_id)?;
        applications::save(db, &application)?;
        applications::set_undo(db, id, &movement)
    })?;
    branch_moves::execute(cx, &repository, &lock, application).await
}

/// Chooses how to undo. The commit is dropped if nothing can depend on it yet, and is reverted otherwise.
async fn plan(cx: &Context, project: &Project, repository: &Repository, application: &Application) -> Result<Move> {
    let Application { branch, old_commit, new_commit, .. } = application;
    let from = repository.tip(branch).await?;
    let to = match &from {
        None => None,
        Some(tip) if tip == new_commit && !repository.is_published(tip).await? => {
            let checkouts = repository.checkouts().await?;
            let is_checked_out = checkouts.iter().any(|checkout| checkout.branch.as_ref() == Some(branch));
            (is_checked_out || !application.created_branch).then(|| old_commit.clone())
        }
        Some(tip) => Some(revert(cx, project, repository, application, tip).await?),
    };
    Ok(Move { branch: branch.clone(), from, to })
}

async fn revert(
    cx: &Context,
    project: &Project,
    repository: &Repository,
    application: &Application,
    tip: &CommitId,
) -> Result<CommitId> {
    let Application { branch, old_commit, new_commit, .. } = application;
    match repository.cherry_pick_tree(new_commit, old_commit, tip).await? {
        Merge::Nothing => Ok(tip.to_owned()),
        Merge::Clean { tree } => {
            let subject = repository.subject(new_commit).await?;
            let message = format!("Revert \"{subject}\"\n\nThis reverts commit {new_commit}.");
            commit::create(cx, project, repository, &tree, tip, &message).await
        }
        Merge::Conflict { files, .. } => Err(Error::new(
            ErrorCode::Conflict,
            msg!("undo-conflicts", branch, files = name_some(&files)),
            msg!("undo-conflicts-hint", commit = format!("{:.12}", new_commit)),
        )),
    }
}
