//! What an attempt needs next, decided from its snapshot alone. This is why a restart needs no memory.

use super::snapshot::{AttemptSnapshot, Budget};
use super::{delivery, policies};
use crate::error::{Error, ErrorCode};
use crate::message::msg;
use crate::model::Comparison;
use crate::model::{Evidence, Outcome, Question, StepKind, Wait};

/// How often an agent run that a crash interrupted is started again.
pub(super) const RETRIES_AFTER_CRASH: u32 = 2;

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Run(StepKind),
    /// Send what fails in this evidence back to whoever wrote the fix.
    Repair(Box<Evidence>),
    /// Start the other candidates, or the next one.
    AddCandidates,
    /// Choose the first candidate of this comparison.
    Choose(Box<Comparison>),
    Wait(Wait),
    Ask(Question),
    Finish(Outcome),
    Fail(Error),
}

/// Asks the attempt's policy, then its delivery, and then applies the limits on agent runs.
pub fn decide(snapshot: &AttemptSnapshot) -> Decision {
    let decision = delivery::before_policy(snapshot)
        .or_else(|| policies::before_fix(snapshot))
        .or_else(|| delivery::before_fix(snapshot))
        .unwrap_or_else(|| delivery::after_fix(snapshot, policies::fix::decide(snapshot)));
    if !matches!(decision, Decision::Run(kind) if kind.role().is_some()) {
        return decision;
    }
    if snapshot.attempt.facts.interrupted_runs > RETRIES_AFTER_CRASH {
        return Decision::Fail(Error::new(
            ErrorCode::Interrupted,
            msg!("interrupted-too-often"),
            msg!("interrupted-too-often-hint"),
        ));
    }
    match snapshot.budget() {
        Budget::Unlimited | Budget::UpTo(_) => decision,
        Budget::Reserved => Decision::Wait(Wait::Budget),
        Budget::Spent if snapshot.attempt.series_id.is_some() => Decision::Finish(Outcome::Investigated),
        Budget::Spent => Decision::Ask(Question::CostCap),
    }
}
