//! Decisions about a fix that goes further than the user: into a pull request, or onto its parent's feature branch.
//!
//! What lands is what was checked and approved. An approval belongs to one commit, and survives only a sync that has
//! no conflict.

use super::policies::fix::failure_to_repair;
use super::{AttemptSnapshot, Decision, Parent};
use crate::error::{Error, ErrorCode};
use crate::message::{Message, msg};
use crate::model::{
    ArchitectStage, CiStatus, Delivery, Doubt, Evidence, EvidenceLevel, Landing, Outcome, PullRequest, PullSummary,
    Question, Review, ReviewAuthor, StepKind, Wait,
};

/// Ends an attempt that is merged, and keeps a subtask from starting too early.
pub(super) fn before_policy(snapshot: &AttemptSnapshot) -> Option<Decision> {
    match (snapshot.attempt.delivery.landing, &snapshot.parent) {
        // The step that lands a subtask also closes its issue, even if someone else did the merging.
        (Landing::Merged, Some(_)) => Some(Decision::Run(StepKind::Land)),
        (Landing::Merged | Landing::Complete, _) => Some(Decision::Finish(Outcome::Merged)),
        (Landing::NotYet | Landing::HasTurn, None) => None,
        (Landing::NotYet | Landing::HasTurn, Some(parent)) if parent.abandoned => {
            Some(Decision::Finish(Outcome::Discarded))
        }
        (Landing::NotYet | Landing::HasTurn, Some(parent)) => (parent.stage == ArchitectStage::Split
            || parent.awaited.is_some())
        .then_some(Decision::Wait(Wait::Dependencies)),
    }
}

/// What comes before any coding: the issue's label, the wait for a worker, and what others did to the pull request.
pub(super) fn before_fix(snapshot: &AttemptSnapshot) -> Option<Decision> {
    let delivery = &snapshot.attempt.delivery;
    let is_leaf = snapshot.attempt.policy.as_architect().is_none_or(|state| state.gathered.is_none());
    if delivery.has_sub_issues() && snapshot.parent.is_some() && is_leaf && !delivery.has_label {
        return Some(Decision::Run(StepKind::Label));
    }
    let Some(pull) = &delivery.pull_request else {
        let wait = if delivery.has_sub_issues() { Decision::Wait(Wait::Worker) } else { Decision::Ask(Question::Held) };
        return (delivery.awaits_start && is_leaf).then_some(wait);
    };
    if pull.is_closed() {
        return Some(match snapshot.parent {
            None => Decision::Finish(Outcome::Discarded),
            Some(_) => cannot_land(ErrorCode::Rejected, msg!("subtask-pull-request-closed")),
        });
    }
    if delivery.has_commits_to_import() {
        return Some(Decision::Run(StepKind::Import));
    }
    snapshot.parent.as_ref().filter(|_| pull.foreign).map(|parent| land_foreign_fix(snapshot, parent))
}

/// Delivers the fix once the fix policy, whose decision is `of_fix`, finds it ready.
pub(super) fn after_fix(snapshot: &AttemptSnapshot, of_fix: Decision) -> Decision {
    let delivery = &snapshot.attempt.delivery;
    if unposted_reviews(delivery, &snapshot.reviews).next().is_some() {
        return Decision::Run(StepKind::Publish);
    }
    if of_fix != Decision::Finish(Outcome::FixReady) {
        return of_fix;
    }
    match &snapshot.parent {
        Some(parent) => land_own_fix(snapshot, parent),
        None if !delivery.wants_pull_request => of_fix,
        None if !is_published(snapshot) => Decision::Run(StepKind::Publish),
        None if delivery.pull_request.as_ref().is_some_and(PullRequest::has_conflicts) => Decision::Run(StepKind::Sync),
        None if !delivery.held_comments().is_empty() => Decision::Ask(Question::UntrustedReporter),
        None => Decision::Finish(Outcome::PullRequest),
    }
}

/// The reviews that belong on the pull request and are not there yet.
pub fn unposted_reviews<'a>(delivery: &'a Delivery, reviews: &'a [Review]) -> impl Iterator<Item = &'a Review> {
    let belongs = |pull: &PullRequest, review: &Review| match review.author {
        ReviewAuthor::Agent => true,
        ReviewAuthor::Checks => pull.foreign,
        ReviewAuthor::User | ReviewAuthor::Assistant | ReviewAuthor::Reporter | ReviewAuthor::Challenger => false,
    };
    reviews.iter().filter(move |review| {
        let was_pushed = review.commit.as_ref().is_some_and(|fix| delivery.head_of(fix).is_some());
        let is_missing = |pull: &PullRequest| belongs(pull, review) && !pull.posted.contains(&review.id);
        was_pushed && delivery.pull_request.as_ref().is_some_and(is_missing)
    })
}

fn is_published(snapshot: &AttemptSnapshot) -> bool {
    let delivery = &snapshot.attempt.delivery;
    let last = delivery.heads.last().filter(|head| Some(&head.fix) == snapshot.fix());
    last.zip(delivery.pull_request.as_ref()).is_some_and(|(head, pull)| head.commit == pull.head)
}

