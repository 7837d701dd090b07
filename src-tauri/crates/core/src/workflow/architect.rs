//! The Architect's policy: plan, split, wait for the subtasks, integrate. It never writes code itself.

use super::rows::{Decision, Rows};
use crate::model::{Outcome, Question, Route, Stage, StepKind, Ticket, Wait};

/// Whether a subtask is out of the way of those that depend on it: it landed, or the user skipped it.
pub fn is_settled(subtask: &Ticket) -> bool {
    matches!(subtask.outcome, Some(Outcome::Merged | Outcome::Discarded))
}

/// What keeps a subtask from starting.
pub(super) fn before_start(rows: &Rows) -> Option<Decision> {
    let parent = rows.parent?;
    if parent.abandoned {
        return Some(Decision::Finish(Outcome::Discarded));
    }
    (parent.architecture.stage == Stage::Split || parent.awaited.is_some())
        .then_some(Decision::Wait(Wait::Dependencies))
}

/// None once the attempt goes on as an ordinary fix.
pub(super) fn next(rows: &Rows) -> Option<Decision> {
    Some(match rows.attempt.progress.architecture.as_ref()?.stage {
        Stage::Plan => Decision::Run(StepKind::Plan),
        Stage::Approve => Decision::Ask(Question::Plan),
        Stage::WontFix => Decision::Finish(Outcome::NoChange),
        Stage::Split => Decision::Run(StepKind::Split),
        Stage::Run if rows.subtasks.iter().all(|(subtask, _)| is_settled(subtask)) => Decision::Run(StepKind::Gather),
        Stage::Run if rows.subtasks.iter().any(|subtask| can_go_on(subtask, rows.subtasks)) => {
            Decision::Wait(Wait::Subtasks)
        }
        Stage::Run => Decision::Ask(Question::Subtasks),
        Stage::Integrate if rows.fix.is_none() => Decision::Finish(Outcome::NoChange),
        Stage::Integrate if rows.evidence().is_none() => Decision::Run(StepKind::Check),
        Stage::Integrate => Decision::Run(StepKind::Integrate),
        Stage::Finished => return None,
    })
}

/// A subtask that has stopped holds up only those that depend on it. One that waits for an open sibling needs no
/// looking into: if that sibling can go on, it is found in its own right.
fn can_go_on((subtask, route): &(Ticket, Route), all: &[(Ticket, Route)]) -> bool {
    subtask.status.is_open() && all.iter().all(|(other, _)| is_settled(other) || !route.depends_on.contains(&other.id))
}
