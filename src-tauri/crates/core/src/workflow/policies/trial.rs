//! The policy for one run of a trial: see that the commit can be graded, fix its ticket as any other, and grade that.

use super::fix;
use crate::model::{Outcome, StepKind, TrialState};
use crate::workflow::{AttemptSnapshot, Budget, Decision};

pub fn decide(snapshot: &AttemptSnapshot, state: &TrialState) -> Decision {
    if state.grade.is_some() || (state.answer_key.is_none() && snapshot.budget() == Budget::Spent) {
        return Decision::Finish(Outcome::Investigated);
    }
    if state.answer_key.is_none() {
        return Decision::Run(StepKind::PrepareTrial);
    }
    match fix::decide(snapshot) {
        // Nobody answers a question in a trial, so the agent is graded on what it has done.
        Decision::Finish(_) | Decision::Ask(_) => Decision::Run(StepKind::Grade),
        other => other,
    }
}
