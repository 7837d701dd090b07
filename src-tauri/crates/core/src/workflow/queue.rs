//! Scheduling: whether an attempt may take its next step now, and when the queue pauses.

use super::{AttemptSnapshot, Decision, EngineEvent, decide};
use crate::error::{Error, ErrorCode};
use crate::model::Step;
use crate::model::{AttemptState, Evidence, Outcome, Pause, StepKind, Timestamp, Wait};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

/// This many failures in a row with one cause point to the machine or the settings rather than to the tickets.
const FAILURES_TO_PAUSE: u32 = 3;
/// For how long a command that follows a ticket waits for CI.
const LONGEST_WAIT_FOR_CI: TimeDelta = TimeDelta::minutes(30);
const SHORTEST_POLL_INTERVAL: TimeDelta = TimeDelta::seconds(2);
const LONGEST_POLL_INTERVAL: TimeDelta = TimeDelta::seconds(60);

/// What the engine does next with an attempt.
#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    /// The attempt is not open, so there is nothing to do.
    Nothing,
    /// Begin a step. If it `needs_check`, the ticket is first read again on its tracker, and claimed in team mode.
    Step { kind: StepKind, needs_check: bool },
    /// Ask for the failures in this evidence to be repaired.
    Repair(Box<Evidence>),
    /// Record this, and ask again.
    Record(Box<EngineEvent>),
    /// Record this, and leave the attempt.
    Stop(Box<EngineEvent>),
}

pub fn next(snapshot: &AttemptSnapshot, pauses: &[Pause]) -> Next {
    if !snapshot.attempt.state.is_open() {
        return Next::Nothing;
    }
    let stop = |event| Next::Stop(Box::new(event));
    match decide(snapshot) {
        Decision::Run(kind) if pauses.iter().any(|pause| blocks_step(pause, pauses, snapshot, kind)) => {
            stop(EngineEvent::PutBack)
        }
        Decision::Run(kind) => {
            Next::Step { kind, needs_check: kind.role().is_some() || snapshot.site_to_claim_on.is_some() }
        }
        Decision::Repair(evidence) => Next::Repair(evidence),
        Decision::AddCandidates => Next::Record(Box::new(EngineEvent::CandidatesWanted)),
        Decision::Choose(comparison) => Next::Record(Box::new(EngineEvent::CandidatesCompared(comparison))),
        Decision::Wait(wait) => stop(EngineEvent::Waits(wait)),
        Decision::Ask(question) => stop(EngineEvent::Asks(question)),
        Decision::Finish(outcome) => stop(EngineEvent::Finished(outcome)),
        Decision::Fail(error) => stop(EngineEvent::Failed(error)),
    }
}

/// The pause, if any, that keeps the attempt from going on.
pub fn blocking_pause<'a>(snapshot: &AttemptSnapshot, pauses: &'a [Pause]) -> Option<&'a Pause> {
    match decide(snapshot) {
        Decision::Run(kind) => pauses.iter().find(|pause| blocks_step(pause, pauses, snapshot, kind)),
        // Under a pause of the whole queue nothing starts, not even to record that an attempt has ended.
        _ => pauses.iter().find(|pause| pause.needs_resuming()),
    }
}

fn blocks_step(pause: &Pause, all: &[Pause], snapshot: &AttemptSnapshot, kind: StepKind) -> bool {
    let step_agent = snapshot.agent_of(kind).map(|agent| &agent.command);
    match pause {
        Pause::User | Pause::Blocked { .. } | Pause::RepeatedFailure { .. } => true,
        Pause::UsageLimit { agent, .. } => step_agent == Some(agent),
        Pause::Forge { site_url, .. } => {
            snapshot.attempt.delivery.uses_forge()
                && site_url.as_ref().is_none_or(|site| Some(site) == snapshot.forge_site())
        }
        Pause::Team { site_url, .. } => snapshot.site_to_claim_on.as_ref() == Some(site_url),
        Pause::Worker { name, .. } => {
            let workers = &snapshot.project.settings.workers;
            let is_paused =
                |worker: &String| all.iter().any(|it| matches!(it, Pause::Worker { name, .. } if name == worker));
            // Such a step may have a job there, which only that worker can finish.
            let was_there = |step: &Step| step.waits_for_worker() && step.worker.as_ref() == Some(name);
            let has_no_other = workers.contains(name) && workers.iter().all(is_paused);
            kind.runs_jobs() && (has_no_other || snapshot.steps.last().is_some_and(was_there))
        }
        Pause::DailyCap { .. } => step_agent.is_some(),
        Pause::AwaitingReview { .. } => !snapshot.has_begun() && !snapshot.attempt.policy.investigates(),
    }
}

