//! Commands for the Architect: approve its plan, and steer its subtasks.

use super::Api;
use super::steering::refusal;
use crate::delivery::Forge;
use crate::error::{Error, Result};
use crate::model::within_limit;
use crate::model::{
    Outcome, Pause, PlannedSubtask, Question, Review, ReviewAuthor, ReviewVerdict, Stage, Ticket, TicketFilter,
    TicketId, TicketStatus, TicketTree, Timestamp, Wait,
};
use crate::orchestrator::{self, Situation};
use crate::store::tickets::Standing;
use crate::store::{Db, attempts, queue, reviews, subtasks, tickets};
use crate::workflow;
use chrono::TimeDelta;
use futures_util::future::join_all;
use std::collections::BTreeMap;

const PATIENCE_WITH_CI: TimeDelta = TimeDelta::minutes(30);

impl Api {
    /// Has the plan carried out, with these subtasks: the planner's, as the user edited them. Fewer than two has the
    /// ticket solved whole.
    pub fn approve_plan(&self, id: &TicketId, subtasks: Vec<PlannedSubtask>) -> Result<Ticket> {
        if let Some(fault) = workflow::plan_fault(&subtasks) {
            return Err(Error::invalid(fault, "Mend the plan, and approve it again."));
        }
        subtasks.iter().try_for_each(|subtask| within_limit("A subtask's title", &subtask.title, 256))?;
        self.requeue(id, |db, situation| approve(db, situation, subtasks))
    }

    /// Counts the user among those who approve a local subtask.
    pub fn approve_subtask(&self, id: &TicketId) -> Result<Ticket> {
        self.requeue(id, |db, situation| {
            if situation.ticket.question != Some(Question::Approval) {
                return Err(refusal(
                    &situation.ticket,
                    "is not waiting for your approval",
                    "Only a plan, or a subtask that asks for it, is approved.",
                ));
            }
            let review = Review::requesting_changes(
                &situation.attempt.id,
                ReviewAuthor::User,
                situation.fix().map(str::to_owned),
                String::new(),
            );
            reviews::insert(db, &Review { verdict: ReviewVerdict::Approve, handled: true, ..review })
        })
    }

    /// Goes on without a subtask. Those that depend on it start.
    pub fn skip_subtask(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.write(|db| {
            let ticket = tickets::get(db, id)?;
            if ticket.parent_id.is_none() || ticket.outcome == Some(Outcome::Merged) {
                return Err(refusal(
                    &ticket,
                    "is not a subtask that has yet to land",
                    "Discard a ticket that you don't want.",
                ));
            }
            skip(db, id)?;
            subtasks::wake_parents(db, id)?;
            tickets::get(db, id)
        })
    }

    /// Skips every subtask that hasn't landed, and asks the planner again, with `advice` if there is any.
    pub fn plan_again(&self, id: &TicketId, advice: &str) -> Result<Ticket> {
        within_limit("The advice", advice, 100_000)?;
        self.requeue(id, |db, Situation { ticket, attempt, subtasks, route, .. }| {
            if attempt.progress.architecture.is_none() || route.landed {
                return Err(refusal(ticket, "has no plan to make again", "Hand it to the Architect first."));
            }
            subtasks
                .iter()
                .filter(|(subtask, _)| !workflow::is_settled(subtask))
                .try_for_each(|(subtask, _)| skip(db, &subtask.id))?;
            if !advice.trim().is_empty() {
                reviews::insert(
                    db,
                    &Review::requesting_changes(&attempt.id, ReviewAuthor::User, None, advice.trim().to_owned()),
                )?;
            }
            attempts::update_architecture(db, &attempt.id, |architecture| {
                (architecture.stage, architecture.corrections) = (Stage::Plan, 0)
            })
        })
    }

