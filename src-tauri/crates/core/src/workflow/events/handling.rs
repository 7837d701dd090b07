//! The command that says how a ticket is to be handled: as one fix or by the Architect, and with which options.

use super::{RelativeEvent, command};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Action, AgentConfig, ArchitectOptions, ArchitectStage, AttemptState, BranchChoice, ForgeRef, Handling, Outcome,
    Policy, Question, SubtaskMode,
};
use crate::workflow::actions;
use crate::workflow::{AttemptSnapshot, Effect, Transition};

/// Sets the handling, and lets the attempt continue if it had stopped or waited to be started.
pub(super) fn apply(t: &mut Transition, handling: Handling) -> Result<()> {
    match handling {
        Handling::Fix { branch, pull_request, candidates } => {
            t.attempt.facts.candidate_settings = candidates.or(t.attempt.facts.candidate_settings.take());
            as_fix(t, branch, pull_request)?
        }
        Handling::Architect { options } => to_architect(t, options)?,
    }
    if t.attempt.replaced_by.is_some() {
        return Ok(());
    }
    if t.attempt.state.is_stopped() || t.attempt.state.question() == Some(Question::UntrustedReporter) {
        command::resume(t);
    }
    t.effects.push(Effect::MarkByHand);
    t.send_to_subtasks(&RelativeEvent::ParentStartedByHand);
    Ok(())
}

fn as_fix(t: &mut Transition, branch: BranchChoice, pull_request: bool) -> Result<()> {
    let (before, delivery) = (t.before, &mut t.attempt.delivery);
    if pull_request {
        actions::require(Action::OpenPullRequest, before)?;
    }
    match branch {
        BranchChoice::Named { name } if Some(name.as_str()) == delivery.branch.as_deref() => {}
        BranchChoice::Named { .. } if before.worktree.is_some() || before.parent.is_some() => {
            return Err(Error::wrong_state(
                msg!("ticket-already-started", ticket = before.ticket, branch = before.target_branch()),
                msg!("ticket-already-started-hint"),
            ));
        }
        BranchChoice::Named { name } => delivery.branch = Some(name.into()),
        BranchChoice::OfIssue { or_default: false } if delivery.branch.is_none() => {
            return Err(Error::wrong_state(
                msg!("ticket-no-parent-branch", ticket = before.ticket),
                msg!("ticket-no-parent-branch-hint"),
            ));
        }
        BranchChoice::Default | BranchChoice::OfIssue { .. } => {}
    }
    delivery.wants_pull_request |= pull_request;
    if pull_request && t.attempt.state == AttemptState::Done(Outcome::FixReady) {
        t.requeue();
    }
    t.start_subtask();
    Ok(())
}

fn to_architect(t: &mut Transition, options: ArchitectOptions) -> Result<()> {
    let before = t.before;
    if let BranchChoice::Named { name } = &options.branch {
        before.project.refuse_trunk(name, None)?;
    }
    if options.pull_request {
        actions::require(Action::OpenPullRequest, before)?;
    }
    let mode = subtask_mode(before, &options);
    let people_can_approve =
        mode != SubtaskMode::Local && before.project.forge.as_ref().is_none_or(|forge| forge.features.approvals);
    if options.minimum_approvals > 2 && !people_can_approve {
        return Err(Error::invalid(msg!("approvals-too-many"), msg!("approvals-too-many-hint")));
    }
    actions::require(Action::HandToArchitect, before)?;
    t.attempt.delivery.subtask_mode = mode;
    t.attempt.delivery.wants_pull_request |= options.pull_request || mode != SubtaskMode::Local;
    if options.pull_request
        && before.attempt.policy.as_architect().is_some()
        && t.attempt.state == AttemptState::Done(Outcome::FixReady)
    {
        t.requeue();
    }
    let Some(current) = before.attempt.policy.as_architect() else {
        if before.attempt.state.status().is_queued() && before.steps.is_empty() && before.worktree.is_none() {
            t.attempt.policy = Policy::architect(options);
        } else {
            actions::require(Action::Restart, before)?;
            t.start_over(Policy::architect(options), AgentConfig::default());
        }
        return Ok(());
    };
    let shape = |options: &ArchitectOptions| {
        (options.depth, options.split_by, options.planner_chooses_count, options.branch.clone())
    };
    let is_unsplit =
        before.subtasks.is_empty() && matches!(current.stage, ArchitectStage::Plan | ArchitectStage::Approve);
    if is_unsplit && !before.attempt.state.is_running() && shape(&options) != shape(&current.options) {
        t.attempt.policy = Policy::architect(options);
        t.requeue();
        return Ok(());
    }
    if !options.reviewers.is_empty() {
        t.change_architect(|state| state.options.reviewers = options.reviewers.clone());
    }
    raise_options(t, &options);
    if let (ArchitectStage::Approve, false, Some(plan)) = (current.stage, options.review_plan, &current.plan) {
        command::approve_plan(t, plan.subtasks.clone())?;
        t.requeue();
    }
    Ok(())
}

/// Changes how a tree is run, at every level. Its shape stays as it was planned.
pub(super) fn raise_options(t: &mut Transition, new: &ArchitectOptions) {
    t.change_architect(|state| {
        state.options.orchestrate |= new.orchestrate;
        // Resuming without the option must not lower the number of approvals.
        state.options.minimum_approvals = state.options.minimum_approvals.max(new.minimum_approvals);
    });
    if new.orchestrate {
        t.start_subtask();
    }
    t.send_to_subtasks(&RelativeEvent::ParentOptionsRaised(new.clone()));
}

/// Where the Architect's subtasks go. Once it has chosen its feature branch, that no longer changes.
fn subtask_mode(before: &AttemptSnapshot, options: &ArchitectOptions) -> SubtaskMode {
    let delivery = &before.attempt.delivery;
    if before.attempt.policy.as_architect().is_some_and(|state| state.feature_branch.is_some()) {
        return delivery.subtask_mode;
    }
    let is_own_issue = |forge: &&ForgeRef| before.ticket.source.tracker().is_some_and(|tracker| forge.hosts(tracker));
    match before.project.forge.as_ref().filter(is_own_issue) {
        Some(forge) if forge.features.sub_issues => SubtaskMode::SubIssues,
        None if !options.pull_request && !delivery.wants_pull_request => SubtaskMode::Local,
        Some(_) | None => SubtaskMode::PullRequests,
    }
}
