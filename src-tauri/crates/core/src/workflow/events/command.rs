//! What a person, or an agent on their behalf, asks of an attempt.

use super::port;
use super::{RelativeEvent, handling, step};
use super::{candidates, investigation};
use crate::error::Result;
use crate::model::{
    Action, Actor, AgentConfig, ArchitectStage, Attempt, AttemptId, AttemptState, CommitId, Conflict, FixStage,
    Handling, HeldComment, LineComment, Outcome, PlannedSubtask, Question, Review, ReviewAuthor, ReviewVerdict,
    TicketStatus, WorktreeId,
};
use crate::model::{BisectTask, SeriesId, TestSet};
use crate::workflow::actions::{self, is_a_dead_end, is_unstarted_subtask};
use crate::workflow::{Effect, Transition, agent_access};

/// A command goes to the ticket's chosen attempt, except for `Choose`, `CancelAttempt` and `Backport`.
#[derive(Debug, Clone)]
pub enum Command {
    /// Continues from where the attempt stopped. One that reached its end starts over.
    Retry,
    Start,
    Restart(AgentConfig),
    AddAttempt(AgentConfig),
    Choose,
    Overrule,
    Cancel,
    /// Cancels this attempt alone. For the chosen attempt, it is the same as `Cancel`.
    CancelAttempt,
    MoveToFront,
    /// `commit` is the fix that the user read.
    Feedback {
        body: String,
        comments: Vec<LineComment>,
        commit: Option<CommitId>,
    },
    /// The user's edits in the worktree have been committed as the fix.
    IncludeEdits,
    Recheck,
    /// Adapts the fix of `of_attempt` to the branch that it conflicts with, in a new attempt that uses this worktree.
    Port {
        of_attempt: AttemptId,
        conflict: Conflict,
        worktree_id: WorktreeId,
    },
    /// Like `Port`, for a branch that the fix may also apply to cleanly. The chosen attempt stays.
    Backport {
        conflict: Conflict,
        worktree_id: WorktreeId,
    },
    Sweep(Option<SeriesId>),
    Bisect(TestSet, BisectTask),
    /// Changes who resolves the open conflict.
    Resolve {
        by_agent: bool,
    },
    /// Says how the ticket is to be handled. Its options are clean.
    Handle(Handling),
    ApprovePlan(Vec<PlannedSubtask>),
    PlanAgain {
        advice: String,
    },
    ApproveSubtask,
    SkipSubtask,
    /// This copy of Orchai has taken the ticket from a teammate.
    TakeOver,
    /// The user has read what changed in the ticket since its analysis.
    AcceptChanges,
    /// The user has been shown the whole of a ticket from an untrusted reporter.
    MarkTicketShown,
    /// The user has been shown the comments that are held on the pull request.
    MarkCommentsShown,
}

impl Command {
    /// The action whose rules the command has to pass. None if it checks its own.
    fn action(&self) -> Option<Action> {
        Some(match self {
            Self::Retry => Action::Retry,
            Self::Start => Action::Start,
            Self::Restart(_) => Action::Restart,
            Self::AddAttempt(_) => Action::AddAttempt,
            Self::Choose => Action::Choose,
            Self::Overrule => Action::Overrule,
            Self::Cancel => Action::Cancel,
            Self::MoveToFront => Action::MoveToFront,
            Self::Feedback { .. } => Action::SendFeedback,
            Self::IncludeEdits => Action::IncludeEdits,
            Self::Recheck => Action::Recheck,
            Self::ApprovePlan(_) => Action::ApprovePlan,
            Self::PlanAgain { .. } => Action::PlanAgain,
            Self::ApproveSubtask => Action::ApproveSubtask,
            Self::SkipSubtask => Action::SkipSubtask,
            Self::TakeOver => Action::TakeOver,
            Self::Sweep(_) => Action::Sweep,
            Self::Bisect(_, BisectTask::FindCulprit { .. }) => Action::FindCulprit,
            Self::Bisect(_, BisectTask::TestBranches { .. }) => Action::TestBranches,
            Self::Backport { .. } => Action::Apply,
            Self::CancelAttempt
            | Self::Port { .. }
            | Self::Resolve { .. }
            | Self::Handle(_)
            | Self::AcceptChanges
            | Self::MarkTicketShown
            | Self::MarkCommentsShown => return None,
        })
    }
}

