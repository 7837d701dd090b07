//! What one attempt's transition means for a related one: its parent, a subtask, or another attempt at the same ticket.

use super::{command, handling};
use crate::model::Comparison;
use crate::model::{ArchitectOptions, AttemptId, AttemptState, Outcome, Question};
use crate::workflow::{Effect, Transition};

#[derive(Debug, Clone)]
pub enum RelativeEvent {
    Requeue,
    /// Cancels the attempt unless it has ended, and its subtasks likewise.
    Cancel,
    /// Skips the subtask unless it has landed, and its own subtasks likewise.
    Skip,
    /// The ticket is no longer wanted on its tracker.
    Dropped,
    /// Queues the attempt again if it was cancelled, and its subtasks likewise.
    Uncancel,
    Replaced {
        by: AttemptId,
    },
    Choose,
    /// The candidate is chosen, and continues for its group. With a comparison, it has won.
    Lead(Option<Box<Comparison>>),
    /// Orchai or the user has chosen among the candidates of its group.
    GroupDecided,
    /// Another attempt was chosen, and has taken over the delivery.
    NoLongerChosen,
    /// A subtask was queued again or skipped, so its parent may be able to continue.
    SubtaskChanged,
    ParentRetried,
    ParentStartedByHand,
    ParentOptionsRaised(ArchitectOptions),
}

pub(super) fn apply(t: &mut Transition, event: RelativeEvent) {
    match event {
        RelativeEvent::Requeue => t.requeue(),
        RelativeEvent::Cancel => {
            if !matches!(t.attempt.state, AttemptState::Done(_) | AttemptState::Failed(_)) {
                t.set_state(AttemptState::Cancelled);
            }
            t.send_to_subtasks(&event);
        }
        RelativeEvent::Skip => {
            if !matches!(t.attempt.state, AttemptState::Done(Outcome::Merged | Outcome::Discarded)) {
                t.set_state(AttemptState::Done(Outcome::Discarded));
            }
            t.send_to_subtasks(&event);
        }
        RelativeEvent::Dropped => t.set_state(AttemptState::Dropped(None)),
        RelativeEvent::Uncancel => {
            if matches!(t.attempt.state, AttemptState::Cancelled | AttemptState::Dropped(_)) {
                t.requeue();
            }
            t.send_to_subtasks(&event);
        }
        RelativeEvent::Replaced { by } if t.attempt.replaced_by.is_none() && !t.before.is_chosen() => {
            t.mark_replaced(&by)
        }
        RelativeEvent::Replaced { .. } => {}
        RelativeEvent::Choose => command::choose(t),
        RelativeEvent::Lead(comparison) => {
            t.attempt.facts.comparison = comparison.map(|comparison| *comparison);
            command::take_choice(t);
            if !t.attempt.state.is_open() {
                t.set_state(AttemptState::Waiting);
            }
        }
        RelativeEvent::GroupDecided => t.attempt.facts.group.iter_mut().for_each(|group| group.is_decided = true),
        RelativeEvent::NoLongerChosen => drop(t.take_delivery()),
        RelativeEvent::SubtaskChanged => {
            if t.attempt.state == AttemptState::NeedsInput(Question::Subtasks) {
                t.set_state(AttemptState::Waiting);
            }
            t.wake_parent();
        }
        RelativeEvent::ParentRetried => command::resume(t),
        RelativeEvent::ParentStartedByHand => {
            t.effects.push(Effect::MarkByHand);
            t.send_to_subtasks(&event);
        }
        RelativeEvent::ParentOptionsRaised(options) => handling::raise_options(t, &options),
    }
}