fn land_own_fix(snapshot: &AttemptSnapshot, parent: &Parent) -> Decision {
    if snapshot.evidence().is_some_and(was_interrupted) {
        return cannot_land(ErrorCode::ChecksFailed, msg!("subtask-checks-incomplete"));
    }
    if checks_block(snapshot) {
        return cannot_land(ErrorCode::ChecksFailed, msg!("subtask-checks-fail"));
    }
    if snapshot.attempt.delivery.pushes_subtasks() && !is_published(snapshot) {
        return Decision::Run(StepKind::Publish);
    }
    if snapshot.pending_requests().next().is_some() {
        return cannot_land(ErrorCode::Rejected, msg!("subtask-changes-requested"));
    }
    if !snapshot.is_approved_by(ReviewAuthor::Agent) {
        return Decision::Run(StepKind::Review);
    }
    let if_ci_fails = cannot_land(ErrorCode::ChecksFailed, msg!("subtask-ci-fails"));
    land_when_approved(snapshot, parent, if_ci_fails)
}

/// Someone else's pull request gets the same checks and review, and every request goes back to its author.
fn land_foreign_fix(snapshot: &AttemptSnapshot, parent: &Parent) -> Decision {
    if unposted_reviews(&snapshot.attempt.delivery, &snapshot.reviews).next().is_some() {
        return Decision::Run(StepKind::Publish);
    }
    if snapshot.fix().is_none() || snapshot.pending_requests().next().is_some() {
        return Decision::Wait(Wait::Author);
    }
    if snapshot.evidence().is_none() {
        return Decision::Run(StepKind::Check);
    }
    if checks_block(snapshot) {
        let repair = failure_to_repair(snapshot).map(|failure| Decision::Repair(Box::new(failure.clone())));
        return repair.unwrap_or(Decision::Wait(Wait::Author));
    }
    if !snapshot.is_approved_by(ReviewAuthor::Agent) {
        return Decision::Run(StepKind::Review);
    }
    land_when_approved(snapshot, parent, Decision::Wait(Wait::Author))
}

/// Whether the checks keep a subtask from landing. Checks that failed before it don't.
fn checks_block(snapshot: &AttemptSnapshot) -> bool {
    let is_its_fault = |it: &Evidence| it.level == EvidenceLevel::ChecksFail && it.doubt != Some(Doubt::BaseFails);
    snapshot.evidence().is_some_and(|evidence| is_its_fault(evidence) || was_interrupted(evidence))
}

/// Whether the checks did not run to their end. That says nothing about the code, and is not a reason to land it
/// either.
fn was_interrupted(evidence: &Evidence) -> bool {
    evidence.level == EvidenceLevel::Unchecked && matches!(evidence.doubt, Some(Doubt::Timeout | Doubt::MachineFault))
}

/// For a fix that is checked, and approved by the reviewer agent: waits for people, for CI and for its turn.
fn land_when_approved(snapshot: &AttemptSnapshot, parent: &Parent, if_ci_fails: Decision) -> Decision {
    let delivery = &snapshot.attempt.delivery;
    let people_needed = parent.options.minimum_approvals as usize - 1;
    // With no pull request, or on a forge that has no approvals, the user approves in Orchai.
    let is_approved_here = delivery.pull_request.is_none()
        || snapshot.project.forge.as_ref().is_some_and(|forge| !forge.features.approvals);
    if is_approved_here && people_needed > 0 && !snapshot.is_approved_by(ReviewAuthor::User) {
        return Decision::Ask(Question::Approval);
    }
    let lacks_approval = |poll: &PullSummary| {
        let approvals = poll.approvals.iter().filter(|(_, head)| snapshot.counts_as_fix(delivery.fix_of(head)));
        !poll.blockers.is_empty() || (!is_approved_here && approvals.count() < people_needed)
    };
    match delivery.pull_request.as_ref().map(|pull| &pull.last_poll) {
        Some(None) => Decision::Wait(Wait::Ci),
        Some(Some(poll)) if poll.ci == CiStatus::Failed => if_ci_fails,
        Some(Some(poll)) if lacks_approval(poll) => Decision::Wait(Wait::Approvals),
        Some(Some(poll)) if poll.ci == CiStatus::NeedsPerson => Decision::Wait(Wait::CiRestart),
        Some(Some(poll)) if poll.ci == CiStatus::Pending => Decision::Wait(Wait::Ci),
        None | Some(Some(_)) if parent.turn_is_taken && !delivery.landing.has_turn() => Decision::Wait(Wait::Turn),
        None | Some(Some(_)) => Decision::Run(StepKind::Land),
    }
}

fn cannot_land(code: ErrorCode, message: Message) -> Decision {
    let hint = msg!("subtask-rejected-hint");
    Decision::Fail(Error::new(code, message, hint))
}
