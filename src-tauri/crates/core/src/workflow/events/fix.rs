//! What becomes of an attempt's fix and worktree outside any step.

use super::{RelativeEvent, command};
use crate::error::Result;
use crate::model::{Action, Attempt, AttemptPurpose, AttemptState, LeftOut, Outcome, Question};
use crate::workflow::{Transition, actions, ports};

#[derive(Debug, Clone)]
pub enum FixEvent {
    /// The attempt's fix is now on one of the user's branches.
    Applied,
    /// The ticket's last application was undone.
    AllUndone,
    /// The base branch has the fix, although Orchai did not apply it.
    FoundInBase,
    /// The user gives the ticket up. `is_applied` says that one of its fixes is on a branch.
    Discarded { is_applied: bool },
    /// The user removes the attempt's worktree. If the ticket was waiting on it, another candidate that is ready is
    /// chosen, and with none the ticket is given up.
    WorktreeRemoved { is_applied: bool },
    /// The worktree's folder has lost what the setup command put in it.
    SetupLost,
    /// The agent wrote these, and they are not in the fix.
    FilesLeftOut(Vec<LeftOut>),
    /// The project is being deleted, so nothing of it may start.
    ProjectDeleted,
}

pub(super) fn apply(t: &mut Transition, event: FixEvent) -> Result<()> {
    match event {
        FixEvent::Applied => record_application(t),
        FixEvent::AllUndone => {
            if t.attempt.state == AttemptState::Done(Outcome::Applied) {
                t.set_state(AttemptState::Done(Outcome::FixReady));
            }
            if t.before.is_chosen() {
                t.send_to_others(|other| other.state == AttemptState::Done(Outcome::Applied), FixEvent::AllUndone);
            }
        }
        FixEvent::FoundInBase => {
            t.tracking.in_base = true;
            t.set_state(AttemptState::Done(Outcome::Merged));
        }
        FixEvent::Discarded { is_applied } => {
            actions::require(Action::Discard, t.before)?;
            close(t, is_applied);
        }
        FixEvent::WorktreeRemoved { is_applied } => {
            actions::require(Action::RemoveWorktree, t.before)?;
            if matches!(
                t.attempt.state,
                AttemptState::Done(Outcome::FixReady) | AttemptState::NeedsInput(Question::Conflict)
            ) {
                close(t, is_applied && t.before.is_chosen());
                choose_competitor(t);
            }
        }
        FixEvent::SetupLost => t.attempt.facts.is_set_up = false,
        FixEvent::FilesLeftOut(left_out) => t.attempt.facts.left_out = left_out,
        FixEvent::ProjectDeleted if t.attempt.state.status().is_queued() => t.set_state(AttemptState::Cancelled),
        FixEvent::ProjectDeleted if t.attempt.state.is_running() => return actions::require_idle(t.before),
        FixEvent::ProjectDeleted => {}
    }
    Ok(())
}

/// Applying a candidate that competes with the chosen one chooses it. Applying an earlier attempt, or the source of the
/// chosen port, leaves the choice as it is, and the ticket counts as applied anyway.
fn record_application(t: &mut Transition) {
    let before = t.before;
    if t.attempt.state.is_open() {
        return;
    }
    t.set_state(AttemptState::Done(Outcome::Applied));
    if before.is_chosen() {
        return;
    }
    let candidate = ports::candidate_of(before, &before.attempt);
    let competes =
        candidate.replaced_by.is_none() && candidate.id != ports::candidate_of(before, before.chosen_attempt()).id;
    if competes && actions::require(Action::Choose, before).is_ok() {
        command::choose(t);
    } else {
        t.send(&before.ticket.chosen_attempt_id, FixEvent::Applied);
    }
}

/// When the chosen attempt is discarded, chooses a competing candidate whose fix is ready.
fn choose_competitor(t: &mut Transition) {
    let before = t.before;
    let competes = |other: &&Attempt| {
        other.purpose == AttemptPurpose::Candidate
            && other.replaced_by.is_none()
            && other.state == AttemptState::Done(Outcome::FixReady)
            && other.id != ports::candidate_of(before, &before.attempt).id
    };
    if before.is_chosen()
        && t.attempt.state == AttemptState::Done(Outcome::Discarded)
        && let Some(competitor) = before.other_attempts.iter().find(competes)
    {
        t.send(&competitor.id, RelativeEvent::Choose);
    }
}

/// A ticket whose fix is on some branch stays applied or merged.
fn close(t: &mut Transition, is_applied: bool) {
    if t.attempt.state != AttemptState::Done(Outcome::Merged) {
        t.set_state(AttemptState::Done(if is_applied { Outcome::Applied } else { Outcome::Discarded }));
        t.wake_parent();
    }
}
