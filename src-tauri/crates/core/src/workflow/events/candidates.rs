//! What happens among the candidates of one group, and between a fix and the challenger.

use super::RelativeEvent;
use crate::model::{
    Attempt, AttemptState, CandidateGroup, Comparison, EvidenceLevel, Facts, FixStage, Outcome, Policy, Question,
    Reports, ReviewAuthor, Warning, WarningKind,
};
use crate::workflow::policies::{candidates::wants_another, fix::agents_may_rework};
use crate::workflow::{Effect, Transition};

/// How many of the challenger's failing tests get a warning each.
const MOST_WARNINGS: usize = 10;

/// Forms the group and adds all its candidates. A thrifty group gets them one by one, later.
pub(super) fn add(t: &mut Transition) {
    if t.attempt.facts.group.is_some() {
        return drop(add_one(t, 0));
    }
    let (settings, Some(worktree)) = (t.before.candidate_settings().clone(), &t.before.worktree) else { return };
    let (first, fork) = (t.attempt.id.clone(), worktree.fork_commit.clone());
    t.attempt.facts.group = Some(CandidateGroup { first, fork, is_decided: false });
    if let Some(agent) = settings.agent(0) {
        t.attempt.facts.agents.developer = Some(agent.clone());
    }
    for added in (0..settings.count - 1).filter(|_| !settings.thrifty) {
        add_one(t, added);
    }
}

/// Adds a candidate that starts from this attempt's analysis. `added` counts those that this transition has added.
fn add_one(t: &mut Transition, added: u32) -> Attempt {
    let (own, fresh) = (&t.attempt, t.new_attempt(Policy::Fix(FixStage::Develop)));
    let mut agents = own.facts.agents.clone();
    let index = 1 + t.before.rivals().count() + added as usize;
    agents.developer = t.before.candidate_settings().agent(index).cloned().or(agents.developer);
    let candidate = Attempt {
        number: fresh.number + added,
        facts: Facts {
            agents,
            verdict: own.facts.verdict,
            analysis: own.facts.analysis.clone(),
            overruled: own.facts.overruled,
            base_note: own.facts.base_note.clone(),
            group: own.facts.group.clone(),
            challenge: own.facts.challenge.clone(),
            ..fresh.facts
        },
        summary: own.facts.analysis.clone(),
        reports: Reports { developer_report: None, ..own.reports.clone() },
        ..fresh
    };
    let answers = t.answers_for(&candidate);
    t.effects.push(Effect::AddAttempt(Box::new(candidate.clone())));
    t.effects.extend(answers);
    candidate
}

/// Ends the comparison. The winner continues as the chosen attempt.
pub(super) fn choose_winner(t: &mut Transition, comparison: Box<Comparison>) {
    mark_decided(t);
    match comparison.candidates.first().map(|winner| winner.attempt_id.clone()).filter(|id| *id != t.attempt.id) {
        Some(winner) => {
            t.set_state(AttemptState::Done(Outcome::FixReady));
            t.send(&winner, RelativeEvent::Lead(Some(comparison)));
        }
        None => t.attempt.facts.comparison = Some(*comparison),
    }
}

pub(super) fn mark_decided(t: &mut Transition) {
    t.attempt.facts.group.iter_mut().for_each(|group| group.is_decided = true);
    for rival in t.before.rivals() {
        t.send(&rival.id, RelativeEvent::GroupDecided);
    }
}

/// When the chosen candidate has ended with no fix, lets another one lead the group. Returns whether one does.
pub(super) fn hand_over(t: &mut Transition) -> bool {
    let is_out_of_money = t.attempt.state.question() == Some(Question::CostCap);
    let gave_no_fix = matches!(
        t.attempt.state,
        AttemptState::Failed(_) | AttemptState::Done(Outcome::NoChange) | AttemptState::NeedsInput(Question::Blocked)
    );
    if t.attempt.facts.group.as_ref().is_none_or(|group| group.is_decided) || !(gave_no_fix || is_out_of_money) {
        return false;
    }
    let can_lead = |rival: &&Attempt| rival.state.is_open() || rival.state == AttemptState::Done(Outcome::FixReady);
    let next = match t.before.rivals().find(can_lead) {
        Some(rival) => rival.id.clone(),
        None if gave_no_fix && wants_another(t.before) => add_one(t, 0).id,
        None => return false,
    };
    t.send(&next, RelativeEvent::Lead(None));
    true
}

/// Makes the evidence warn of the challenger's tests that fail with the fix, and of no others.
pub(super) fn show_challenge(t: &mut Transition) {
    let attempt = &t.attempt;
    let tests = attempt.facts.challenge.as_ref().and_then(|challenge| challenge.tests.as_ref());
    let result = tests.zip(attempt.evidence.as_ref()).and_then(|(tests, it)| attempt.test_result(tests, &it.commit));
    let failures = result.into_iter().flat_map(|result| &result.failures).take(MOST_WARNINGS);
    let warnings: Vec<_> = failures.map(|test| Warning::new(WarningKind::ChallengerTestFails, &test.id)).collect();
    if let Some(proof) = t.attempt.evidence.as_mut().and_then(|evidence| evidence.proof.as_mut()) {
        proof.warnings.retain(|warning| warning.kind != WarningKind::ChallengerTestFails);
        proof.warnings.extend(warnings);
    }
}

/// Sends the challenger's failing tests to the developer, unless that has been done or the fix fails anyway.
pub(super) fn send_back_once(t: &mut Transition, body: String) {
    let before = t.before;
    let was_sent = before.reviews.iter().any(|review| review.author == ReviewAuthor::Challenger);
    let passes_checks = before.evidence().is_some_and(|evidence| evidence.level != EvidenceLevel::ChecksFail);
    if !was_sent && passes_checks && agents_may_rework(before) {
        t.add_review(t.request(ReviewAuthor::Challenger, before.fix(), body));
    }
}
