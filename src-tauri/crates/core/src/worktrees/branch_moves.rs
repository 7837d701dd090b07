//! Moves a branch for an apply or an undo, and keeps the `applications` table in agreement with the branch, even after
//! a crash. Callers must have the repository's branch lock.

use super::with_owners;
use crate::context::Context;
use crate::error::{ErrorCode, Result};
use crate::git::{Move, MoveOutcome, Repository};
use crate::lock::Lock;
use crate::message::{Message, msg};
use crate::model::{Application, ApplicationState, Project, Timestamp, WorktreeStatus};
use crate::store::{Db, applications, worktrees};
use crate::workflow::FixEvent;
use crate::{notifier, transitions};

/// Moves the branch of an application that was just recorded as being applied or undone.
pub async fn execute(
    cx: &Context,
    repository: &Repository,
    lock: &Lock,
    application: Application,
) -> Result<Application> {
    let movement = cx.store.read(|db| movement(db, &application))?;
    let moved = if movement.from == movement.to { Ok(None) } else { repository.move_branch(&movement, lock).await };
    match moved {
        Ok(warning) => Ok(match cx.store.write(|db| conclude(db, application.clone())) {
            Ok(concluded) => Application { warning, ..concluded },
            // The branch has moved, so this is not a failure. The next process that gets the lock completes the record.
            Err(error) => {
                let unrecorded = msg!("change-not-recorded", error = error.message);
                Application { warning: Some(unrecorded), ..finished(application) }
            }
        }),
        // Git commands that the helper started may still be running. The next process that gets the lock checks the
        // result.
        Err(error) if error.code == ErrorCode::Interrupted => Err(error),
        Err(error) => cx.store.write(|db| abandon(db, application)).and(Err(error)),
    }
}

/// Finishes or rolls back the branch moves that a crash interrupted.
pub async fn recover_all(cx: &Context, project: &Project, repository: &Repository) -> Result<()> {
    for application in cx.store.read(|db| applications::in_progress(db, &project.id))? {
        let recovered = repository.recover_move(&cx.store.read(|db| movement(db, &application))?).await?;
        cx.store.write(|db| match recovered {
            MoveOutcome::Moved => conclude(db, application).map(drop),
            MoveOutcome::NotMoved { note } => {
                let title = msg!("branch-change-interrupted", branch = application.branch);
                let message = Message::sentences(note.into_iter().chain([msg!("branch-not-moved")]));
                notifier::problem(db, &project.id, &title, &message)?;
                abandon(db, application)
            }
        })?;
    }
    Ok(())
}

fn movement(db: &Db, application: &Application) -> Result<Move> {
    if application.state == ApplicationState::Undoing {
        return applications::undo(db, &application.id);
    }
    Ok(Move {
        branch: application.branch.clone(),
        from: (!application.created_branch).then(|| application.old_commit.clone()),
        to: Some(application.new_commit.clone()),
    })
}

fn abandon(db: &Db, application: Application) -> Result<()> {
    if application.state == ApplicationState::Undoing {
        applications::save(db, &Application { state: ApplicationState::Applied, ..application })
    } else {
        applications::delete(db, &application)
    }
}

fn finished(application: Application) -> Application {
    let is_undo = application.state == ApplicationState::Undoing;
    let state = if is_undo { ApplicationState::Undone } else { ApplicationState::Applied };
    Application { state, undone_at: is_undo.then(Timestamp::now), ..application }
}

/// Records that the branch has moved, and updates the worktree and the ticket to match.
fn conclude(db: &Db, application: Application) -> Result<Application> {
    let application = finished(application);
    let is_undo = application.state == ApplicationState::Undone;
    applications::save(db, &application)?;

    let (worktree, _, ticket) = with_owners(db, &application.worktree_id)?;
    let mut applied = applications::of_ticket(db, &ticket.id)?;
    applied.retain(|other| other.state == ApplicationState::Applied);
    let latest = applied.iter().rfind(|it| it.worktree_id == worktree.id && it.fix_commit == worktree.tip());
    worktrees::update(db, &worktree.id, |row| {
        (row.merged_at, row.merged_into) = latest.map(|it| (it.applied_at, it.branch.clone())).unzip();
        if row.status != WorktreeStatus::Deleted {
            row.status = if latest.is_some() { WorktreeStatus::Merged } else { WorktreeStatus::Active };
        }
    })?;
    if !is_undo {
        transitions::apply(db, &transitions::of_worktree(db, &worktree.id)?, FixEvent::Applied)?;
    } else if applied.is_empty() {
        transitions::send(db, &ticket.chosen_attempt_id, FixEvent::AllUndone)?;
    }
    Ok(application)
}
