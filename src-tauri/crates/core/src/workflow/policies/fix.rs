//! The policy for one fix: analyse, develop, check, repair and review.

use super::candidates;
use crate::model::{Doubt, Evidence, EvidenceLevel, FixStage, Outcome, Question, ReviewAuthor, StepKind};
use crate::workflow::{AttemptSnapshot, Decision};

/// How often the reviewer agent may send a fix back before the user gets it as it is.
const REVIEWER_ROUNDS: usize = 2;
/// A subtask gets one more round, since no person reviews it afterwards.
const SUBTASK_ROUNDS: usize = 3;

pub fn decide(snapshot: &AttemptSnapshot) -> Decision {
    let in_worktree = |kind| Decision::Run(if snapshot.is_set_up() { kind } else { StepKind::SetUp });
    let agent_resolves = snapshot.attempt.open_conflict().is_some_and(|conflict| conflict.by_agent);
    match snapshot.attempt.policy.fix_stage() {
        FixStage::Analyze => Decision::Run(StepKind::Analyze),
        FixStage::NoChange => Decision::Finish(Outcome::NoChange),
        FixStage::NeedsInfo => Decision::Ask(Question::NeedInfo),
        FixStage::TooBig => Decision::Ask(Question::TooBig),
        FixStage::NoVerdict => Decision::Ask(Question::NoVerdict),
        FixStage::PrepareConflict | FixStage::Backport => Decision::Run(StepKind::SetUp),
        FixStage::ResolveConflict if agent_resolves => in_worktree(StepKind::Resolve),
        FixStage::ResolveConflict => Decision::Ask(Question::Conflict),
        FixStage::Develop if !snapshot.is_set_up() => Decision::Run(StepKind::SetUp),
        FixStage::Develop => candidates::before_development(snapshot).unwrap_or(Decision::Run(StepKind::Develop)),
        FixStage::Blocked | FixStage::Developed | FixStage::EditedByHand if wants_another_round(snapshot) => {
            in_worktree(StepKind::Develop)
        }
        FixStage::Blocked if snapshot.fix().is_none() => Decision::Ask(Question::Blocked),
        FixStage::Blocked | FixStage::Developed | FixStage::EditedByHand => check_and_review(snapshot),
    }
}

fn check_and_review(snapshot: &AttemptSnapshot) -> Decision {
    if snapshot.fix().is_none() {
        return Decision::Finish(Outcome::NoChange);
    }
    let Some(evidence) = snapshot.evidence() else { return Decision::Run(StepKind::Check) };
    if let Some(failure) = failure_to_repair(snapshot)
        && agents_may_rework(snapshot)
        && snapshot.may_repair()
    {
        return Decision::Repair(Box::new(failure.clone()));
    }
    if let Some(decision) = candidates::after_checks(snapshot) {
        return decision;
    }
    if snapshot.parent.is_none()
        && snapshot.project.settings.reviewer.is_some()
        && !is_gathered(snapshot)
        && snapshot.last_review(ReviewAuthor::Agent).is_none()
    {
        return Decision::Run(StepKind::Review);
    }
    // The marks on the parts are for a person, and no person reviews a subtask.
    let has_untested_parts = !evidence.parts.is_empty() && evidence.parts_budget_secs.is_none();
    if has_untested_parts && snapshot.parent.is_none() && snapshot.project.settings.parts_budget_secs > 0 {
        return Decision::Run(StepKind::TestParts);
    }
    Decision::Finish(Outcome::FixReady)
}

/// The evidence, if it shows a failure that the fix caused.
pub fn failure_to_repair(snapshot: &AttemptSnapshot) -> Option<&Evidence> {
    let evidence = snapshot.evidence().filter(|evidence| evidence.level == EvidenceLevel::ChecksFail)?;
    (!matches!(evidence.doubt, Some(Doubt::BaseFails | Doubt::Flaky))).then_some(evidence)
}

/// Whether agents may change the fix without a person asking. They leave alone a person's edits, and the whole work of
/// an Architect, which its integrator has judged.
pub fn agents_may_rework(snapshot: &AttemptSnapshot) -> bool {
    snapshot.attempt.policy.fix_stage() != FixStage::EditedByHand
        && (snapshot.parent.is_some() || !is_gathered(snapshot))
}

/// Whether the fix is the work of an Architect's subtasks, unchanged since.
fn is_gathered(snapshot: &AttemptSnapshot) -> bool {
    snapshot.attempt.policy.as_architect().is_some_and(|state| snapshot.counts_as_fix(state.gathered.as_ref()))
}

fn wants_another_round(snapshot: &AttemptSnapshot) -> bool {
    let rounds = if snapshot.parent.is_some() { SUBTASK_ROUNDS } else { REVIEWER_ROUNDS };
    let reviewer_may_ask = agents_may_rework(snapshot) && snapshot.rounds_asked(ReviewAuthor::Agent) <= rounds;
    snapshot.pending_requests().any(|review| review.author != ReviewAuthor::Agent || reviewer_may_ask)
}
