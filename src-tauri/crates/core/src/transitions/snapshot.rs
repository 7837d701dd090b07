//! Reads all that the state machine needs to know about an attempt.

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Attempt, AttemptId, Ticket, TicketId, Timestamp, WorktreeId};
use crate::store::series;
use crate::store::{
    Db, attempts, projects, queue, reviews, settings, steps, subtasks, tickets, trackers, tracking, worktrees,
};
use crate::workflow::Budget;
use crate::workflow::{AttemptSnapshot, Parent, claim};

pub fn read(db: &Db, id: &AttemptId) -> Result<AttemptSnapshot> {
    around(db, attempts::get(db, id)?)
}

/// The snapshot of a ticket's chosen attempt.
pub fn of_chosen(db: &Db, id: &TicketId) -> Result<AttemptSnapshot> {
    around(db, attempts::chosen(db, id)?)
}

/// The snapshot of the attempt that a worktree belongs to.
pub fn of_worktree(db: &Db, id: &WorktreeId) -> Result<AttemptSnapshot> {
    around(db, attempts::of_worktree(db, id)?.ok_or_else(|| Error::not_found(msg!("item-ticket-of-worktree")))?)
}

/// The ticket's site, if it is shared with a team and this copy has no claim on it that is still valid.
pub fn site_to_claim_on(db: &Db, root: &Ticket) -> Result<Option<String>> {
    let Some(tracker) = root.source.tracker() else { return Ok(None) };
    let needs_claim = trackers::options_for(db, root)?.team
        && !claim::is_ours(root, &tracking::sync_state(db, &root.id)?, Timestamp::now());
    Ok(needs_claim.then(|| tracker.site_url.clone()))
}

fn around(db: &Db, attempt: Attempt) -> Result<AttemptSnapshot> {
    let ticket = tickets::get(db, &attempt.ticket_id)?;
    let worktree = attempt.worktree_id.as_ref().map(|id| worktrees::get(db, id)).transpose()?;
    let tracker = ticket.tracker_id.as_ref().map(|id| trackers::get(db, id)).transpose()?;
    let root = ticket.parent_id.as_ref().map(|parent| subtasks::root(db, parent)).transpose()?;
    let (now, project) = (Timestamp::now(), projects::get(db, &ticket.project_id)?);
    Ok(AttemptSnapshot {
        now,
        usage_limits: if project.settings.fallback_agent.is_some() {
            queue::usage_limits(db, now)?
        } else {
            Vec::new()
        },
        project,
        other_attempts: attempts::others(db, &attempt)?,
        is_checked_out: worktree.as_ref().is_some_and(crate::git::is_checked_out),
        steps: steps::of_attempt(db, &attempt.id)?,
        reviews: reviews::of_attempt(db, &attempt.id)?,
        cost_cap_usd: settings::general(db)?.ticket_cap_usd,
        spent_usd: steps::ticket_spend(db, &ticket.id)?.cost_usd,
        series_budget: attempt
            .series_id
            .as_ref()
            .map_or(Ok(Budget::Unlimited), |id| series::budget(db, id, &attempt.id))?,
        subtasks: subtasks::of_attempt(db, &attempt.id)?,
        parent: read_parent(db, &attempt)?,
        sync: tracking::sync_state(db, &ticket.id)?,
        site_to_claim_on: site_to_claim_on(db, root.as_ref().unwrap_or(&ticket))?
            .filter(|_| !attempt.policy.investigates()),
        sets_status_when_applied: tracker.as_ref().is_some_and(|tracker| tracker.options.applied_status.is_some()),
        tracker_agents: tracker.map(|tracker| tracker.agent_config).unwrap_or_default(),
        ticket,
        attempt,
        worktree,
    })
}

fn read_parent(db: &Db, subtask: &Attempt) -> Result<Option<Parent>> {
    let Some(attempt_id) = subtasks::parent_attempt(db, &subtask.ticket_id)? else { return Ok(None) };
    let policy = attempts::get(db, &attempt_id)?.policy;
    let Some(architect) = policy.as_architect() else { return Ok(None) };
    let mut awaited = None;
    for dependency in &subtask.delivery.depends_on {
        if !tickets::get(db, dependency)?.is_landed_or_skipped() {
            awaited = Some(dependency.clone());
            break;
        }
    }
    Ok(Some(Parent {
        stage: architect.stage,
        options: architect.options.clone(),
        abandoned: subtasks::is_abandoned(db, &attempt_id)?,
        turn_is_taken: subtasks::is_one_landing(db, &attempt_id)?,
        awaited,
        attempt_id,
    }))
}
