//! The Architect's policy: plan, split, wait for the subtasks, integrate. It never writes code itself.

use crate::model::{ArchitectStage, ArchitectState, Delivery, Outcome, Question, StepKind, Ticket, Wait};
use crate::workflow::{AttemptSnapshot, Decision};

/// None once the attempt continues as an ordinary fix.
pub fn decide(snapshot: &AttemptSnapshot, state: &ArchitectState) -> Option<Decision> {
    let subtasks = &snapshot.subtasks;
    Some(match state.stage {
        ArchitectStage::Plan => Decision::Run(StepKind::Plan),
        ArchitectStage::Approve => Decision::Ask(Question::Plan),
        ArchitectStage::WontFix => Decision::Finish(Outcome::NoChange),
        ArchitectStage::Split => Decision::Run(StepKind::Split),
        ArchitectStage::Run if subtasks.iter().all(|(it, _)| it.is_landed_or_skipped()) => {
            Decision::Run(StepKind::Gather)
        }
        ArchitectStage::Run if subtasks.iter().any(|it| can_continue(it, subtasks)) => Decision::Wait(Wait::Subtasks),
        ArchitectStage::Run => Decision::Ask(Question::Subtasks),
        ArchitectStage::Integrate if snapshot.fix().is_none() => Decision::Finish(Outcome::NoChange),
        ArchitectStage::Integrate if snapshot.evidence().is_none() => Decision::Run(StepKind::Check),
        ArchitectStage::Integrate => Decision::Run(StepKind::Integrate),
        ArchitectStage::Finished => return None,
    })
}

/// Whether a subtask is open, and depends on no sibling that has yet to land.
fn can_continue((subtask, delivery): &(Ticket, Delivery), siblings: &[(Ticket, Delivery)]) -> bool {
    let holds_it_up = |sibling: &Ticket| delivery.depends_on.contains(&sibling.id) && !sibling.is_landed_or_skipped();
    subtask.status.is_open() && !siblings.iter().any(|(sibling, _)| holds_it_up(sibling))
}
