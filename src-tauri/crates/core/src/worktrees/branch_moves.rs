//! Moves a branch for an apply or an undo, and keeps the `applications` table in agreement with the branch, even after
//! a crash. Callers must have the repository's branch lock.

use super::with_owners;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Move, MoveOutcome, Repository};
use crate::lock::Lock;
use crate::message::{Message, msg};
use crate::model::{Application, ApplicationState, Project, Timestamp, WorktreeStatus};
use crate::store::{Db, applications, worktrees};
use crate::workflow::FixEvent;
use crate::{notifier, transitions};

/// Moves the branch for applications that were just recorded as being applied or undone. They are all on one branch, in
/// the order in which they were made, and the branch moves once for them all. A warning goes on the last one.
pub async fn execute(
    cx: &Context,
    repository: &Repository,
    lock: &Lock,
    together: Vec<Application>,
) -> Result<Vec<Application>> {
    let movement = cx.store.read(|db| movement(db, &together))?;
    let moved = if movement.from == movement.to { Ok(None) } else { repository.move_branch(&movement, lock).await };
    let warning = match moved {
        Ok(warning) => warning,
        // Git commands that the helper started may still be running. The next process that gets the lock checks the
        // result.
        Err(error) if error.code == ErrorCode::Interrupted => return Err(error),
        Err(error) => {
            return cx.store.write(|db| together.into_iter().try_for_each(|it| abandon(db, it))).and(Err(error));
        }
    };
    let mut together: Vec<_> = together.into_iter().map(finished).collect();
    // The branch has moved, so this is not a failure. The next process that gets the lock completes the record.
    let unrecorded = cx.store.write(|db| together.iter().try_for_each(|it| conclude(db, it))).err();
    if let Some(last) = together.last_mut() {
        last.warning = unrecorded.map(|error| msg!("change-not-recorded", error = error.message)).or(warning);
    }
    Ok(together)
}

/// Finishes or rolls back the branch moves that a crash interrupted.
pub async fn recover_all(cx: &Context, project: &Project, repository: &Repository) -> Result<()> {
    let in_progress = cx.store.read(|db| applications::in_progress(db, &project.id))?;
    for together in in_progress.chunk_by(|one, next| one.batch_id.is_some() && one.batch_id == next.batch_id) {
        let movement = cx.store.read(|db| movement(db, together))?;
        let recovered = repository.recover_move(&movement).await?;
        cx.store.write(|db| match recovered {
            MoveOutcome::Moved => together.iter().try_for_each(|it| conclude(db, &finished(it.clone()))),
            MoveOutcome::NotMoved { note } => {
                let title = msg!("branch-change-interrupted", branch = movement.branch);
                let message = Message::sentences(note.into_iter().chain([msg!("branch-not-moved")]));
                notifier::problem(db, &project.id, &title, &message)?;
                together.iter().try_for_each(|it| abandon(db, it.clone()))
            }
        })?;
    }
    Ok(())
}

fn movement(db: &Db, together: &[Application]) -> Result<Move> {
    let (first, last) = together.first().zip(together.last()).ok_or_else(|| Error::internal("nothing to move for"))?;
    if first.state == ApplicationState::Undoing {
        return applications::undo(db, &first.id);
    }
    Ok(Move {
        branch: first.branch.clone(),
        from: (!first.created_branch).then(|| first.old_commit.clone()),
        to: Some(last.new_commit.clone()),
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
fn conclude(db: &Db, application: &Application) -> Result<()> {
    let is_undo = application.state == ApplicationState::Undone;
    applications::save(db, application)?;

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
    Ok(())
}