pub(super) fn apply(t: &mut Transition, actor: Actor, command: Command) -> Result<()> {
    let author = match actor {
        Actor::Person => ReviewAuthor::User,
        Actor::Agent => agent_access::check_command(t.before, &command).map(|()| ReviewAuthor::Assistant)?,
    };
    command.action().map_or(Ok(()), |action| actions::require(action, t.before))?;
    let is_sweep = t.attempt.policy.as_reproduce().is_some();
    match command {
        Command::Handle(_) if is_sweep => investigation::queue_fix_then(t, actor, command),
        Command::Restart(agents) if is_sweep => {
            t.attempt.facts.agents = agents;
            investigation::sweep_again(t, None);
        }
        Command::Feedback { body, .. } if is_sweep => {
            t.add_review(t.request(author, None, body));
            investigation::sweep_again(t, None);
        }
        Command::Sweep(series_id) => investigation::sweep(t, series_id),
        Command::Bisect(tests, task) => investigation::bisect(t, tests, task),
        Command::Retry => return retry(t, actor),
        Command::Start => start(t),
        Command::Restart(agents) => t.start_over(t.fresh_policy(), agents),
        Command::AddAttempt(agents) => {
            let attempt = t.new_candidate(t.fresh_policy(), agents);
            let answers = t.answers_for(&attempt);
            t.effects.extend([Effect::AddAttempt(Box::new(attempt)), Effect::MarkByHand]);
            t.effects.extend(answers);
        }
        Command::Choose => {
            candidates::mark_decided(t);
            choose(t);
        }
        Command::Overrule => {
            t.attempt.facts.overruled = true;
            t.attempt.policy.set_fix_stage(FixStage::Develop);
            requeue_by_hand(t);
        }
        Command::CancelAttempt if !t.before.is_chosen() => super::relative::apply(t, RelativeEvent::Cancel),
        Command::Cancel | Command::CancelAttempt => {
            t.send_to_others(|other| other.state.is_open(), RelativeEvent::Cancel);
            super::relative::apply(t, RelativeEvent::Cancel);
        }
        Command::MoveToFront => t.effects.push(Effect::MoveToFront),
        Command::Feedback { body, .. } if is_planning(&t.attempt) => {
            return apply(t, actor, Command::PlanAgain { advice: body });
        }
        Command::Feedback { body, comments, commit } => {
            t.add_review(Review { comments, ..t.request(author, commit.as_ref(), body) });
            // Before there is a fix, feedback answers the analyst, who reads the ticket again.
            if t.attempt.policy.fix_stage().is_declined() {
                t.attempt.policy.set_fix_stage(FixStage::Analyze);
            }
            requeue_by_hand(t);
        }
        Command::IncludeEdits => {
            t.mark_all_requests_handled();
            t.attempt.policy.set_fix_stage(FixStage::EditedByHand);
            step::retire_ports(t);
            requeue_by_hand(t);
        }
        Command::Recheck => {
            t.attempt.evidence = None;
            t.attempt.facts.test_results.clear();
            t.effects.push(Effect::ForgetBaseline);
            requeue_by_hand(t);
        }
        Command::Port { of_attempt, conflict, worktree_id } => return port::add(t, &of_attempt, conflict, worktree_id),
        Command::Backport { conflict, worktree_id } => return port::add_backport(t, conflict, worktree_id),
        Command::Resolve { by_agent } => {
            actions::require_not_open(&t.before.ticket, &t.attempt)?;
            t.attempt.facts.conflict.iter_mut().for_each(|conflict| conflict.by_agent = by_agent);
            requeue_by_hand(t);
        }
        Command::Handle(how) => return handling::apply(t, how),
        Command::ApprovePlan(subtasks) => {
            approve_plan(t, subtasks)?;
            requeue_by_hand(t);
        }
        Command::PlanAgain { advice } => plan_again(t, advice),
        Command::ApproveSubtask => {
            let review = t.request(ReviewAuthor::User, t.before.fix(), String::new());
            t.add_review(Review { verdict: ReviewVerdict::Approve, handled: true, ..review });
            requeue_by_hand(t);
        }
        Command::SkipSubtask => {
            super::relative::apply(t, RelativeEvent::Skip);
            t.wake_parent();
        }
        Command::TakeOver if t.attempt.state.is_stopped() => resume(t),
        Command::TakeOver => t.effects.push(Effect::MarkByHand),
        Command::AcceptChanges => t.effects.push(Effect::ForgetBasis),
        Command::MarkTicketShown => {
            t.attempt.facts.was_shown_to_user = true;
            t.effects.push(Effect::ForgetBasis);
        }
        Command::MarkCommentsShown => {
            let comments = t.attempt.delivery.pull_request.iter_mut().flat_map(|pull| &mut pull.held_comments);
            comments.for_each(|comment| comment.seen = true);
        }
    }
    Ok(())
}