    /// Left open, their label would have other people and copies of Orchai work on them.
    pub(super) async fn withdraw_subtasks(&self, parent: &Ticket) -> Result<()> {
        let Some(forge) = Forge::open(&self.cx, &self.get_project(&parent.project_id)?, parent) else { return Ok(()) };
        for subtask in self.cx.store.read(|db| subtasks::descendants(db, &parent.id))? {
            let route = self.cx.store.read(|db| subtasks::route(db, &subtask.id))?;
            if !route.landed {
                forge.withdraw(&subtask, &route).await?;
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
            for running in tickets::list(db, None, &TicketFilter::in_queue(&TicketStatus::RUNNING))? {
                if subtasks::root(db, &running.id)?.id == *id {
                    return Ok(true);
                }
            }
            tree_is_moving(db, id, &queue::pauses(db, Timestamp::now())?)
        })
    }

    /// Looks at every pull request that a ticket has or waits for, now rather than when its time comes. `within` keeps
    /// it to one ticket's tree. A failure is returned once the others have been looked at.
    pub async fn look_at_pull_requests(&self, within: Option<&TicketId>) -> Result<()> {
        let by_site = self.cx.store.read(|db| {
            let wanted_root = within.map(|id| subtasks::root(db, id)).transpose()?;
            let mut by_site: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for id in subtasks::watched(db)? {
                let root = subtasks::root(db, &id)?;
                if wanted_root.as_ref().is_none_or(|wanted| wanted.id == root.id) {
                    by_site.entry(root.source.tracker().map(|tracker| tracker.site_url)).or_default().push(id);
                }
            }
            Ok(by_site)
        })?;
        let looks: Vec<_> = by_site.into_values().map(|ids| self.look_at_each(ids)).collect();
        join_all(looks).await.into_iter().collect()
    }

    async fn look_at_each(&self, ids: Vec<TicketId>) -> Result<()> {
        let mut outcome = Ok(());
        for id in ids {
            outcome = outcome.and(orchestrator::look(&self.cx, &id).await);
        }
        outcome
    }
}

/// Reads the tree only as far as the first ticket that is moving.
fn tree_is_moving(db: &Db, id: &TicketId, pauses: &[Pause]) -> Result<bool> {
    let situation = Situation::read(db, id)?;
    if ticket_is_moving(&situation, pauses) {
        return Ok(true);
    }
    for (subtask, _) in &situation.subtasks {
        if subtask.outcome != Some(Outcome::Merged) && tree_is_moving(db, &subtask.id, pauses)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn ticket_is_moving(situation: &Situation, pauses: &[Pause]) -> bool {
    let status = situation.ticket.status;
    if !status.is_queued() {
        return status.is_running();
    }
    match situation.waits_for() {
        _ if situation.held_by(pauses).is_some() => false,
        // A driver has yet to mark it as waiting.
        Some(_) if status == TicketStatus::Pending => true,
        Some(Wait::Ci) => {
            situation.steps.last().is_some_and(|step| Timestamp::now().0 - step.started_at.0 < PATIENCE_WITH_CI)
        }
        Some(_) => false,
        None => true,
    }
}

pub(super) fn approve(db: &Db, situation: &Situation, subtasks: Vec<PlannedSubtask>) -> Result<()> {
    let waiting =
        situation.attempt.progress.architecture.as_ref().filter(|architecture| architecture.stage == Stage::Approve);
    let waiting = waiting.ok_or_else(|| {
        refusal(&situation.ticket, "has no plan waiting for approval", "Have it plan again to get one.")
    })?;
    waiting.options.check_leaves(subtasks.len())?;
    attempts::update_architecture(db, &situation.attempt.id, |architecture| {
        architecture.plan.iter_mut().for_each(|plan| plan.subtasks = subtasks.clone());
        if subtasks.len() > 1 || !situation.subtasks.is_empty() {
            (architecture.stage, architecture.to_create) = (Stage::Split, subtasks);
        } else {
            architecture.stage = Stage::Finished;
        }
    })
}

fn skip(db: &Db, id: &TicketId) -> Result<()> {
    let tree = orchestrator::tree(db, id)?;
    let unsettled = tree.nodes().into_iter().filter(|node| !workflow::is_settled(&node.ticket));
    unsettled
        .into_iter()
        .try_for_each(|node| tickets::set_standing(db, &node.ticket.id, &Standing::Done(Outcome::Discarded)))
}
