//! What the user can do with a ticket now. The front ends show these lists, and commands enforce the same rules.

use super::{AttemptSnapshot, Decision, decide, ports};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Action, Actions, ArchitectStage, Attempt, AttemptState, Outcome, Policy, Project, Question, Reproduction, TestSet,
    Ticket, TicketStatus, WorktreeStatus,
};
use strum::VariantArray;

/// The actions of a ticket, from the snapshot of its chosen attempt.
pub fn of_ticket(snapshot: &AttemptSnapshot) -> Actions {
    let is_offered = |action: &Action| require(*action, snapshot).is_ok() && is_useful(*action, snapshot);
    let offered: Vec<_> = Action::VARIANTS.iter().copied().filter(is_offered).collect();
    Actions {
        suggested: next_actions(snapshot).iter().copied().filter(|action| offered.contains(action)).collect(),
        offered,
    }
}

/// The actions that concern one attempt, chosen or not.
pub fn of_attempt(snapshot: &AttemptSnapshot) -> Vec<Action> {
    use Action::{Apply, Choose, ReadDiff, RemoveWorktree, RestoreWorktree, SendFeedback};
    let own: &[Action] = match snapshot.is_chosen() {
        true => &[ReadDiff, Apply, SendFeedback, RestoreWorktree, RemoveWorktree],
        false => &[ReadDiff, Apply, Choose, RemoveWorktree],
    };
    own.iter().copied().filter(|action| require(*action, snapshot).is_ok() && is_useful(*action, snapshot)).collect()
}

