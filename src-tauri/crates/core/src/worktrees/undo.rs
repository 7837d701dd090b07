//! Undoes an apply: removes a fix from a branch.

use super::{branch_moves, commit, require_idle, with_owners};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Merge, Move, Repository};
use crate::message::msg;
use crate::model::{Application, ApplicationId, ApplicationState, Project};
use crate::model::{BranchName, CommitId, UndoMethod, name_some};
use crate::store::applications;

/// Undoes an application. With `whole_batch`, those that were made together with it are undone too, all or none.
pub async fn undo(cx: &Context, id: &ApplicationId, whole_batch: bool) -> Result<Vec<Application>> {
    let (project, repository) = open(cx, id).await?;
    let lock = repository.lock_branches().await?;
    branch_moves::recover_all(cx, &project, &repository).await?;
    let (branch, mut together) = to_undo(cx, id, whole_batch)?;
    repository.check_idle(&branch).await?;
    let from = repository.tip(&branch).await?;
    let mut to = from.clone();
    for application in together.iter().rev() {
        let Some(tip) = to else { break };
        to = match method(&repository, application, &tip).await? {
            UndoMethod::Remove => {
                let checkouts = repository.checkouts().await?;
                let is_checked_out = checkouts.iter().any(|checkout| checkout.branch.as_ref() == Some(&branch));
                (is_checked_out || !application.created_branch).then(|| application.old_commit.clone())
            }
            UndoMethod::RevertAfterCommits | UndoMethod::RevertAfterPush => {
                Some(revert(cx, &project, &repository, application, &tip).await?)
            }
        };
    }
    let movement = Move { branch, from, to };
    together.iter_mut().for_each(|application| application.state = ApplicationState::Undoing);
    cx.store.write(|db| {
        together.iter().try_for_each(|application| {
            require_idle(db, &application.worktree_id)?;
            applications::save(db, application)?;
            applications::set_undo(db, &application.id, &movement)
        })
    })?;
    branch_moves::execute(cx, &repository, &lock, together).await
}

/// Says how [`undo`] would change the branch, and changes nothing.
pub async fn preview_undo(cx: &Context, id: &ApplicationId, whole_batch: bool) -> Result<UndoMethod> {
    let ((_, repository), (branch, together)) = (open(cx, id).await?, to_undo(cx, id, whole_batch)?);
    let Some(mut tip) = repository.tip(&branch).await? else { return Ok(UndoMethod::Remove) };
    for application in together.into_iter().rev() {
        match method(&repository, &application, &tip).await? {
            UndoMethod::Remove => tip = application.old_commit,
            revert @ (UndoMethod::RevertAfterCommits | UndoMethod::RevertAfterPush) => return Ok(revert),
        }
    }
    Ok(UndoMethod::Remove)
}

async fn open(cx: &Context, id: &ApplicationId) -> Result<(Project, Repository)> {
    let (_, project, _) = cx.store.read(|db| with_owners(db, &applications::get(db, id)?.worktree_id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    Ok((project, repository))
}

/// The branch, and the applications to undo on it in the order in which they were made.
fn to_undo(cx: &Context, id: &ApplicationId, whole_batch: bool) -> Result<(BranchName, Vec<Application>)> {
    let application = cx.store.read(|db| applications::get(db, id))?;
    let branch = application.branch.clone();
    let together = match application.batch_id.as_ref().filter(|_| whole_batch) {
        Some(batch) => cx.store.read(|db| applications::of_batch(db, batch))?,
        None => Vec::from_iter(Some(application).filter(|it| it.state == ApplicationState::Applied)),
    };
    if together.is_empty() {
        return Err(Error::wrong_state(msg!("already-undone", branch), msg!("already-undone-hint")));
    }
    Ok((branch, together))
}

/// The commit is removed if nothing can depend on it yet, and is reverted otherwise.
async fn method(repository: &Repository, application: &Application, tip: &CommitId) -> Result<UndoMethod> {
    Ok(if *tip != application.new_commit {
        UndoMethod::RevertAfterCommits
    } else if repository.is_published(tip).await? {
        UndoMethod::RevertAfterPush
    } else {
        UndoMethod::Remove
    })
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