/// The agents that these pauses stop, each with the time when its limit ends.
pub fn usage_limits(pauses: &[Pause], now: Timestamp) -> Vec<(String, Timestamp)> {
    let limit = |pause: &Pause| match pause {
        Pause::UsageLimit { agent, until } if *until > now => Some((agent.clone(), *until)),
        _ => None,
    };
    pauses.iter().filter_map(limit).collect()
}

/// What a queued attempt needs besides a slot.
pub fn waits_for(snapshot: &AttemptSnapshot) -> Option<Wait> {
    match decide(snapshot) {
        Decision::Wait(wait) if snapshot.attempt.state.status().is_queued() => Some(wait),
        _ => None,
    }
}

/// What the attempt waits for, if that is already on record, so that the engine has nothing to do for it.
pub fn is_still_waiting(snapshot: &AttemptSnapshot) -> Option<Wait> {
    let keeps_its_turn = |wait: &Wait| !snapshot.attempt.delivery.landing.has_turn() || *wait == Wait::Ci;
    waits_for(snapshot).filter(|wait| snapshot.attempt.state == AttemptState::Waiting && keeps_its_turn(wait))
}

/// Whether the attempt runs, could start, or needs only CI to finish.
pub fn is_moving(snapshot: &AttemptSnapshot, pauses: &[Pause]) -> bool {
    let state = &snapshot.attempt.state;
    if !state.status().is_queued() {
        return state.is_running();
    }
    match waits_for(snapshot) {
        _ if blocking_pause(snapshot, pauses).is_some() => false,
        // The engine has yet to mark it as waiting.
        Some(_) if *state == AttemptState::Queued => true,
        Some(Wait::Ci) => {
            snapshot.steps.last().is_some_and(|it| snapshot.now.0 - it.started_at.0 < LONGEST_WAIT_FOR_CI)
        }
        Some(_) => false,
        None => true,
    }
}

/// When to poll the attempt's pull request again: soon after a step, and less often as time passes. None if it has
/// none and expects none.
pub fn next_poll(snapshot: &AttemptSnapshot) -> Option<Timestamp> {
    let (state, delivery) = (&snapshot.attempt.state, &snapshot.attempt.delivery);
    let is_given_up =
        matches!(state, AttemptState::Cancelled | AttemptState::Dropped(_) | AttemptState::Done(Outcome::Discarded));
    let is_wanted =
        !is_given_up && !delivery.landing.is_merged() && (delivery.pull_request.is_some() || delivery.awaits_start);
    let since_last_step = snapshot.steps.last().map(|step| snapshot.now.0 - step.ended_at.unwrap_or(step.started_at).0);
    let interval = since_last_step.map_or(LONGEST_POLL_INTERVAL, |quiet| quiet / 4);
    is_wanted.then(|| Timestamp(snapshot.now.0 + interval.clamp(SHORTEST_POLL_INTERVAL, LONGEST_POLL_INTERVAL)))
}

/// What is stored about the queue as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct QueueState {
    /// A usage limit stays here past its reset until the agent works again, so that the user is told only once.
    pub pauses: Vec<Pause>,
    /// The cause of the latest failures, and how many in a row had it.
    pub failures: Option<(ErrorCode, u32)>,
}

impl QueueState {
    /// Counts an attempt that ended, with `error` if it failed. Returns the pause that this calls for.
    pub fn count_ending(&mut self, error: Option<&Error>) -> Option<Pause> {
        let earlier = self.failures.take();
        let error = error?;
        let in_a_row = 1 + earlier.filter(|(code, _)| *code == error.code).map_or(0, |(_, count)| count);
        self.failures = Some((error.code, in_a_row));
        (in_a_row >= FAILURES_TO_PAUSE).then(|| Pause::RepeatedFailure { error: error.clone() })
    }

    /// Adds a pause, in place of one with the same cause. Returns whether the user should be told.
    pub fn add_pause(&mut self, pause: Pause) -> bool {
        let has_same_cause = |other: &Pause| match (other, &pause) {
            (Pause::UsageLimit { agent: one, .. }, Pause::UsageLimit { agent: another, .. }) => one == another,
            (Pause::Worker { name: one, .. }, Pause::Worker { name: another, .. }) => one == another,
            (Pause::Team { site_url: one, .. }, Pause::Team { site_url: another, .. }) => one == another,
            (Pause::Forge { site_url: one, .. }, Pause::Forge { site_url: another, .. }) => one == another,
            (one, another) => std::mem::discriminant(one) == std::mem::discriminant(another),
        };
        let is_new = !self.pauses.iter().any(has_same_cause);
        self.pauses.retain(|other| !has_same_cause(other));
        // A service that doesn't answer shows in the queue, and wakes nobody.
        let is_worth_telling = is_new && !matches!(pause, Pause::Forge { .. } | Pause::Team { .. });
        self.pauses.push(pause);
        is_worth_telling
    }
}
