//! What the engine does with an attempt: it begins and ends steps, and records where the attempt stops.

use super::{candidates, investigation};
use crate::error::{Error, ErrorCode, Recovery};
use crate::model::Comparison;
use crate::model::{
    AttemptState, FixStage, Landing, Outcome, Pause, Question, ReviewAuthor, Step, StepKind, StepStatus, Timestamp,
    Wait,
};
use crate::workflow::decide::RETRIES_AFTER_CRASH;
use crate::workflow::{Budget, Effect, Notice, Transition};
use chrono::TimeDelta;

/// For how long an agent is left alone that doesn't say when its usage limit ends.
const UNKNOWN_RESET: TimeDelta = TimeDelta::minutes(30);
/// For how long a service is left alone that doesn't answer.
const SERVICE_PAUSE: TimeDelta = TimeDelta::minutes(1);

#[derive(Debug, Clone, PartialEq)]
pub enum EngineEvent {
    StepBegan(StepKind),
    StepSucceeded(Step),
    StepFailed(Step, StepFailure),
    /// The step was told to stop, by a cancel or because Orchai is quitting.
    StepStopped(Step),
    /// Orchai crashed during the step. `can_continue` says that its agent had already answered, or that its job is
    /// still on a worker.
    StepInterrupted {
        step: Step,
        can_continue: bool,
    },
    /// What an interrupted agent left in the worktree is about to be set aside.
    WorkSetAside,
    /// The failures of the checks go back to whoever wrote the fix, in these words.
    RepairRequested(String),
    CandidatesWanted,
    CandidatesCompared(Box<Comparison>),
    /// The ticket could not be read or claimed before a step.
    PreStepCheckFailed(Error),
    /// The attempt returns to the queue, where it keeps its place.
    PutBack,
    Waits(Wait),
    Asks(Question),
    Finished(Outcome),
    Failed(Error),
}

#[derive(Debug, Clone, PartialEq)]
pub struct StepFailure {
    pub error: Error,
    /// When the usage limit that caused it ends.
    pub resets_at: Option<Timestamp>,
}

impl From<Error> for StepFailure {
    fn from(error: Error) -> Self {
        Self { error, resets_at: None }
    }
}

pub(super) fn apply(t: &mut Transition, event: EngineEvent) {
    match event {
        EngineEvent::StepBegan(kind) => begin_step(t, kind),
        EngineEvent::StepSucceeded(step) => end_step(t, step, StepStatus::Succeeded, None),
        EngineEvent::StepFailed(step, _) | EngineEvent::StepStopped(step) if !t.attempt.state.is_running() => {
            end_step(t, step, StepStatus::Cancelled, None)
        }
        EngineEvent::StepFailed(step, failure) => fail_step(t, step, failure),
        EngineEvent::StepStopped(step) => {
            end_step(t, step, StepStatus::Deferred, None);
            put_back(t);
        }
        EngineEvent::StepInterrupted { step, can_continue } => {
            end_step(t, step, if can_continue { StepStatus::Deferred } else { StepStatus::Interrupted }, None)
        }
        EngineEvent::WorkSetAside => {
            if t.attempt.policy.fix_stage().has_conflict() {
                t.attempt.policy.set_fix_stage(FixStage::PrepareConflict);
            }
        }
        EngineEvent::RepairRequested(body) => t.add_review(t.request(ReviewAuthor::Checks, t.before.fix(), body)),
        EngineEvent::PreStepCheckFailed(error) => fail_pre_step_check(t, error),
        EngineEvent::CandidatesWanted => candidates::add(t),
        EngineEvent::CandidatesCompared(comparison) => candidates::choose_winner(t, comparison),
        EngineEvent::PutBack => put_back(t),
        EngineEvent::Waits(wait) => {
            // Siblings wait for the CI of the subtask that is landing, but not for people.
            if wait != Wait::Ci {
                t.give_up_turn_to_land();
            }
            if wait == Wait::Approvals && t.attempt.state != AttemptState::Waiting {
                t.notify(Notice::ApprovalWanted);
            }
            t.set_state(AttemptState::Waiting);
        }
        EngineEvent::Asks(question) => end_attempt(t, AttemptState::NeedsInput(question)),
        EngineEvent::Finished(outcome) => end_attempt(t, AttemptState::Done(outcome)),
        EngineEvent::Failed(error) => {
            // A retry counts crashes from zero.
            t.attempt.facts.interrupted_runs = 0;
            investigation::grade_failure(t, None, &error);
            end_attempt(t, AttemptState::Failed(error));
        }
    }
}

fn begin_step(t: &mut Transition, kind: StepKind) {
    t.set_state(AttemptState::Running(kind));
    // The folder may have gone since its setup. A crash after it is made again must not hide that.
    t.attempt.facts.is_set_up = t.before.is_set_up();
    if let (Some(_), Budget::UpTo(share)) = (kind.role(), t.before.budget()) {
        t.attempt.facts.reserved_usd = Some(share);
    }
    // The turn to land lasts through the sync, its checks and its review, but not through another round of coding.
    if kind == StepKind::Land && t.attempt.delivery.landing == Landing::NotYet {
        t.attempt.delivery.landing = Landing::HasTurn;
    } else if kind == StepKind::Develop {
        t.give_up_turn_to_land();
    }
    // A new analysis is of the ticket as it is now, unless the user has yet to read what a stranger added.
    if matches!(kind, StepKind::Analyze | StepKind::Plan | StepKind::Reproduce)
        && t.tracking.stale
        && !t.sync.untrusted
        && t.before.is_chosen()
    {
        t.effects.push(Effect::ForgetBasis);
    }
}

