//! Connects the state machine to the store: reads an attempt's snapshot, has `workflow` apply an event, and stores the
//! result. This is the only code that writes attempts. Each function runs inside its caller's transaction.

mod snapshot;

pub use snapshot::{of_chosen, of_worktree, read, site_to_claim_on};

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::Project;
use crate::model::{Attempt, AttemptId, Delivery, NewTicket, Pause, Step, StepStatus, TicketId, Timestamp};
use crate::notifier;
use crate::store::sweeps;
use crate::store::{
    Db, attempts, baselines, comments, events, jobs, queue, reviews, schedule, steps, subtasks, tickets, tracking,
};
use crate::workflow::TrackerEvent;
use crate::workflow::{self, AttemptEvent, AttemptSnapshot, Effect, Transition};

/// Applies an event to an attempt.
pub fn send(db: &Db, id: &AttemptId, event: impl Into<AttemptEvent>) -> Result<()> {
    apply(db, &read(db, id)?, event)
}

/// Applies an event to a ticket's chosen attempt.
pub fn send_to_chosen(db: &Db, id: &TicketId, event: impl Into<AttemptEvent>) -> Result<()> {
    apply(db, &of_chosen(db, id)?, event)
}

/// Like [`send`], for a snapshot that was read in this transaction, with nothing written since.
pub fn apply(db: &Db, before: &AttemptSnapshot, event: impl Into<AttemptEvent>) -> Result<()> {
    let Transition { attempt, tracking, sync, effects, .. } = workflow::apply(before, event.into())?;
    if attempt != before.attempt {
        attempts::save_change(db, &attempt)?;
        if before.is_chosen() {
            tickets::show_attempt(db, &attempt)?;
        }
        if let Some(state) = attempt.policy.as_reproduce() {
            sweeps::set_reproduction(db, &attempt.ticket_id, state.finding.as_ref().map(|it| it.reproduction))?;
        }
    }
    if (&tracking, &sync) != (&before.ticket.tracking, &before.sync) {
        tracking::update(db, &attempt.ticket_id, |old_tracking, old_sync| {
            (*old_tracking, *old_sync) = (tracking, sync)
        })?;
    }
    effects.into_iter().try_for_each(|effect| apply_effect(db, before, &attempt, effect))
}

/// Queues a new ticket, or one that was only swept. None if the project already has it otherwise.
pub fn add_ticket(db: &Db, new: &NewTicket, delivery: Delivery) -> Result<Option<TicketId>> {
    let attempt = Attempt { delivery, ..workflow::first_attempt(TicketId::random(), new.trusted, Timestamp::now()) };
    if tickets::insert(db, new, &attempt)? {
        return Ok(Some(attempt.ticket_id));
    }
    match tickets::by_source(db, &new.project_id, &new.source, &new.artifact_id)? {
        Some(known) if sweeps::is_only_swept(db, &known.id)? => {
            let queued = TrackerEvent::Queued { delivery: Box::new(attempt.delivery), trusted: new.trusted };
            send_to_chosen(db, &known.id, queued).map(|()| Some(known.id))
        }
        Some(_) | None => Ok(None),
    }
}

/// Queues the ticket of one run of a trial.
pub fn add_trial_run(db: &Db, new: &NewTicket, attempt: &Attempt) -> Result<()> {
    tickets::insert(db, new, attempt)?;
    events::ticket_changed(db, &attempt.ticket_id)
}

/// Queues a subtask with its first attempt, in its parent's place in the queue. False if its number is taken.
pub fn add_subtask(db: &Db, parent: &AttemptId, new: &NewTicket, attempt: &Attempt) -> Result<bool> {
    if !tickets::insert(db, new, attempt)? {
        return Ok(false);
    }
    subtasks::attach(db, &attempt.ticket_id, parent)?;
    events::ticket_changed(db, &attempt.ticket_id).map(|()| true)
}

fn apply_effect(db: &Db, before: &AttemptSnapshot, attempt: &Attempt, effect: Effect) -> Result<()> {
    let id = &attempt.ticket_id;
    match effect {
        Effect::Send(to, event) => send(db, &to, event),
        Effect::AddAttempt(new) => attempts::save_change(db, &new),
        Effect::Choose(chosen) => {
            tickets::show_attempt(db, &attempts::get(db, &chosen)?)?;
            events::ticket_changed(db, id)
        }
        Effect::AddReview(review) => reviews::insert(db, &review),
        Effect::MarkHandled(review) => reviews::mark_handled(db, &review),
        Effect::Reply(reply) => comments::set_reply(db, &attempt.id, &reply),
        Effect::EndStep { step, status, error } => end_step(db, &step, status, error.as_ref()),
        Effect::Notify(notice) => notifier::about_attempt(db, attempt, notice),
        Effect::Pause(pause) => pause_queue(db, &before.project, pause),
        Effect::CountEnding(error) => match queue::update(db, |state| state.count_ending(error.as_ref()))? {
            Some(pause) => pause_queue(db, &before.project, pause),
            None => Ok(()),
        },
        Effect::MarkByHand if before.ticket.by_hand => Ok(()),
        Effect::MarkByHand => tickets::mark_by_hand(db, id),
        Effect::MoveToFront => tickets::move_to_front(db, id),
        Effect::ForgetBasis => tracking::set_basis(db, id, None),
        Effect::ForgetBaseline => baselines::forget(db, &before.project, &before.with_fix()?.0.fork_commit),
        Effect::PollPullRequest => schedule::poll_pull_request_at(db, id, Some(before.now)),
        Effect::SyncWithTracker => schedule::sync_now(db, id),
    }
}

/// Only a deferred step will collect its jobs from the workers. Any other gives them up as it ends.
fn end_step(db: &Db, step: &Step, status: StepStatus, error: Option<&Error>) -> Result<()> {
    if status != StepStatus::Deferred {
        jobs::release_all_of(db, &step.id)?;
    }
    steps::set_status(db, step, status, error)
}

/// Adds a pause that was caused by work on `project`, and tells the user if it is new.
pub fn pause_queue(db: &Db, project: &Project, pause: Pause) -> Result<()> {
    if queue::update(db, |state| state.add_pause(pause.clone()))? {
        let (settings, limits) = (&project.settings, queue::usage_limits(db, Timestamp::now())?);
        let fallback = settings.fallback_agent.as_ref().filter(|it| limits.iter().all(|(name, _)| *name != it.command));
        let title = match (&pause, fallback) {
            (Pause::UsageLimit { agent, .. }, Some(fallback)) if *agent == settings.agent.command => {
                msg!("notify-fallback-agent", agent = fallback.command)
            }
            _ => msg!("notify-queue-paused"),
        };
        notifier::problem(db, project.visible_id(), &title, &pause.message())?;
    }
    Ok(())
}