/// Refuses an action that the attempt's state doesn't allow, and says why.
pub fn require(action: Action, snapshot: &AttemptSnapshot) -> Result<()> {
    let (ticket, attempt, state) = (&snapshot.ticket, &snapshot.attempt, &snapshot.attempt.state);
    let stage = attempt.policy.fix_stage();
    let architect_stage = attempt.policy.as_architect().map(|architect| architect.stage);
    let refuse_if = |is_refused: bool, message, hint| match is_refused {
        true => Err(Error::wrong_state(message, hint)),
        false => Ok(()),
    };
    let not_open = || require_not_open(ticket, attempt);
    let not_merged = || {
        let is_merged = snapshot.chosen_attempt().delivery.landing.is_merged();
        refuse_if(is_merged, msg!("ticket-merged", ticket), msg!("ticket-merged-hint"))
    };
    let not_a_subtask =
        || refuse_if(snapshot.parent.is_some(), msg!("ticket-is-subtask", ticket), msg!("ticket-is-subtask-hint"));
    match action {
        Action::ReadLogs => Ok(()),
        _ if attempt.policy.as_trial().is_some() && action != Action::Cancel => {
            Err(Error::wrong_state(msg!("ticket-is-trial"), msg!("ticket-is-trial-hint")))
        }
        Action::TakeOver => Ok(()),
        Action::ReadDiff => snapshot.with_fix().map(drop),
        Action::Apply => require_applicable(snapshot),
        Action::Retry | Action::RestoreWorktree => not_open(),
        Action::RemoveWorktree if !snapshot.is_chosen() => require_idle(snapshot),
        // Removing the chosen attempt's worktree may close the ticket.
        Action::RemoveWorktree | Action::Discard if snapshot.attempts().any(|it| it.state.is_open()) => {
            Err(busy(ticket))
        }
        Action::RemoveWorktree | Action::Discard => Ok(()),
        Action::Restart => not_open().and_then(|()| not_merged()),
        Action::Recheck => not_open().and_then(|()| snapshot.with_fix().map(drop)),
        Action::HandToArchitect => not_a_subtask(),
        Action::SendFeedback => {
            not_open()?;
            refuse_if(stage.has_conflict(), msg!("ticket-has-conflict", ticket), msg!("ticket-has-conflict-hint"))?;
            not_merged()
        }
        Action::Overrule => {
            not_open()?;
            refuse_if(!stage.is_declined(), msg!("ticket-no-verdict", ticket), msg!("ticket-no-verdict-hint"))
        }
        Action::Start if is_unstarted_subtask(attempt) => Ok(()),
        Action::Start => not_open().and_then(|()| match state.question() {
            Some(Question::UntrustedReporter | Question::CostCap) => Ok(()),
            Some(Question::Approval | Question::Plan) => {
                Err(Error::wrong_state(msg!("ticket-not-held", ticket), msg!("ticket-approve-instead-hint")))
            }
            _ => Err(Error::wrong_state(msg!("ticket-not-held", ticket), msg!("ticket-retry-hint"))),
        }),
        Action::AddAttempt => {
            not_a_subtask().and_then(|()| not_merged())?;
            refuse_if(
                architect_stage.is_some(),
                msg!("ticket-with-architect", ticket),
                msg!("ticket-start-over-hint"),
            )?;
            refuse_if(
                state.question() == Some(Question::UntrustedReporter),
                msg!("ticket-not-started", ticket),
                msg!("ticket-not-started-hint"),
            )?;
            refuse_if(
                attempt.policy.investigates(),
                msg!("ticket-only-swept", ticket),
                msg!("ticket-only-swept-hint"),
            )?;
            refuse_if(is_over(snapshot), msg!("ticket-closed", ticket), msg!("ticket-start-over-hint"))
        }
        Action::Sweep => {
            not_a_subtask().and_then(|()| require_check(&snapshot.project))?;
            // Its sweep would be an attempt beside the held one, and so would not be held.
            let is_held = state.question() == Some(Question::UntrustedReporter) && !attempt.policy.investigates();
            let has_history = !snapshot.steps.is_empty() || !snapshot.other_attempts.is_empty();
            refuse_if(is_held && has_history, msg!("ticket-not-started", ticket), msg!("ticket-not-started-hint"))
        }
        Action::QueueFix => {
            let has_fix_attempt = attempt.policy.as_reproduce().is_none();
            refuse_if(has_fix_attempt, msg!("ticket-already-queued", ticket), msg!("ticket-retry-hint"))
        }
        Action::FindCulprit | Action::TestBranches => require_failing_tests(snapshot).map(drop),
        Action::Choose => require_choosable(snapshot).and_then(|()| not_a_subtask()).and_then(|()| not_merged()),
        Action::Cancel => {
            let has_ended = matches!(state.status(), TicketStatus::Done | TicketStatus::Error)
                && !snapshot.attempts().any(|attempt| attempt.state.is_open());
            refuse_if(has_ended, msg!("ticket-ended", ticket), msg!("ticket-ended-hint"))
        }
        Action::MoveToFront => {
            refuse_if(!state.status().is_queued(), msg!("ticket-not-queued", ticket), msg!("ticket-not-queued-hint"))
        }
        Action::ApprovePlan => {
            not_open()?;
            let has_none = architect_stage != Some(ArchitectStage::Approve);
            refuse_if(has_none, msg!("ticket-no-waiting-plan", ticket), msg!("ticket-no-waiting-plan-hint"))
        }
        Action::PlanAgain => {
            not_open()?;
            let has_none = architect_stage.is_none() || attempt.delivery.landing.is_merged();
            refuse_if(has_none, msg!("ticket-no-plan", ticket), msg!("ticket-no-plan-hint"))
        }
        Action::ApproveSubtask => {
            not_open()?;
            let hint = msg!("ticket-not-awaiting-approval-hint");
            refuse_if(state.question() != Some(Question::Approval), msg!("ticket-not-awaiting-approval", ticket), hint)
        }
        Action::SkipSubtask => {
            let is_refused = snapshot.parent.is_none() || state.outcome() == Some(Outcome::Merged);
            refuse_if(is_refused, msg!("ticket-not-open-subtask", ticket), msg!("ticket-not-open-subtask-hint"))
        }
        Action::OpenPullRequest if snapshot.project.forge.is_some() => Ok(()),
        Action::OpenPullRequest => {
            Err(Error::invalid(msg!("no-forge", project = snapshot.project.name), msg!("no-forge-hint")))
        }
        Action::AskAboutFix => not_open().and_then(|()| snapshot.with_fix().map(drop)),
        Action::AskReporter => {
            let sweep_asks = attempt.policy.investigates() && ticket.reproduction == Some(Reproduction::NeedInfo);
            let has_question = state.question() == Some(Question::NeedInfo) || (sweep_asks && !state.is_open());
            let can_ask = has_question && ticket.source.tracker().is_some();
            refuse_if(!can_ask, msg!("no-question-for-reporter", ticket), msg!("no-question-for-reporter-hint"))?;
            refuse_if(
                snapshot.question_was_sent(),
                msg!("question-already-sent", ticket),
                msg!("question-already-sent-hint"),
            )
        }
        Action::Snooze => refuse_if(
            ticket.triage.inbox.is_none(),
            msg!("ticket-not-in-inbox", ticket),
            msg!("ticket-not-in-inbox-hint"),
        ),
        Action::Dismiss => {
            let has_no_verdict = state.outcome() != Some(Outcome::NoChange);
            refuse_if(has_no_verdict, msg!("nothing-to-dismiss", ticket), msg!("nothing-to-dismiss-hint"))
        }
        Action::IncludeEdits => {
            not_open()?;
            let hint = msg!("ticket-no-worktree-hint");
            refuse_if(snapshot.editable_worktree().is_none(), msg!("ticket-no-worktree", ticket), hint)
        }
    }
}

