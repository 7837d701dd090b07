//! What a ticket's tracker says about it: it may be dropped, come back, be answered or pass to a teammate.

use super::RelativeEvent;
use crate::model::Reproduction;
use crate::model::{
    AttemptState, Claim, Delivery, DropReason, FixStage, NoteKind, Outcome, Policy, Question, Thread, Timestamp,
};
use crate::workflow::{Effect, Notice, Transition, claim};
use chrono::TimeDelta;

/// Work stops this long before its claim expires, so that it has ended when a teammate's begins.
const CLAIM_MARGIN: TimeDelta = TimeDelta::minutes(2);

/// These go to the ticket's chosen attempt.
#[derive(Debug, Clone)]
pub enum TrackerEvent {
    /// The ticket was read. `drop_reason` is None while it is wanted.
    Read { drop_reason: Option<DropReason>, is_before_step: bool },
    /// The tracker has begun or ceased to say that the problem is back.
    RegressionChanged { has_regressed: bool },
    /// Its reporter has said more since the analysis.
    ReporterAnswered,
    /// The comments by which copies of Orchai claim it were read. `own_copy` is set in team mode.
    NotesRead { thread: Thread, own_copy: Option<String> },
    /// A subtask's own issue now matches a tracker's filter, which starts the subtask.
    SubIssueMatched,
    /// A poll or the user queues a ticket that Orchai already has. That only matters for one that was only swept.
    Queued { delivery: Box<Delivery>, trusted: bool },
}

pub(super) fn apply(t: &mut Transition, event: TrackerEvent) {
    match event {
        TrackerEvent::Read { drop_reason, .. } if drop_reason == t.tracking.departure => {}
        TrackerEvent::Read { drop_reason: Some(reason), is_before_step } => drop_ticket(t, reason, is_before_step),
        TrackerEvent::Read { drop_reason: None, .. } => bring_back(t),
        TrackerEvent::RegressionChanged { has_regressed } => {
            t.sync.has_regressed = has_regressed;
            // It was closed and reopened between two polls.
            if has_regressed && t.tracking.departure.is_none() {
                t.sync.was_closed = true;
                bring_back(t);
            }
        }
        TrackerEvent::ReporterAnswered => {
            // The answer of an untrusted reporter waits for the user to read it.
            if t.attempt.state == AttemptState::NeedsInput(Question::NeedInfo) && !t.sync.untrusted {
                t.attempt.policy.set_fix_stage(FixStage::Analyze);
                t.requeue();
            }
            // A sweep spends more only if the user has asked the reporter.
            let sweep_waits = t.attempt.state == AttemptState::Done(Outcome::Investigated)
                && t.before.ticket.reproduction == Some(Reproduction::NeedInfo);
            if sweep_waits && t.before.question_was_sent() && !t.sync.untrusted {
                super::investigation::sweep_again(t, None);
            }
        }
        TrackerEvent::NotesRead { thread, own_copy } => record_notes(t, &thread, own_copy.as_deref()),
        TrackerEvent::SubIssueMatched => t.start_subtask(),
        TrackerEvent::Queued { delivery, trusted } => {
            if t.attempt.policy.as_reproduce().is_some() {
                t.sync.untrusted |= !trusted;
                super::investigation::queue_fix(t, *delivery, !trusted);
            }
        }
    }
}

fn drop_ticket(t: &mut Transition, reason: DropReason, is_before_step: bool) {
    let (before, state) = (t.before, &t.before.attempt.state);
    t.tracking.departure = Some(reason);
    t.sync.was_closed |= reason == DropReason::Closed || t.sync.status_was_set;
    t.send_to_others(|other| other.state.is_open(), RelativeEvent::Dropped);
    // Merging a pull request closes its issue, and the attempt then ends by itself.
    let may_be_merged = reason == DropReason::Closed && !is_before_step && t.attempt.delivery.pull_request.is_some();
    let stops = (state.is_open() || state.question().is_some()) && !may_be_merged;
    if stops {
        t.set_state(AttemptState::Dropped(state.question()));
        t.send_to_subtasks(&RelativeEvent::Cancel);
    }
    let has_work = !before.steps.is_empty() || !before.other_attempts.is_empty();
    if (stops && has_work) || *state == AttemptState::Done(Outcome::FixReady) {
        t.notify(Notice::Dropped(reason));
    }
}

