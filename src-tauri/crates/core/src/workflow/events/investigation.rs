//! How a sweep, a bisect or a trial starts, and what its steps find.

use super::{AttemptEvent, Command, RelativeEvent};
use crate::error::{Error, ErrorCode};
use crate::model::{
    Actor, AffectedBranch, AnswerKey, Attempt, AttemptId, AttemptPurpose, AttemptState, BisectResult, BisectState,
    BisectTask, CommitId, Delivery, FixStage, Grade, Outcome, Policy, Question, ReproduceStage, ReproduceState,
    SeriesId, Step, SweepFinding, TestOutcome, TestSet,
};
use crate::workflow::{AttemptSnapshot, Effect, Notice, Transition};

#[derive(Debug, Clone)]
pub enum InvestigationEvent {
    /// The ticket's sweep is to have a test written within this series' budget, unless it has kept one.
    SweepWanted(Option<SeriesId>),
    /// The reproducer has ended. `tests` is set if they fail.
    Reproduced {
        report: String,
        finding: Box<SweepFinding>,
        tests: Option<TestSet>,
        signature: Option<String>,
    },
    /// The base is now at this commit.
    BaseMoved(CommitId),
    Retested(Box<SweepFinding>),
    CommitTested(CommitId, TestOutcome),
    Bisected(Box<BisectResult>),
    BranchTested(AffectedBranch),
    TrialPrepared(Box<AnswerKey>),
    Graded(Grade),
}

pub(super) fn apply(t: &mut Transition, event: InvestigationEvent) {
    use InvestigationEvent::*;
    match (event, &mut t.attempt.policy) {
        // A kept test is run again with no agent.
        (SweepWanted(_), Policy::Reproduce(state)) if state.tests.is_some() => {}
        (SweepWanted(series_id), _) => {
            if may_have_been_declined(t.before) {
                t.set_state(AttemptState::NeedsInput(Question::UntrustedReporter));
            }
            sweep_again(t, series_id);
        }
        (Reproduced { report, finding, tests, signature }, Policy::Reproduce(state)) => {
            t.attempt.summary = Some(finding.summary.clone());
            t.attempt.reports.analyst_report = Some(report);
            **state = ReproduceState { stage: ReproduceStage::Finished, finding: Some(*finding), tests, signature };
        }
        (BaseMoved(tip), Policy::Reproduce(state)) => {
            let last_tried = match (&t.attempt.state, &state.stage) {
                (AttemptState::Done(Outcome::Investigated), _) => state.finding.as_ref().map(|it| &it.commit),
                // Only the run on that commit was given up, and not the test.
                (AttemptState::Cancelled | AttemptState::Failed(_), ReproduceStage::Retest(commit)) => Some(commit),
                _ => None,
            };
            if state.tests.is_some() && last_tried.is_some_and(|commit| *commit != tip) {
                state.stage = ReproduceStage::Retest(tip);
                t.attempt.facts.commit_runs.clear();
                t.requeue();
            }
        }
        (Retested(finding), Policy::Reproduce(state)) => {
            let passes = !finding.reproduction.has_failing_test();
            state.tests.take_if(|_| passes);
            (state.stage, state.finding) = (ReproduceStage::Finished, Some(*finding));
            t.effects.extend(passes.then_some(Effect::Notify(Notice::KeptTestPasses)));
        }
        (CommitTested(commit, outcome), _) => t.attempt.facts.commit_runs.push((commit, outcome)),
        (Bisected(found), Policy::Bisect(state)) => {
            if let BisectTask::FindCulprit { result, .. } = &mut state.task {
                *result = Some(found);
            }
        }
        (BranchTested(found), Policy::Bisect(state)) => {
            if let BisectTask::TestBranches { waiting, tested } = &mut state.task {
                waiting.retain(|(branch, _)| *branch != found.branch);
                tested.push(found);
            }
        }
        (TrialPrepared(key), Policy::Trial(state)) => state.answer_key = Some(*key),
        (Graded(grade), Policy::Trial(state)) => state.grade = Some(grade),
        // The attempt's policy was changed while the step ran.
        (
            Reproduced { .. }
            | BaseMoved(_)
            | Retested(_)
            | Bisected(_)
            | BranchTested(_)
            | TrialPrepared(_)
            | Graded(_),
            _,
        ) => {}
    }
}