/// Whether an action that is allowed is also worth showing. Scripts may, for example, discard a ticket twice.
fn is_useful(action: Action, snapshot: &AttemptSnapshot) -> bool {
    let (ticket, attempt, state) = (&snapshot.ticket, &snapshot.attempt, &snapshot.attempt.state);
    let (outcome, is_root) = (state.outcome(), snapshot.parent.is_none());
    let is_deleted = snapshot.worktree.as_ref().map(|worktree| worktree.status == WorktreeStatus::Deleted);
    let architect = attempt.policy.as_architect();
    match action {
        Action::ReadDiff
        | Action::Overrule
        | Action::Start
        | Action::AddAttempt
        | Action::ApproveSubtask
        | Action::AskAboutFix
        | Action::AskReporter
        | Action::Snooze
        | Action::IncludeEdits => true,
        Action::Sweep => !state.is_open() && snapshot.fix().is_none() && !ticket.is_closed(),
        Action::QueueFix | Action::FindCulprit | Action::TestBranches => !state.is_open(),
        Action::Dismiss => ticket.triage.inbox.is_some(),
        Action::ReadLogs => !snapshot.steps.is_empty(),
        Action::Apply => snapshot.fix().is_some() && attempt.open_conflict().is_none(),
        Action::SendFeedback => outcome != Some(Outcome::Merged) && (attempt.is_analyzed() || !is_root),
        Action::Retry => state.is_stopped() || (!is_root && outcome == Some(Outcome::NoChange)),
        Action::Restart | Action::Recheck => outcome != Some(Outcome::Merged) && !attempt.policy.investigates(),
        Action::Choose => !snapshot.is_chosen(),
        Action::Cancel => state.question().is_some() || snapshot.attempts().any(|attempt| attempt.state.is_open()),
        Action::MoveToFront => is_root && architect.is_none(),
        Action::Discard => is_root && !ticket.is_closed(),
        Action::HandToArchitect => !state.is_open() && architect.is_none() && !attempt.delivery.landing.is_merged(),
        Action::ApprovePlan => state.question() == Some(Question::Plan),
        Action::PlanAgain => {
            architect.is_some_and(|it| it.plan.is_some())
                && !matches!(outcome, Some(Outcome::Applied | Outcome::Merged))
        }
        Action::SkipSubtask => !ticket.is_closed(),
        Action::OpenPullRequest => outcome == Some(Outcome::FixReady),
        Action::TakeOver => {
            outcome == Some(Outcome::TakenElsewhere) || ticket.tracking.claim.as_ref().is_some_and(|claim| !claim.mine)
        }
        Action::RestoreWorktree => is_deleted == Some(true),
        Action::RemoveWorktree => is_deleted == Some(false),
    }
}

/// The usual ways to continue from the attempt's state. Those that are not offered are left out afterwards.
fn next_actions(snapshot: &AttemptSnapshot) -> &'static [Action] {
    use Action::*;
    match &snapshot.attempt.state {
        AttemptState::Done(Outcome::FixReady) => &[ReadDiff, Apply, OpenPullRequest, SendFeedback],
        AttemptState::Done(Outcome::TakenElsewhere) => &[TakeOver],
        AttemptState::Done(Outcome::Investigated) => match snapshot.ticket.reproduction {
            Some(Reproduction::Reproduces | Reproduction::SameFailure) => &[QueueFix, FindCulprit],
            Some(Reproduction::NeedInfo) => &[SendFeedback, AskReporter],
            Some(Reproduction::NotReproduced) => &[SendFeedback, QueueFix],
            None => &[Sweep, QueueFix],
        },
        AttemptState::Done(Outcome::NoChange) if snapshot.parent.is_some() => &[ReadLogs, Retry, SkipSubtask],
        AttemptState::Done(Outcome::NoChange) if snapshot.worktree.is_some() => &[ReadLogs, SendFeedback, Dismiss],
        AttemptState::Done(Outcome::NoChange) => &[SendFeedback, Overrule, Dismiss],
        AttemptState::NeedsInput(question) => match question {
            Question::NeedInfo | Question::NoVerdict => &[SendFeedback, AskReporter, Overrule],
            Question::TooBig => &[HandToArchitect, Overrule],
            Question::Blocked => &[ReadLogs, SendFeedback],
            Question::UntrustedReporter | Question::CostCap => &[Start, Cancel],
            Question::Conflict => &[IncludeEdits],
            Question::Plan => &[ApprovePlan, PlanAgain],
            Question::Subtasks => &[PlanAgain],
            Question::Held => &[Start, SkipSubtask],
            Question::Approval => &[ReadDiff, ApproveSubtask, SendFeedback],
        },
        AttemptState::Failed(_) | AttemptState::Cancelled | AttemptState::Dropped(_) => &[ReadLogs, Retry, SkipSubtask],
        AttemptState::Done(Outcome::Applied | Outcome::Merged | Outcome::PullRequest | Outcome::Discarded)
        | AttemptState::Queued
        | AttemptState::Waiting
        | AttemptState::Running(_) => &[],
    }
}