fn end_step(t: &mut Transition, step: Step, status: StepStatus, error: Option<Error>) {
    let facts = &mut t.attempt.facts;
    facts.reserved_usd = None;
    if step.kind.role().is_some() {
        facts.interrupted_runs = match status {
            StepStatus::Interrupted => facts.interrupted_runs + 1,
            StepStatus::Running | StepStatus::Deferred => facts.interrupted_runs,
            StepStatus::Succeeded | StepStatus::Failed | StepStatus::Cancelled => 0,
        };
    }
    if (step.kind, status) == (StepKind::Develop, StepStatus::Succeeded) {
        let fallback = t.before.project.settings.fallback_agent.clone();
        facts.fallback_developer = fallback.filter(|agent| step.agent.as_ref() == Some(&agent.command));
    }
    t.effects.push(Effect::EndStep { step, status, error });
}

fn fail_step(t: &mut Transition, step: Step, StepFailure { error, resets_at }: StepFailure) {
    let now = t.before.now;
    let lost_in_a_row = t
        .before
        .steps
        .iter()
        .rev()
        .filter(|it| it.id != step.id)
        .take_while(|it| it.status == StepStatus::Interrupted && it.ended_with(ErrorCode::JobLost));
    let may_try_again = lost_in_a_row.count() < RETRIES_AFTER_CRASH as usize;
    let pause = match error.code.recovery() {
        // The worker has a pause of its own, which was added when it failed.
        Recovery::Retry if error.code == ErrorCode::WorkerUnavailable => {
            end_step(t, step, StepStatus::Deferred, Some(error));
            return put_back(t);
        }
        Recovery::Retry if error.code == ErrorCode::JobLost && may_try_again => {
            end_step(t, step, StepStatus::Interrupted, Some(error));
            return put_back(t);
        }
        Recovery::Pause => Pause::Blocked { error: error.clone() },
        Recovery::Retry if error.code == ErrorCode::UsageLimit => {
            let until = resets_at.filter(|reset| *reset > now).unwrap_or(Timestamp(now.0 + UNKNOWN_RESET));
            Pause::UsageLimit { agent: step.agent.clone().unwrap_or_default(), until }
        }
        Recovery::Retry if error.code != ErrorCode::JobLost && t.attempt.delivery.uses_forge() => Pause::Forge {
            site_url: t.before.forge_site().cloned(),
            error: error.clone(),
            until: Timestamp(now.0 + SERVICE_PAUSE),
        },
        Recovery::Ask if error.code == ErrorCode::CostCap => {
            end_step(t, step, StepStatus::Deferred, Some(error));
            return end_attempt(t, AttemptState::NeedsInput(Question::CostCap));
        }
        Recovery::Retry | Recovery::Ask => {
            investigation::grade_failure(t, Some(&step), &error);
            end_step(t, step, StepStatus::Failed, Some(error.clone()));
            return end_attempt(t, AttemptState::Failed(error));
        }
    };
    end_step(t, step, StepStatus::Deferred, Some(error));
    put_back(t);
    t.effects.push(Effect::Pause(pause));
}

fn fail_pre_step_check(t: &mut Transition, error: Error) {
    let is_about_the_ticket = matches!(error.code, ErrorCode::NotFound | ErrorCode::Forbidden | ErrorCode::Rejected);
    match t.before.site_to_claim_on.clone().filter(|_| !is_about_the_ticket) {
        _ if !t.attempt.state.is_open() => {}
        Some(site_url) => {
            put_back(t);
            t.effects.push(Effect::Pause(Pause::Team {
                site_url,
                error,
                until: Timestamp(t.before.now.0 + SERVICE_PAUSE),
            }));
        }
        None => end_attempt(t, AttemptState::Failed(error)),
    }
}

fn put_back(t: &mut Transition) {
    t.set_state(if t.before.has_begun() { AttemptState::Waiting } else { AttemptState::Queued });
}

/// Ends the engine's work on the attempt, and tells the user.
fn end_attempt(t: &mut Transition, state: AttemptState) {
    let error = state.error().cloned();
    // A series asks nothing once its budget is spent, and a trial's failures are in its report.
    let ends_quietly = t.attempt.policy.as_trial().is_some()
        || (t.attempt.series_id.is_some() && state.question() == Some(Question::CostCap));
    t.set_state(if ends_quietly { AttemptState::Done(Outcome::Investigated) } else { state });
    // The user hears of a group of candidates once, when its chosen attempt ends.
    let is_in_background = t.attempt.facts.group.is_some() && (!t.before.is_chosen() || candidates::hand_over(t));
    if !ends_quietly && !is_in_background {
        t.notify(Notice::Ended);
        t.effects.push(Effect::CountEnding(error));
    }
}
