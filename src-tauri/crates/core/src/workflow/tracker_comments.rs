//! Which comment this copy of Orchai should post on a ticket that it has claimed.

use super::{AttemptSnapshot, claim};
use crate::model::{Attempt, AttemptState, DropReason, Outcome, Question, ReportedOutcome, Ticket, Timestamp};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DueComment {
    Release,
    Outcome(ReportedOutcome),
    Renewal,
}

/// The comment that is due, for the snapshot of a ticket's chosen attempt. `subtasks` are those at every level.
pub fn due_comment(snapshot: &AttemptSnapshot, subtasks: &[Ticket], server_time: Timestamp) -> Option<DueComment> {
    let (attempt, tracking, sync) = (&snapshot.attempt, &snapshot.ticket.tracking, &snapshot.sync);
    let claim = tracking.claim.as_ref();
    // An outcome is still posted if the claim expired while the tracker was out of reach, and nobody took it.
    let is_ours = claim.map_or(sync.claim_expires_at.is_some(), |claim| claim.mine);
    if !is_ours || tracking.departure == Some(DropReason::Closed) {
        return None;
    }
    if matches!(
        attempt.state,
        AttemptState::Cancelled | AttemptState::Dropped(_) | AttemptState::Done(Outcome::Discarded)
    ) {
        return claim.map(|_| DueComment::Release);
    }
    let expires_soon = claim.is_some_and(|claim| claim::needs_renewal(claim, server_time));
    let is_running =
        snapshot.attempts().any(|it| it.state.is_running()) || subtasks.iter().any(|it| it.status.is_running());
    // Subtasks and pull requests may wait for days. An outcome keeps the claim, with no renewal every two hours.
    let waits_long = expires_soon && !is_running && (attempt.delivery.pull_request.is_some() || !subtasks.is_empty());
    let is_new = |outcome: &ReportedOutcome| match outcome {
        ReportedOutcome::Stopped => sync.reported_outcome.is_none(),
        other => sync.reported_outcome.as_ref() != Some(other),
    };
    let outcome = outcome_of(attempt).or(waits_long.then_some(ReportedOutcome::Stopped)).filter(is_new);
    outcome.map(DueComment::Outcome).or((expires_soon && is_running).then_some(DueComment::Renewal))
}

fn outcome_of(attempt: &Attempt) -> Option<ReportedOutcome> {
    match &attempt.state {
        AttemptState::Done(Outcome::FixReady | Outcome::Applied | Outcome::Merged | Outcome::PullRequest) => {
            Some(ReportedOutcome::Fix)
        }
        AttemptState::Done(Outcome::NoChange) => Some(ReportedOutcome::NoChange),
        AttemptState::NeedsInput(Question::NeedInfo) => {
            Some(ReportedOutcome::Question(attempt.summary.clone().unwrap_or_default()))
        }
        AttemptState::NeedsInput(_) | AttemptState::Failed(_) => Some(ReportedOutcome::Stopped),
        AttemptState::Done(Outcome::Discarded | Outcome::TakenElsewhere | Outcome::Investigated)
        | AttemptState::Queued
        | AttemptState::Waiting
        | AttemptState::Running(_)
        | AttemptState::Cancelled
        | AttemptState::Dropped(_) => None,
    }
}
