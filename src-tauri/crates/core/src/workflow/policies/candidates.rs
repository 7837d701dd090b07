//! Best of several, and the challenger. Both extend the fix policy.
//!
//! The first attempt makes the analysis, then adds the other candidates. Each gets its own fix checked. The chosen
//! attempt then waits for the others, runs their tests on each other's fixes, and chooses the winner. Only the winner
//! is reviewed and delivered.

use crate::model::{AttemptPurpose, EvidenceLevel, Outcome, Policy, StepKind, Wait};
use crate::workflow::{AttemptSnapshot, Decision, comparison};

/// What comes between the set-up and the first round of development.
///
/// The challenger runs here, before any fix exists, so it can't see one even without a sandbox.
pub(super) fn before_development(snapshot: &AttemptSnapshot) -> Option<Decision> {
    let (attempt, settings) = (&snapshot.attempt, &snapshot.project.settings);
    let is_plain_fix = matches!(attempt.policy, Policy::Fix(_))
        && attempt.purpose == AttemptPurpose::Candidate
        && snapshot.parent.is_none();
    if !is_plain_fix || attempt.facts.group.is_some() {
        return None;
    }
    if settings.challenger.is_some() && settings.commands.check.is_some() && attempt.facts.challenge.is_none() {
        return Some(Decision::Run(StepKind::Challenge));
    }
    (snapshot.is_chosen() && snapshot.candidate_settings().count > 1).then_some(Decision::AddCandidates)
}

/// What comes between the checks and the review. None lets the attempt continue.
pub(super) fn after_checks(snapshot: &AttemptSnapshot) -> Option<Decision> {
    if !comparison::missing_test_runs(snapshot).is_empty() {
        return Some(Decision::Run(StepKind::CrossCheck));
    }
    let group = snapshot.attempt.facts.group.as_ref()?;
    if !snapshot.is_chosen() {
        return Some(Decision::Finish(Outcome::FixReady));
    }
    if group.is_decided {
        None
    } else if snapshot.rivals().any(|rival| rival.state.is_open()) {
        Some(Decision::Wait(Wait::Candidates))
    } else if wants_another(snapshot) {
        Some(Decision::AddCandidates)
    } else {
        Some(Decision::Choose(Box::new(comparison::compare(snapshot))))
    }
}

/// Whether a thrifty group has no proven fix yet, and room for one more candidate.
pub fn wants_another(snapshot: &AttemptSnapshot) -> bool {
    let has_proof = comparison::contenders(snapshot).any(|(_, evidence)| evidence.level == EvidenceLevel::Proven);
    let settings = snapshot.candidate_settings();
    settings.thrifty && !has_proof && 1 + snapshot.rivals().count() < settings.count as usize
}
