//! Commands for the Architect: approve its plan, and control its subtasks.

use super::Api;
use crate::delivery::Publisher;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Outcome, Pause, PlannedSubtask, Ticket, TicketId, TicketTree, Timestamp, within_limit};
use crate::store::{Db, attempts, queue, schedule, subtasks};
use crate::workflow::{self, Command};
use crate::{orchestrator, transitions};
use futures_util::future::join_all;
use std::collections::BTreeMap;

impl Api {
    /// Approves the plan with these subtasks, which are the planner's as the user edited them. With fewer than two, the
    /// ticket is solved as one fix.
    pub fn approve_plan(&self, id: &TicketId, subtasks: Vec<PlannedSubtask>) -> Result<Ticket> {
        if let Some(fault) = workflow::plan::plan_fault(&subtasks) {
            return Err(Error::invalid(fault, msg!("plan-invalid-hint")));
        }
        subtasks.iter().try_for_each(|subtask| within_limit(msg!("subject-subtask-title"), &subtask.title, 256))?;
        self.command(id, Command::ApprovePlan(subtasks))
    }

    /// Counts the user among those who approve a local subtask.
    pub fn approve_subtask(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::ApproveSubtask)
    }

    /// Continues without a subtask. Those that depend on it start.
    pub fn skip_subtask(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::SkipSubtask)
    }

    /// Skips every subtask that hasn't landed, and asks the planner again, with `advice` if there is any.
    pub fn plan_again(&self, id: &TicketId, advice: &str) -> Result<Ticket> {
        within_limit(msg!("subject-advice"), advice, 100_000)?;
        self.command(id, Command::PlanAgain { advice: advice.trim().to_owned() })
    }

    /// Closes the issues of the subtasks that have not landed. If they stayed open, their label would invite others to
    /// work on them.
    pub(super) async fn withdraw_subtasks(&self, parent: &Ticket) -> Result<()> {
        let publisher = Publisher::new(&self.cx, &self.get_project(&parent.project_id)?, parent);
        for subtask in self.cx.store.read(|db| subtasks::descendants(db, &parent.id))? {
            let delivery = self.cx.store.read(|db| attempts::chosen(db, &subtask.id))?.delivery;
            if !delivery.landing.is_merged() {
                publisher.withdraw(&subtask, &delivery).await?;
            }
        }
        Ok(())
    }

    pub fn get_ticket_tree(&self, id: &TicketId) -> Result<TicketTree> {
        self.cx.store.read(|db| orchestrator::tree(db, id))
    }

    /// Whether something in the ticket's tree runs, could start, or needs only CI to finish.
    pub fn is_moving(&self, id: &TicketId) -> Result<bool> {
        self.cx.store.read(|db| {
            // This is asked after every event, so the usual case is answered without reading the tree.
            for running in attempts::running(db)? {
                if subtasks::root(db, &running.ticket_id)?.id == *id {
                    return Ok(true);
                }
            }
            tree_is_moving(db, id, &queue::pauses(db, Timestamp::now())?)
        })
    }

    /// Polls every pull request that a ticket has or waits for, now rather than when its time comes. `within` keeps it
    /// to one ticket's tree. A failure is returned once the others have been polled.
    pub async fn poll_pull_requests(&self, within: Option<&TicketId>) -> Result<()> {
        let by_site = self.cx.store.read(|db| {
            let wanted_root = within.map(|id| subtasks::root(db, id)).transpose()?;
            let mut by_site: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for id in schedule::with_pull_request_to_poll(db)? {
                let root = subtasks::root(db, &id)?;
                if wanted_root.as_ref().is_none_or(|wanted| wanted.id == root.id) {
                    by_site.entry(root.source.tracker().map(|tracker| tracker.site_url.clone())).or_default().push(id);
                }
            }
            Ok(by_site)
        })?;
        let polls: Vec<_> = by_site.into_values().map(|ids| self.poll_each(ids)).collect();
        join_all(polls).await.into_iter().collect()
    }

    async fn poll_each(&self, ids: Vec<TicketId>) -> Result<()> {
        let mut outcome = Ok(());
        for id in ids {
            outcome = outcome.and(orchestrator::poll_pull_request(&self.cx, &id).await);
        }
        outcome
    }
}

/// Reads the tree only as far as the first attempt that is moving.
fn tree_is_moving(db: &Db, id: &TicketId, pauses: &[Pause]) -> Result<bool> {
    let snapshot = transitions::of_chosen(db, id)?;
    if workflow::is_moving(&snapshot, pauses) {
        return Ok(true);
    }
    for other in snapshot.other_attempts.iter().filter(|other| other.state.is_open()) {
        if workflow::is_moving(&transitions::read(db, &other.id)?, pauses) {
            return Ok(true);
        }
    }
    for (subtask, _) in &snapshot.subtasks {
        if subtask.outcome != Some(Outcome::Merged) && tree_is_moving(db, &subtask.id, pauses)? {
            return Ok(true);
        }
    }
    Ok(false)
}