/// Whether an untrusted reporter's ticket was cancelled before any agent read it. Cancelling is how the user declines a
/// held ticket, so a sweep of the whole backlog must hold it again.
fn may_have_been_declined(sweep: &AttemptSnapshot) -> bool {
    let is_unread = sweep.sync.untrusted && sweep.steps.is_empty();
    is_unread && sweep.is_chosen() && sweep.attempt.state == AttemptState::Cancelled
}

/// Sweeps the ticket. An attempt that has done nothing yet becomes the sweep. Any other keeps its work, and stays chosen.
pub(super) fn sweep(t: &mut Transition, series_id: Option<SeriesId>) {
    let (before, policy) = (t.before, Policy::Reproduce(Box::default()));
    let is_untouched = before.steps.is_empty()
        && before.other_attempts.is_empty()
        && before.worktree.is_none()
        && (t.attempt.state.status().is_queued() || t.attempt.state.question() == Some(Question::UntrustedReporter));
    t.effects.push(Effect::MarkByHand);
    match before.sweep() {
        Some(sweep) => t.send(&sweep.id, InvestigationEvent::SweepWanted(series_id)),
        None if is_untouched => {
            (t.attempt.purpose, t.attempt.policy) = (AttemptPurpose::Investigation, policy);
            t.attempt.series_id = series_id;
        }
        None => t.effects.push(Effect::AddAttempt(Box::new(Attempt { series_id, ..t.new_attempt(policy) }))),
    }
}

pub(super) fn sweep_again(t: &mut Transition, series_id: Option<SeriesId>) {
    let Policy::Reproduce(state) = &mut t.attempt.policy else { return };
    if t.attempt.state.is_running() {
        return;
    }
    state.stage = ReproduceStage::Write;
    t.attempt.series_id = series_id;
    if t.attempt.state.question() != Some(Question::UntrustedReporter) {
        t.requeue();
    }
}

/// Gives a ticket that was only swept its first attempt at a fix, and returns that attempt's id.
pub(super) fn queue_fix(t: &mut Transition, delivery: Delivery, is_held: bool) -> AttemptId {
    let mut attempt = Attempt { delivery, ..t.new_attempt(Policy::Fix(FixStage::Analyze)) };
    if is_held {
        attempt.state = AttemptState::NeedsInput(Question::UntrustedReporter);
    }
    let has_finding = t.attempt.policy.as_reproduce().is_some_and(|state| state.finding.is_some());
    if !has_finding {
        super::relative::apply(t, RelativeEvent::Cancel);
    }
    t.attempt.delivery = t.attempt.delivery.to_user();
    let (id, answers) = (attempt.id.clone(), t.answers_for(&attempt));
    t.add_and_choose(attempt);
    t.effects.extend(answers);
    id
}

/// Like [`queue_fix`], for a command that says how the ticket is to be handled.
pub(super) fn queue_fix_then(t: &mut Transition, actor: Actor, command: Command) {
    let id = queue_fix(t, t.attempt.delivery.clone(), false);
    t.send(&id, AttemptEvent::Command(actor, command));
}

/// Starts a search or a test of branches, in place of one of the same kind that is still open.
pub(super) fn bisect(t: &mut Transition, tests: TestSet, task: BisectTask) {
    let kind = std::mem::discriminant(&task);
    let is_same_kind = |state: &BisectState| std::mem::discriminant(&state.task) == kind;
    t.send_to_others(|it| it.state.is_open() && it.policy.as_bisect().is_some_and(is_same_kind), RelativeEvent::Cancel);
    let attempt = t.new_attempt(Policy::Bisect(Box::new(BisectState { tests, task })));
    t.effects.extend([Effect::AddAttempt(Box::new(attempt)), Effect::MarkByHand]);
}

/// Turns a failure into a grade, if the attempt is a run of a trial. An agent that fails has not solved its ticket.
/// Any other failure says nothing about the agent.
pub(super) fn grade_failure(t: &mut Transition, step: Option<&Step>, error: &Error) {
    use ErrorCode::{AgentFailed, Stalled, Timeout};
    let is_agents_fault =
        step.is_some_and(|step| step.agent.is_some()) && matches!(error.code, AgentFailed | Timeout | Stalled);
    if let Policy::Trial(state) = &mut t.attempt.policy {
        state.grade.get_or_insert(Grade { solved: is_agents_fault.then_some(false), message: error.message.clone() });
    }
}