/// Refuses while the engine works on this attempt or on the chosen one. Worktrees and branches change only then.
pub fn require_idle(snapshot: &AttemptSnapshot) -> Result<()> {
    if !snapshot.attempt.state.is_open() && !snapshot.ticket.status.is_open() {
        return Ok(());
    }
    Err(busy(&snapshot.ticket))
}

fn busy(ticket: &Ticket) -> Error {
    Error::wrong_state(msg!("ticket-busy", ticket), msg!("ticket-busy-hint"))
}

pub(super) fn require_not_open(ticket: &Ticket, attempt: &Attempt) -> Result<()> {
    if !attempt.state.is_open() {
        return Ok(());
    }
    Err(busy(ticket))
}

fn require_applicable(snapshot: &AttemptSnapshot) -> Result<()> {
    if snapshot.parent.is_some() {
        let message = msg!("cant-apply-subtask", ticket = snapshot.ticket.artifact_id);
        return Err(Error::wrong_state(message, msg!("cant-apply-subtask-hint")));
    }
    require_idle(snapshot)?;
    let checked = snapshot.attempt.evidence.as_ref().map(|evidence| &evidence.commit);
    if snapshot.attempt.facts.conflict.is_some() && checked != snapshot.fix() {
        return Err(Error::wrong_state(msg!("resolution-unchecked"), msg!("resolution-unchecked-hint")));
    }
    Ok(())
}

/// Refuses work that needs the project's check command, if it has none.
pub fn require_check(project: &Project) -> Result<()> {
    match project.settings.commands.check {
        Some(_) => Ok(()),
        None => Err(Error::invalid(msg!("no-check-command"), msg!("no-check-command-hint"))),
    }
}

/// The tests that show the ticket's bug, or why other commits can't be tested for it.
pub fn require_failing_tests(snapshot: &AttemptSnapshot) -> Result<TestSet> {
    let message = msg!("ticket-has-no-test", ticket = snapshot.ticket);
    let tests = snapshot.failing_tests().ok_or_else(|| Error::wrong_state(message, msg!("ticket-has-no-test-hint")))?;
    require_check(&snapshot.project).map(|()| tests)
}

fn require_choosable(snapshot: &AttemptSnapshot) -> Result<()> {
    let (ticket, chosen) = (&snapshot.ticket, snapshot.chosen_attempt());
    if snapshot.attempt.policy.investigates() {
        return Err(Error::wrong_state(
            msg!("attempt-makes-no-fix", number = snapshot.attempt.number),
            msg!("attempt-makes-no-fix-hint"),
        ));
    }
    if is_over(snapshot) {
        return Err(Error::wrong_state(msg!("ticket-closed", ticket), msg!("ticket-start-over-hint")));
    }
    // A step of the chosen attempt may be pushing, or making subtasks.
    if chosen.delivery.wants_pull_request || matches!(chosen.policy, Policy::Architect(_)) {
        require_not_open(ticket, chosen)?;
    }
    let is_unfinished =
        |attempt: &Attempt| attempt.policy.as_architect().is_some_and(|it| it.stage != ArchitectStage::Finished);
    if is_unfinished(chosen) || is_unfinished(ports::candidate_of(snapshot, &snapshot.attempt)) {
        return Err(Error::wrong_state(msg!("ticket-plan-unfinished", ticket), msg!("ticket-start-over-hint")));
    }
    Ok(())
}

/// Whether the ticket is closed here, or is no longer this copy's to work on.
fn is_over(snapshot: &AttemptSnapshot) -> bool {
    let state = &snapshot.chosen_attempt().state;
    snapshot.ticket.is_closed()
        || matches!(state, AttemptState::Done(Outcome::TakenElsewhere) | AttemptState::Dropped(_))
}

/// Whether a subtask waits for someone to start it, and nobody has opened a pull request for it.
pub(super) fn is_unstarted_subtask(attempt: &Attempt) -> bool {
    attempt.delivery.awaits_start && attempt.delivery.pull_request.is_none()
}

/// Whether resuming a stopped subtask would only give the same result.
pub(super) fn is_a_dead_end(snapshot: &AttemptSnapshot) -> bool {
    use crate::error::ErrorCode::{ChecksFailed, Rejected};
    let state = &snapshot.attempt.state;
    let was_refused = state.error().is_some_and(|error| matches!(error.code, ChecksFailed | Rejected))
        && matches!(decide(snapshot), Decision::Fail(_));
    snapshot.parent.is_some() && (state.outcome() == Some(Outcome::NoChange) || was_refused)
}
