//! The result of an event: the attempt's new value, and what has to happen beside it in the same transaction.

use super::events::RelativeEvent;
use super::{AttemptEvent, AttemptSnapshot};
use crate::error::Error;
use crate::model::{
    ArchitectState, Attempt, AttemptId, AttemptState, CommentReply, CommitId, DropReason, Landing, Outcome, Pause,
    Question, Review, ReviewAuthor, ReviewId, Step, StepStatus, TrackerSyncState, Tracking,
};

#[derive(Debug)]
pub struct Transition<'a> {
    pub before: &'a AttemptSnapshot,
    pub attempt: Attempt,
    pub tracking: Tracking,
    pub sync: TrackerSyncState,
    /// Performed in order, once the three values above are stored.
    pub effects: Vec<Effect>,
}

#[derive(Debug, Clone)]
pub enum Effect {
    /// Applies an event to another attempt.
    Send(AttemptId, AttemptEvent),
    AddAttempt(Box<Attempt>),
    /// Makes an attempt the one that the ticket shows.
    Choose(AttemptId),
    AddReview(Review),
    MarkHandled(ReviewId),
    Reply(CommentReply),
    EndStep {
        step: Step,
        status: StepStatus,
        error: Option<Error>,
    },
    Notify(Notice),
    Pause(Pause),
    /// Counts an attempt that the engine has ended, with its error if it failed.
    CountEnding(Option<Error>),
    /// Marks the ticket as started by a person, so that `orchai solve` works on it too.
    MarkByHand,
    MoveToFront,
    /// Accepts the ticket's current text as the one that was analysed.
    ForgetBasis,
    /// Forgets how the checks did on the fix's base.
    ForgetBaseline,
    PollPullRequest,
    SyncWithTracker,
}

/// Something to tell the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    /// The engine has stopped working on the attempt. Its state says why.
    Ended,
    AnalysisDone,
    ApprovalWanted,
    CommentHeld,
    CiNeedsPerson,
    Dropped(DropReason),
    Reopened,
    /// The test that a sweep kept has started to pass.
    KeptTestPasses,
}

impl<'a> Transition<'a> {
    /// A transition that changes nothing yet.
    pub(super) fn new(before: &'a AttemptSnapshot) -> Self {
        Self {
            before,
            attempt: before.attempt.clone(),
            tracking: before.ticket.tracking.clone(),
            sync: before.sync.clone(),
            effects: Vec::new(),
        }
    }

    pub(super) fn set_state(&mut self, state: AttemptState) {
        self.attempt.ended_at = (!state.is_open()).then_some(self.before.now);
        self.attempt.facts.reserved_usd = None;
        if !state.is_open() {
            self.give_up_turn_to_land();
        }
        self.attempt.state = state;
        if !self.attempt.state.is_open() && self.before.is_chosen() && self.has_news_for_tracker() {
            self.effects.push(Effect::SyncWithTracker);
        }
    }

    /// Whether an attempt that has just stopped has a comment or a status to post, or may be answered already.
    fn has_news_for_tracker(&self) -> bool {
        let sets_status = self.before.sets_status_when_applied && self.before.parent.is_none();
        self.tracking.claim.as_ref().is_some_and(|claim| claim.mine)
            || self.sync.pending_comment.is_some()
            || (self.attempt.state == AttemptState::NeedsInput(Question::NeedInfo) && self.tracking.stale)
            || (matches!(self.attempt.state, AttemptState::Done(Outcome::Applied | Outcome::Merged)) && sets_status)
    }

    /// Queues the attempt again, in its old place, along with the parents that had stopped for it.
    pub(super) fn requeue(&mut self) {
        self.set_state(AttemptState::Queued);
        let delivery = &self.attempt.delivery;
        if delivery.pull_request.is_some() || (delivery.awaits_start && delivery.has_label) {
            self.effects.push(Effect::PollPullRequest);
        }
        self.wake_parent();
    }

    pub(super) fn wake_parent(&mut self) {
        if let Some(parent) = &self.before.parent {
            self.send(&parent.attempt_id, RelativeEvent::SubtaskChanged);
        }
    }

    /// Lets this copy of Orchai work on a subtask that waits to be started, unless someone else has a pull request for
    /// it.
    pub(super) fn start_subtask(&mut self) {
        self.attempt.delivery.awaits_start &= self.attempt.delivery.pull_request.is_some();
        if self.attempt.state == AttemptState::NeedsInput(Question::Held) {
            self.requeue();
        }
    }

    pub(super) fn give_up_turn_to_land(&mut self) {
        if self.attempt.delivery.landing == Landing::HasTurn {
            self.attempt.delivery.landing = Landing::NotYet;
        }
    }

    pub(super) fn send(&mut self, to: &AttemptId, event: impl Into<AttemptEvent>) {
        self.effects.push(Effect::Send(to.clone(), event.into()));
    }

    pub(super) fn send_to_subtasks(&mut self, event: &RelativeEvent) {
        for (subtask, _) in &self.before.subtasks {
            self.send(&subtask.chosen_attempt_id, event.clone());
        }
    }

    /// Sends an event to those of the ticket's other attempts that `wants` accepts.
    pub(super) fn send_to_others(&mut self, wants: impl Fn(&Attempt) -> bool, event: impl Into<AttemptEvent>) {
        let event = event.into();
        for other in self.before.other_attempts.iter().filter(|other| wants(other)) {
            self.send(&other.id, event.clone());
        }
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.effects.push(Effect::Notify(notice));
    }

    /// A request for changes to this attempt. `commit` is the fix that its author read.
    pub(super) fn request(&self, author: ReviewAuthor, commit: Option<&CommitId>, body: String) -> Review {
        Review::requesting_changes(&self.attempt.id, author, commit.cloned(), body, self.before.now)
    }

    /// A request that quotes a reporter, in a code block that their words can't close.
    pub(super) fn quote_reporter(&self, commit: Option<&CommitId>, login: &str, words: &str) -> Review {
        let body = format!("{login} wrote on the pull request:\n\n{}", crate::model::fenced("text", words));
        self.request(ReviewAuthor::Reporter, commit, body)
    }

    pub(super) fn add_review(&mut self, review: Review) {
        self.effects.push(Effect::AddReview(review));
    }

    pub(super) fn mark_all_requests_handled(&mut self) {
        self.effects.extend(self.before.pending_requests().map(|review| Effect::MarkHandled(review.id.clone())));
    }

    /// Changes the Architect's state. Does nothing to an attempt of another policy.
    pub(super) fn change_architect(&mut self, change: impl FnOnce(&mut ArchitectState)) {
        if let Some(state) = self.attempt.policy.as_architect_mut() {
            change(state);
        }
    }
}
