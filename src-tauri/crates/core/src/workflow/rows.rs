//! What a decision is made from, and what it can be.

use crate::error::Error;
use crate::model::{
    Architecture, Attempt, Evidence, Outcome, ProjectSettings, Question, Review, ReviewAuthor, ReviewVerdict, Route,
    Step, StepKind, Ticket, TicketId, Wait,
};

pub struct Rows<'a> {
    pub attempt: &'a Attempt,
    /// The attempt's fix commit. None while nothing differs from the fork.
    pub fix: Option<&'a str>,
    pub steps: &'a [Step],
    pub reviews: &'a [Review],
    pub settings: &'a ProjectSettings,
    /// What the ticket may still spend, if it has a cap.
    pub budget_usd: Option<f64>,
    pub route: &'a Route,
    pub on_github: bool,
    pub subtasks: &'a [(Ticket, Route)],
    /// Set on a subtask.
    pub parent: Option<&'a Parent>,
}

pub struct Parent {
    pub architecture: Architecture,
    /// The user discarded it, or started it over.
    pub abandoned: bool,
    /// A subtask that this one depends on, and that has neither landed nor been skipped.
    pub awaited: Option<TicketId>,
    /// One of its subtasks, perhaps this one, has the turn to land.
    pub turn_is_taken: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Run(StepKind),
    /// Send what fails in this evidence back to whoever wrote the fix.
    Repair(Box<Evidence>),
    Wait(Wait),
    Ask(Question),
    Finish(Outcome),
    Fail(Error),
    /// The same agent run was cut short too many times.
    GiveUp,
}

impl Rows<'_> {
    /// Evidence about any other commit counts for nothing.
    pub(super) fn evidence(&self) -> Option<&Evidence> {
        self.attempt.evidence.as_ref().filter(|evidence| Some(evidence.commit.as_str()) == self.fix)
    }

    /// Whether what was said of `commit` holds for the fix: it is the fix, or clean syncs alone led from it to the fix.
    pub(super) fn stands_for_fix(&self, commit: Option<&str>) -> bool {
        let synced = &self.attempt.progress.synced;
        let is_synced = |commit| synced.iter().any(|known| Some(known.as_str()) == commit);
        commit.is_some() && (commit == self.fix || (is_synced(commit) && is_synced(self.fix)))
    }

    /// The last thing that `author` said of the fix.
    pub(super) fn last_review(&self, author: ReviewAuthor) -> Option<&Review> {
        self.reviews.iter().rfind(|review| review.author == author && self.stands_for_fix(review.commit.as_deref()))
    }

    pub(super) fn is_approved_by(&self, author: ReviewAuthor) -> bool {
        self.last_review(author).is_some_and(|review| review.verdict == ReviewVerdict::Approve)
    }

    /// Whether failing checks may go back to the developer once more.
    pub fn may_repair(&self) -> bool {
        self.rounds_asked(ReviewAuthor::Checks) < self.settings.repair_rounds as usize
    }

    /// Each request by a person gives the checks and the reviewer their rounds anew.
    pub(super) fn rounds_asked(&self, author: ReviewAuthor) -> usize {
        let requests = self.reviews.iter().rev().filter(|review| review.verdict == ReviewVerdict::RequestChanges);
        requests
            .take_while(|review| review.author != ReviewAuthor::User)
            .filter(|review| review.author == author)
            .count()
    }
}

/// The requests that no agent has acted on yet.
pub fn pending_reviews(reviews: &[Review]) -> impl Iterator<Item = &Review> {
    reviews.iter().filter(|review| !review.handled && review.verdict == ReviewVerdict::RequestChanges)
}