/// Whether the Architect has the attempt, and has not produced a fix yet.
fn is_planning(attempt: &Attempt) -> bool {
    attempt.policy.as_architect().is_some_and(|state| state.stage != ArchitectStage::Finished)
}

fn requeue_by_hand(t: &mut Transition) {
    t.effects.push(Effect::MarkByHand);
    t.requeue();
}

fn retry(t: &mut Transition, actor: Actor) -> Result<()> {
    match t.attempt.state {
        AttemptState::Failed(_)
        | AttemptState::Cancelled
        | AttemptState::Dropped(_)
        | AttemptState::NeedsInput(Question::Subtasks)
        | AttemptState::Done(Outcome::TakenElsewhere) => {
            resume(t);
            Ok(())
        }
        AttemptState::NeedsInput(Question::UntrustedReporter | Question::CostCap | Question::Held) => {
            apply(t, actor, Command::Start)
        }
        _ => apply(t, actor, Command::Restart(AgentConfig::default())),
    }
}

/// Queues an attempt that stopped, along with its subtasks that did.
pub(super) fn resume(t: &mut Transition) {
    if is_a_dead_end(t.before) {
        return t.start_over(t.fresh_policy(), t.attempt.facts.agents.clone());
    }
    requeue_by_hand(t);
    if t.attempt.facts.group.as_ref().is_some_and(|group| !group.is_decided) {
        t.before.rivals().for_each(|rival| t.send(&rival.id, RelativeEvent::Uncancel));
    }
    for (subtask, _) in &t.before.subtasks {
        if matches!(subtask.status, TicketStatus::Error | TicketStatus::Cancelled)
            || subtask.outcome == Some(Outcome::NoChange)
            || subtask.question == Some(Question::Subtasks)
        {
            t.send(&subtask.chosen_attempt_id, RelativeEvent::ParentRetried);
        }
    }
}

fn start(t: &mut Transition) {
    if is_unstarted_subtask(&t.attempt) {
        return t.start_subtask();
    }
    if t.attempt.state.question() == Some(Question::CostCap) {
        t.attempt.facts.spent_at_renewal_usd = t.before.spent_usd;
        t.send_to_others(|other| other.state.question() == Some(Question::CostCap), RelativeEvent::Requeue);
    } else {
        release_held_comments(t);
    }
    requeue_by_hand(t);
}

/// Hands the reporter's comments to the developer. If the user was shown some, one that came later stays held.
fn release_held_comments(t: &mut Transition) {
    let Some(pull) = &mut t.attempt.delivery.pull_request else { return };
    let none_seen = !pull.held_comments.iter().any(|comment| comment.seen);
    let released: Vec<HeldComment> = pull.held_comments.extract_if(.., |comment| comment.seen || none_seen).collect();
    for comment in released {
        t.add_review(t.quote_reporter(t.before.fix(), &comment.author, &comment.body));
    }
}

/// Makes this attempt the chosen one. It takes over the delivery, and with it any pull request.
pub(super) fn choose(t: &mut Transition) {
    if t.before.is_chosen() {
        return;
    }
    take_choice(t);
    if t.attempt.state == AttemptState::Done(Outcome::FixReady) && t.attempt.delivery.wants_pull_request {
        requeue_by_hand(t);
    }
}

pub(super) fn take_choice(t: &mut Transition) {
    let former = t.before.chosen_attempt();
    t.attempt.replaced_by = None;
    t.attempt.delivery = former.delivery.clone();
    t.effects.push(Effect::Choose(t.attempt.id.clone()));
    t.send(&former.id, RelativeEvent::NoLongerChosen);
}

pub(super) fn approve_plan(t: &mut Transition, subtasks: Vec<PlannedSubtask>) -> Result<()> {
    let stage = step::stage_after_plan(subtasks.len(), !t.before.subtasks.is_empty());
    let Some(state) = t.attempt.policy.as_architect_mut() else { return Ok(()) };
    state.options.check_leaves(subtasks.len())?;
    state.plan.iter_mut().for_each(|plan| plan.subtasks = subtasks.clone());
    state.stage = stage;
    if stage == ArchitectStage::Split {
        state.to_create = subtasks;
    }
    Ok(())
}

fn plan_again(t: &mut Transition, advice: String) {
    for (subtask, _) in t.before.subtasks.iter().filter(|(subtask, _)| !subtask.is_landed_or_skipped()) {
        t.send(&subtask.chosen_attempt_id, RelativeEvent::Skip);
    }
    if !advice.is_empty() {
        t.add_review(t.request(ReviewAuthor::User, None, advice));
    }
    t.change_architect(|state| {
        state.stage = ArchitectStage::Plan;
        state.corrections = 0;
    });
    requeue_by_hand(t);
}
