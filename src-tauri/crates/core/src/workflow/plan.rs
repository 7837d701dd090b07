//! Whether a plan is valid.

use super::AttemptSnapshot;
use crate::message::{Message, msg};
use crate::model::{ArchitectOptions, ArchitectState, Integration, Plan, PlanKind, PlannedSubtask, ReviewAuthor};

/// How often the integrator may add subtasks.
pub const CORRECTION_ROUNDS: u32 = 2;
/// How many subtasks the integrator may add at a time.
const MOST_CORRECTIONS: usize = 10;

/// What is wrong with the planner's plan, as a sentence.
pub fn planner_fault(options: &ArchitectOptions, plan: &Plan) -> Option<Message> {
    let count = plan.subtasks.len();
    let wrong_count = match options.planner_chooses_count {
        true => (count > options.split_by as usize).then(|| msg!("plan-too-large", count, limit = options.split_by)),
        false => (count > 1 && count != options.split_by as usize)
            .then(|| msg!("plan-wrong-size", count, expected = options.split_by)),
    };
    wrong_count.or_else(|| plan_fault(&plan.subtasks)).filter(|_| plan.kind != PlanKind::WontFix)
}

/// Whether the integrator asks for corrections, and has a round left for them.
pub fn adds_corrections(state: &ArchitectState, integration: &Integration) -> bool {
    !integration.subtasks.is_empty() && state.corrections < CORRECTION_ROUNDS
}

/// What is wrong with the corrections that the integrator asks for, as a sentence.
pub fn corrections_fault(subtasks: &[PlannedSubtask]) -> Option<Message> {
    let too_many =
        (subtasks.len() > MOST_CORRECTIONS).then(|| msg!("plan-too-many-corrections", limit = MOST_CORRECTIONS));
    too_many.or_else(|| plan_fault(subtasks))
}

/// Whether a faulty plan may go back to its agent. That happens once.
pub fn may_send_back(snapshot: &AttemptSnapshot) -> bool {
    !snapshot.pending_requests().any(|review| review.author == ReviewAuthor::Checks)
}

/// What is wrong with the subtasks, as a sentence.
pub fn plan_fault(subtasks: &[PlannedSubtask]) -> Option<Message> {
    for (index, subtask) in subtasks.iter().enumerate() {
        if subtask.title.trim().is_empty() {
            return Some(msg!("plan-subtask-no-title", index));
        }
        if let Some(missing) = subtask.depends_on.iter().find(|other| **other as usize >= subtasks.len()) {
            return Some(msg!("plan-bad-dependency", title = subtask.title, missing, last = subtasks.len() - 1));
        }
    }
    let order = in_order(subtasks);
    let stuck: Vec<_> = (0..subtasks.len())
        .filter(|index| !order.contains(index))
        .map(|index| format!("\"{}\"", subtasks[index].title))
        .collect();
    (!stuck.is_empty()).then(|| msg!("plan-cycle", titles = stuck))
}

/// The subtasks' indexes, each after those that it depends on. Those behind a cycle are left out.
fn in_order(subtasks: &[PlannedSubtask]) -> Vec<usize> {
    let mut order = Vec::new();
    while let Some(next) = (0..subtasks.len()).find(|index| {
        !order.contains(index) && subtasks[*index].depends_on.iter().all(|other| order.contains(&(*other as usize)))
    }) {
        order.push(next);
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(dependencies: &[&[u32]]) -> Vec<PlannedSubtask> {
        let subtask = |(index, on): (usize, &&[u32])| PlannedSubtask {
            title: format!("t{index}"),
            body: String::new(),
            depends_on: on.to_vec(),
        };
        dependencies.iter().enumerate().map(subtask).collect()
    }

    #[test]
    fn a_subtask_may_depend_on_a_later_one() {
        let subtasks = plan(&[&[2], &[], &[1]]);
        assert_eq!((plan_fault(&subtasks), in_order(&subtasks)), (None, vec![1, 2, 0]));
    }

    #[test]
    fn cycles_and_unknown_subtasks_are_named() {
        assert!(plan_fault(&plan(&[&[1], &[0], &[]])).unwrap().english().ends_with("\"t0\", \"t1\"."));
        assert!(plan_fault(&plan(&[&[0]])).unwrap().english().contains("cycle"));
        assert!(plan_fault(&plan(&[&[], &[2]])).unwrap().english().contains("subtask 2"));
    }
}
