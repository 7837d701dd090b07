//! How attempts begin, and how one takes over from another.

use super::events::RelativeEvent;
use super::{AttemptSnapshot, Effect, Transition, ports};
use crate::model::Challenge;
use crate::model::{
    AgentConfig, ArchitectState, Attempt, AttemptId, AttemptState, Delivery, FixStage, Outcome, Policy, Question,
    Review, ReviewId, TicketId, Timestamp,
};

/// The first attempt of a new ticket. If its reporter is not trusted, it waits until the user starts it.
pub fn first_attempt(ticket_id: TicketId, trusted: bool, now: Timestamp) -> Attempt {
    let state = if trusted { AttemptState::Queued } else { AttemptState::NeedsInput(Question::UntrustedReporter) };
    Attempt { state, ..Attempt::new(ticket_id, 1, Policy::Fix(FixStage::Analyze), now) }
}

/// The first attempt of a subtask. Its plan says what to do, so it needs no analysis.
pub fn subtask_attempt(
    parent: &AttemptSnapshot,
    architect: &ArchitectState,
    ticket_id: TicketId,
    depends_on: Vec<TicketId>,
) -> Attempt {
    // The integrator's corrections are never split again.
    let deeper = architect.options.one_level_down().filter(|_| architect.corrections == 0);
    let policy = deeper.map_or(Policy::Fix(FixStage::Develop), Policy::architect);
    let mut attempt = Attempt::new(ticket_id, 1, policy, parent.now);
    attempt.facts.agents = parent.attempt.facts.agents.clone();
    attempt.delivery = Delivery {
        branch: architect.feature_branch.clone(),
        subtask_mode: parent.attempt.delivery.subtask_mode,
        depends_on,
        awaits_start: !architect.options.orchestrate,
        ..Delivery::default()
    };
    attempt
}

impl Transition<'_> {
    /// A further attempt at the same ticket, which is not stored yet.
    pub(super) fn new_attempt(&self, policy: Policy) -> Attempt {
        let number = self.before.attempts().count() as u32 + 1;
        let mut attempt = Attempt::new(self.attempt.ticket_id.clone(), number, policy, self.before.now);
        attempt.facts.spent_at_renewal_usd = self.attempt.facts.spent_at_renewal_usd;
        attempt.facts.candidate_settings = self.attempt.facts.candidate_settings.clone();
        attempt.delivery = self.attempt.delivery.to_user();
        attempt
    }

    /// A further candidate that starts from the analysis, with these agents.
    pub(super) fn new_candidate(&self, policy: Policy, agents: AgentConfig) -> Attempt {
        let mut attempt = self.new_attempt(policy);
        attempt.facts.agents = agents;
        // A challenger that ran now could read the earlier fix in the repository.
        let is_still_valid = |challenge: &Challenge| challenge.tests.is_some() && !self.tracking.stale;
        attempt.facts.challenge = self.attempt.facts.challenge.clone().filter(is_still_valid);
        attempt
    }

    /// This attempt's policy, back at its start.
    pub(super) fn fresh_policy(&self) -> Policy {
        match &self.attempt.policy {
            Policy::Architect(state) => Policy::architect(state.options.clone()),
            Policy::Fix(_) if self.before.parent.is_some() => Policy::Fix(FixStage::Develop),
            Policy::Fix(_) | Policy::Reproduce(_) | Policy::Bisect(_) | Policy::Trial(_) => {
                Policy::Fix(FixStage::Analyze)
            }
        }
    }

    /// Takes the delivery from this attempt, for the attempt that is chosen next.
    pub(super) fn take_delivery(&mut self) -> Delivery {
        let is_about_pull_request = matches!(
            self.attempt.state,
            AttemptState::Done(Outcome::PullRequest) | AttemptState::NeedsInput(Question::UntrustedReporter)
        );
        if is_about_pull_request && self.attempt.delivery.pull_request.is_some() {
            self.attempt.state = AttemptState::Done(Outcome::FixReady);
        }
        let to_user = self.attempt.delivery.to_user();
        std::mem::replace(&mut self.attempt.delivery, to_user)
    }

    /// Replaces this attempt with a new one. The user's answers carry over, and so does an open pull request of
    /// Orchai's.
    pub(super) fn start_over(&mut self, policy: Policy, agents: AgentConfig) {
        let mut attempt = self.new_candidate(policy, agents);
        attempt.delivery = self.take_delivery();
        if attempt.delivery.pull_request.take_if(|pull| pull.foreign).is_some() {
            attempt.delivery.heads.clear();
        }
        attempt.delivery.pull_request.take_if(|pull| pull.is_closed());
        let answers = self.answers_for(&attempt);
        self.replace_with(attempt);
        self.effects.extend(answers);
        self.effects.push(Effect::MarkByHand);
    }

    /// Copies the user's answers to the analyst into another attempt.
    pub(super) fn answers_for(&self, attempt: &Attempt) -> Vec<Effect> {
        let answers = self.before.reviews.iter().filter(|it| it.author.speaks_for_user() && it.commit.is_none());
        let copy =
            |answer: &Review| Review { id: ReviewId::random(), attempt_id: attempt.id.clone(), ..answer.clone() };
        answers.map(copy).map(Effect::AddReview).collect()
    }

    /// Stores and chooses a new candidate, in place of this attempt and of the candidate that it is a port of.
    pub(super) fn replace_with(&mut self, attempt: Attempt) {
        let candidate = ports::candidate_of(self.before, &self.before.attempt).id.clone();
        self.mark_replaced(&attempt.id);
        let rivals: Vec<_> = self.before.rivals().map(|rival| rival.id.clone()).collect();
        rivals.iter().for_each(|rival| self.send(rival, RelativeEvent::GroupDecided));
        self.send_to_others(|other| other.id == candidate, RelativeEvent::Replaced { by: attempt.id.clone() });
        self.add_and_choose(attempt);
    }

    pub(super) fn add_and_choose(&mut self, attempt: Attempt) {
        let (id, is_queued) = (attempt.id.clone(), attempt.state == AttemptState::Queued);
        self.effects.extend([Effect::AddAttempt(Box::new(attempt)), Effect::Choose(id.clone())]);
        if is_queued {
            self.send(&id, RelativeEvent::Requeue);
        }
    }

    /// Nobody works on a replaced attempt, or answers its question.
    pub(super) fn mark_replaced(&mut self, by: &AttemptId) {
        self.attempt.replaced_by = Some(by.clone());
        if !matches!(self.attempt.state, AttemptState::Done(_) | AttemptState::Failed(_)) {
            self.attempt.state = AttemptState::Cancelled;
            self.attempt.ended_at = Some(self.before.now);
        }
    }
}