fn bring_back(t: &mut Transition) {
    t.tracking.departure = None;
    let was_closed = std::mem::take(&mut t.sync.was_closed);
    t.send_to_others(|other| matches!(other.state, AttemptState::Dropped(_)), RelativeEvent::Uncancel);
    match t.attempt.state {
        AttemptState::Dropped(None | Some(Question::Subtasks)) => resume(t),
        AttemptState::Dropped(Some(question)) => t.set_state(AttemptState::NeedsInput(question)),
        AttemptState::Done(Outcome::Applied | Outcome::Merged | Outcome::NoChange | Outcome::Discarded)
            if was_closed =>
        {
            begin_again(t)
        }
        AttemptState::Failed(_) if was_closed => resume(t),
        _ => {}
    }
}

/// Queues the attempt again, along with its subtasks that were cancelled.
fn resume(t: &mut Transition) {
    t.requeue();
    t.send_to_subtasks(&RelativeEvent::Uncancel);
}

/// Gives a reopened ticket a new attempt and a new budget. The earlier attempts stay, with their worktrees.
fn begin_again(t: &mut Transition) {
    let mut attempt = t.new_attempt(Policy::Fix(FixStage::Analyze));
    attempt.facts.spent_at_renewal_usd = t.before.spent_usd;
    attempt.delivery = Delivery { wants_pull_request: t.take_delivery().wants_pull_request, ..Delivery::default() };
    if t.sync.untrusted {
        attempt.state = AttemptState::NeedsInput(Question::UntrustedReporter);
        attempt.ended_at = Some(t.before.now);
        t.effects.extend(t.tracking.claim.as_ref().filter(|claim| claim.mine).map(|_| Effect::SyncWithTracker));
    }
    t.tracking.in_base = false;
    t.sync.reported_outcome = None;
    t.sync.status_was_set = false;
    t.replace_with(attempt);
    t.effects.push(Effect::ForgetBasis);
    t.notify(Notice::Reopened);
}

fn record_notes(t: &mut Transition, thread: &Thread, own_copy: Option<&str>) {
    if let Some(posted) = t.sync.pending_comment.take_if(|pending| thread.has(&pending.id)) {
        match posted.kind {
            NoteKind::Outcome | NoteKind::Question => t.sync.reported_outcome = posted.outcome,
            NoteKind::Release | NoteKind::Takeover => {
                t.sync.reported_outcome = None;
                t.sync.claim_expires_at = None;
            }
            NoteKind::Claim => {}
        }
    }
    t.tracking.claim = own_copy.and_then(|own_copy| claim::holder(thread, own_copy));
    match t.tracking.claim {
        Some(Claim { mine: false, .. }) => return leave_to_teammate(t),
        Some(Claim { mine: true, until, .. }) => {
            let by_own_clock = |until: Timestamp| Timestamp(t.before.now.0 + (until.0 - thread.now.0) - CLAIM_MARGIN);
            t.sync.claim_expires_at = until.map(by_own_clock);
        }
        None => {}
    }
    if t.attempt.state == AttemptState::Done(Outcome::TakenElsewhere) && t.tracking.departure.is_none() {
        resume(t);
    }
}

fn leave_to_teammate(t: &mut Transition) {
    t.sync.claim_expires_at = None;
    t.sync.pending_comment = None;
    t.send_to_others(|other| other.state.is_open(), RelativeEvent::Cancel);
    if t.attempt.state.is_open() {
        t.set_state(AttemptState::Done(Outcome::TakenElsewhere));
        t.send_to_subtasks(&RelativeEvent::Cancel);
    }
}
