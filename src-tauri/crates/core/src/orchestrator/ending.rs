//! Where a ticket is left when its driver stops, and what that means for the queue.

use super::situation::Situation;
use super::steps::Failure;
use crate::error::{Error, ErrorCode, Result};
use crate::model::{Pause, Question, Step, StepStatus, TicketId, TicketStatus, Timestamp};
use crate::notifier;
use crate::store::tickets::Standing;
use crate::store::{Db, queue, steps, subtasks, tickets};
use chrono::TimeDelta;

/// This many failures in a row with one cause point to the set-up rather than to the tickets.
const FAILURES_TO_PAUSE: u32 = 3;
/// How long to leave an agent alone that doesn't say when its limit resets.
const UNKNOWN_RESET: TimeDelta = TimeDelta::minutes(30);

/// Returns the ticket to the queue, where it keeps its place.
pub fn put_back(db: &Db, situation: &Situation) -> Result<()> {
    let status = if situation.has_begun() { TicketStatus::Waiting } else { TicketStatus::Pending };
    tickets::set_standing(db, &situation.ticket.id, &Standing::Open(status))
}

/// Ends the engine's work on a ticket, and tells the user.
pub fn settle(db: &Db, situation: &Situation, standing: &Standing) -> Result<()> {
    tickets::set_standing(db, &situation.ticket.id, standing)?;
    subtasks::update_route(db, &situation.ticket.id, |route| route.landing &= route.landed)?;
    notifier::ticket_ended(db, &situation.ticket.id, standing)?;
    let Standing::Failed(error) = standing else { return queue::update(db, |state| state.failures = None) };
    let in_a_row = queue::update(db, |state| {
        let earlier = state.failures.filter(|(code, _)| *code == error.code).map_or(0, |(_, count)| count);
        state.failures = Some((error.code, earlier + 1));
        earlier + 1
    })?;
    if in_a_row >= FAILURES_TO_PAUSE {
        pause(db, situation, Pause::RepeatedFailure { error: error.clone() })?;
    }
    Ok(())
}

pub fn give_up(db: &Db, situation: &Situation) -> Result<()> {
    let error = Error::new(
        ErrorCode::Interrupted,
        "Orchai was cut short three times during the same agent run.",
        "What each run left is kept under refs/orchai. Find out what stops Orchai, such as a lack of memory, then retry the ticket.",
    );
    // Marking the last one as failed lets a retry count from zero.
    if let Some(step) = situation.steps.iter().rfind(|step| step.status == StepStatus::Interrupted) {
        steps::set_status(db, step, StepStatus::Failed, Some(&error))?;
    }
    settle(db, situation, &Standing::Failed(error))
}

/// `stopped` says that the step was told to stop, by a cancel or because Orchai is quitting.
pub fn step_failed(db: &Db, situation: &Situation, step: &Step, failure: Failure, stopped: bool) -> Result<()> {
    use ErrorCode::{
        AgentLoggedOut, AgentMissing, AgentTooOld, CostCap, DiskFull, GitUnavailable, SandboxFailed, UsageLimit,
    };
    let Failure { error, resets_at } = failure;
    if !tickets::get(db, &step.ticket_id)?.status.is_running() {
        return steps::set_status(db, step, StepStatus::Cancelled, None);
    }
    if stopped {
        steps::set_status(db, step, StepStatus::Deferred, None)?;
        return put_back(db, situation);
    }
    let not_the_tickets_fault = match error.code {
        UsageLimit => {
            let now = Timestamp::now();
            let until = resets_at.filter(|reset| *reset > now).unwrap_or(Timestamp(now.0 + UNKNOWN_RESET));
            Pause::UsageLimit { agent: step.agent.clone().unwrap_or_default(), until }
        }
        AgentMissing
        | AgentLoggedOut
        | AgentTooOld
        | ErrorCode::AgentCantStart
        | SandboxFailed
        | ErrorCode::HostRefused
        | ErrorCode::MachineFault
        | GitUnavailable
        | ErrorCode::RepositoryMissing
        | DiskFull => Pause::Blocked { error: error.clone() },
        ErrorCode::Unreachable | ErrorCode::RateLimited if situation.ticket.is_on_github() => {
            Pause::Github { error: error.clone(), until: in_a_minute() }
        }
        CostCap => {
            steps::set_status(db, step, StepStatus::Deferred, Some(&error))?;
            return settle(db, situation, &Standing::NeedsInput(Question::CostCap));
        }
        _ => {
            steps::set_status(db, step, StepStatus::Failed, Some(&error))?;
            return settle(db, situation, &Standing::Failed(error));
        }
    };
    steps::set_status(db, step, StepStatus::Deferred, Some(&error))?;
    put_back(db, situation)?;
    pause(db, situation, not_the_tickets_fault)
}

/// For a team's ticket that could not be read or claimed.
pub fn not_cleared(db: &Db, id: &TicketId, error: Error) -> Result<()> {
    let situation = Situation::read(db, id)?;
    let is_the_tickets_own = matches!(error.code, ErrorCode::NotFound | ErrorCode::Forbidden | ErrorCode::Rejected);
    match situation.claim_on.clone().filter(|_| !is_the_tickets_own) {
        _ if !situation.ticket.status.is_open() => Ok(()),
        Some(site_url) => {
            put_back(db, &situation)?;
            pause(db, &situation, Pause::Team { site_url, error, until: in_a_minute() })
        }
        None => settle(db, &situation, &Standing::Failed(error)),
    }
}

/// For a subtask that was sent on while its root is given up, or with a teammate.
pub fn not_claimed(db: &Db, situation: &Situation) -> Result<()> {
    let error = Error::wrong_state(
        format!("This copy of Orchai doesn't hold ticket {}.", subtasks::root(db, &situation.ticket.id)?.artifact_id),
        "Retry that ticket, or take it over.",
    );
    settle(db, situation, &Standing::Failed(error))
}

fn in_a_minute() -> Timestamp {
    Timestamp(Timestamp::now().0 + TimeDelta::minutes(1))
}

/// Tells the user only of a pause that wasn't there.
fn pause(db: &Db, situation: &Situation, pause: Pause) -> Result<()> {
    let same = |other: &Pause| match (other, &pause) {
        (Pause::UsageLimit { agent: one, .. }, Pause::UsageLimit { agent: another, .. }) => one == another,
        (Pause::Team { site_url: one, .. }, Pause::Team { site_url: another, .. }) => one == another,
        (one, another) => std::mem::discriminant(one) == std::mem::discriminant(another),
    };
    let known = queue::update(db, |state| {
        let known = state.pauses.iter().any(same);
        state.pauses.retain(|other| !same(other));
        state.pauses.push(pause.clone());
        known
    })?;
    // Trouble that passes by itself shows in the queue, and wakes nobody.
    if known || matches!(pause, Pause::Github { .. } | Pause::Team { .. }) {
        Ok(())
    } else {
        notifier::problem(db, &situation.project.id, "The queue is paused", &pause.to_string())
    }
}
