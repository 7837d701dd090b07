//! The policy for a fix that goes further than the user: into a pull request, or onto its parent's feature branch.
//!
//! What lands is what was checked and approved. An approval belongs to one commit, and survives only a clean sync.

use super::fix::failure_to_mend;
use super::rows::{Decision, Parent, Rows, pending_reviews};
use crate::error::{Error, ErrorCode};
use crate::model::{
    CiStanding, Doubt, Evidence, EvidenceLevel, Outcome, Pull, Question, Review, ReviewAuthor, Route, StepKind, Wait,
};

/// What comes before any coding: the label, the wait for a worker, and what others did to the pull request.
pub(super) fn before_fix(rows: &Rows) -> Option<Decision> {
    let route = rows.route;
    let is_leaf =
        rows.attempt.progress.architecture.as_ref().is_none_or(|architecture| architecture.gathered.is_none());
    if rows.on_github && rows.parent.is_some() && is_leaf && !route.labelled {
        return Some(Decision::Run(StepKind::Label));
    }
    let Some(pull) = &route.pull else {
        return (route.held && is_leaf).then_some(if rows.on_github {
            Decision::Wait(Wait::Worker)
        } else {
            Decision::Ask(Question::Held)
        });
    };
    if pull.standing.as_ref().is_some_and(|standing| standing.closed) {
        return Some(match rows.parent {
            None => Decision::Finish(Outcome::Discarded),
            Some(_) => fail(ErrorCode::Rejected, "Its pull request was closed without being merged."),
        });
    }
    if route.has_news() {
        return Some(Decision::Run(StepKind::Import));
    }
    rows.parent.filter(|_| pull.foreign).map(|parent| foreign(rows, parent))
}

/// Takes over from the policy for the fix, whose decision is `of_fix`.
pub(super) fn after_fix(rows: &Rows, of_fix: Decision) -> Decision {
    if unposted(rows.route, rows.reviews).next().is_some() {
        return Decision::Run(StepKind::Publish);
    }
    if of_fix != Decision::Finish(Outcome::FixReady) {
        return of_fix;
    }
    match rows.parent {
        Some(parent) => subtask(rows, parent),
        None if !rows.route.wants_pull_request => of_fix,
        None if !is_published(rows) => Decision::Run(StepKind::Publish),
        None if rows
            .route
            .pull
            .as_ref()
            .and_then(|pull| pull.standing.as_ref())
            .is_some_and(|standing| standing.conflicts) =>
        {
            Decision::Run(StepKind::Sync)
        }
        None if !rows.route.held_comments().is_empty() => Decision::Ask(Question::UntrustedReporter),
        None => Decision::Finish(Outcome::PullRequest),
    }
}

/// The reviews that belong on the pull request and are not there yet.
pub fn unposted<'a>(route: &'a Route, reviews: &'a [Review]) -> impl Iterator<Item = &'a Review> {
    let belongs = |pull: &Pull, review: &Review| match review.author {
        ReviewAuthor::Agent => true,
        ReviewAuthor::Checks => pull.foreign,
        ReviewAuthor::User | ReviewAuthor::Reporter => false,
    };
    reviews.iter().filter(move |review| {
        let was_pushed = review.commit.as_ref().is_some_and(|fix| route.head_of(fix).is_some());
        was_pushed && route.pull.as_ref().is_some_and(|pull| belongs(pull, review) && !pull.posted.contains(&review.id))
    })
}

fn is_published(rows: &Rows) -> bool {
    let last = rows.route.heads.last().filter(|head| Some(head.fix.as_str()) == rows.fix);
    last.zip(rows.route.pull.as_ref()).is_some_and(|(head, pull)| head.commit == pull.head)
}

fn subtask(rows: &Rows, parent: &Parent) -> Decision {
    if rows.evidence().is_some_and(was_cut_short) {
        return fail(ErrorCode::ChecksFailed, "Its checks could not be run to their end, so it can't land.");
    }
    if checks_block(rows) {
        return fail(ErrorCode::ChecksFailed, "Its checks still fail, so it can't land.");
    }
    if rows.on_github && !is_published(rows) {
        return Decision::Run(StepKind::Publish);
    }
    if pending_reviews(rows.reviews).next().is_some() {
        return fail(ErrorCode::Rejected, "The reviewer still asks for changes, and gets no further round.");
    }
    if !rows.is_approved_by(ReviewAuthor::Agent) {
        return Decision::Run(StepKind::Review);
    }
    land(rows, parent, fail(ErrorCode::ChecksFailed, "CI still fails on its pull request, so it can't land."))
}

/// Someone else's pull request gets the same checks and review, and every request goes back to its author.
fn foreign(rows: &Rows, parent: &Parent) -> Decision {
    if unposted(rows.route, rows.reviews).next().is_some() {
        return Decision::Run(StepKind::Publish);
    }
    if rows.fix.is_none() || pending_reviews(rows.reviews).next().is_some() {
        return Decision::Wait(Wait::Author);
    }
    if rows.evidence().is_none() {
        return Decision::Run(StepKind::Check);
    }
    if checks_block(rows) {
        return failure_to_mend(rows)
            .map_or(Decision::Wait(Wait::Author), |failure| Decision::Repair(Box::new(failure.clone())));
    }
    if !rows.is_approved_by(ReviewAuthor::Agent) {
        return Decision::Run(StepKind::Review);
    }
    land(rows, parent, Decision::Wait(Wait::Author))
}

/// Checks that failed before the subtask are not held against it.
fn checks_block(rows: &Rows) -> bool {
    let is_blamed = |it: &Evidence| it.level == EvidenceLevel::ChecksFail && it.doubt != Some(Doubt::BaseFails);
    rows.evidence().is_some_and(|evidence| is_blamed(evidence) || was_cut_short(evidence))
}

/// That is no verdict on the code, and no reason to land it either.
fn was_cut_short(evidence: &Evidence) -> bool {
    evidence.level == EvidenceLevel::Unchecked && matches!(evidence.doubt, Some(Doubt::Timeout | Doubt::MachineFault))
}

fn land(rows: &Rows, parent: &Parent, if_ci_fails: Decision) -> Decision {
    let people_needed = parent.architecture.options.minimum_approvals as usize - 1;
    match rows.route.pull.as_ref().map(|pull| &pull.standing) {
        None if people_needed > 0 && !rows.is_approved_by(ReviewAuthor::User) => {
            return Decision::Ask(Question::Approval);
        }
        None => {}
        Some(None) => return Decision::Wait(Wait::Ci),
        Some(Some(standing)) => {
            let approvals = standing.approvals.iter().filter(|(_, head)| rows.stands_for_fix(rows.route.fix_of(head)));
            match standing.ci {
                CiStanding::Failed => return if_ci_fails,
                _ if !standing.blockers.is_empty() || approvals.count() < people_needed => {
                    return Decision::Wait(Wait::Approvals);
                }
                CiStanding::NeedsPerson => return Decision::Wait(Wait::CiRestart),
                CiStanding::Pending => return Decision::Wait(Wait::Ci),
                CiStanding::Passed | CiStanding::NoneRan => {}
            }
        }
    }
    if parent.turn_is_taken && !rows.route.landing { Decision::Wait(Wait::Turn) } else { Decision::Run(StepKind::Land) }
}

fn fail(code: ErrorCode, message: &str) -> Decision {
    Decision::Fail(Error::new(
        code,
        message,
        "Send it feedback, retry it from the start, skip it, or have its parent plan again.",
    ))
}
