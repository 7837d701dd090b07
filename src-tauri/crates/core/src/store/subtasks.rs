//! How tickets hang together, and where their fixes go: the parent and route columns of `processed_tickets`.

use super::column::{Json, json};
use super::tickets::{self, Standing};
use super::{Db, all, attempts, events, execute, first};
use crate::error::{Error, Result};
use crate::model::{AttemptId, Question, Route, Ticket, TicketId, TicketStatus, Timestamp};

pub fn route(db: &Db, id: &TicketId) -> Result<Route> {
    let route = first(db, "SELECT route_json FROM processed_tickets WHERE id = ?", [id], |row| {
        json::<Option<Route>>(row, "route_json")
    })?;
    Ok(route.ok_or_else(|| Error::not_found(format_args!("ticket {id}")))?.unwrap_or_default())
}

/// Changes the route as it is now, so that what another process wrote meanwhile is kept.
pub fn update_route(db: &Db, id: &TicketId, change: impl FnOnce(&mut Route)) -> Result<()> {
    let before = route(db, id)?;
    let mut after = before.clone();
    change(&mut after);
    if after == before {
        return Ok(());
    }
    execute(db, "UPDATE processed_tickets SET route_json = ? WHERE id = ?", (Json(after), id))?;
    events::ticket_changed(db, id)
}

/// Makes a ticket a subtask of an attempt. It takes its parent's place in the queue.
pub fn attach(db: &Db, id: &TicketId, parent: &AttemptId) -> Result<()> {
    execute(
        db,
        "UPDATE processed_tickets SET parent_attempt_id = ?1, queue_rank = (
           SELECT queue_rank FROM processed_tickets JOIN attempts ON ticket_id = processed_tickets.id WHERE attempts.id = ?1)
         WHERE id = ?2",
        (parent, id),
    )?;
    Ok(())
}

pub fn parent_attempt(db: &Db, id: &TicketId) -> Result<Option<AttemptId>> {
    Ok(first(db, "SELECT parent_attempt_id FROM processed_tickets WHERE id = ?", [id], |row| row.get(0))?.flatten())
}

/// In the order that they were planned.
pub fn of_attempt(db: &Db, attempt: &AttemptId) -> Result<Vec<(Ticket, Route)>> {
    let ids =
        all(db, "SELECT id FROM processed_tickets WHERE parent_attempt_id = ? ORDER BY rowid", [attempt], |row| {
            row.get(0)
        })?;
    ids.iter().map(|id| Ok((tickets::get(db, id)?, route(db, id)?))).collect()
}

/// Whether the user discarded the attempt's ticket, or started it over.
pub fn is_abandoned(db: &Db, attempt: &AttemptId) -> Result<bool> {
    let sql = "SELECT t.outcome IS 'discarded' OR a.number < (SELECT max(number) FROM attempts WHERE ticket_id = t.id)
               FROM attempts a JOIN processed_tickets t ON t.id = a.ticket_id WHERE a.id = ?";
    Ok(first(db, sql, [attempt], |row| row.get(0))?.unwrap_or(true))
}

/// Whether one of the attempt's subtasks has the turn to land.
pub fn is_one_landing(db: &Db, attempt: &AttemptId) -> Result<bool> {
    let sql = "SELECT 1 FROM processed_tickets INDEXED BY tickets_by_parent WHERE parent_attempt_id = ?
               AND status NOT IN ('NeedsInput', 'Done', 'Error', 'Cancelled') AND route_json ->> 'landing'";
    Ok(first(db, sql, [attempt], |_| Ok(()))?.is_some())
}

/// Whether one of the attempt's subtasks is running, or is about to.
pub fn is_one_active(db: &Db, attempt: &AttemptId) -> Result<bool> {
    let sql = "SELECT 1 FROM processed_tickets INDEXED BY tickets_by_parent WHERE parent_attempt_id = ?
               AND status NOT IN ('Waiting', 'NeedsInput', 'Done', 'Error', 'Cancelled')";
    Ok(first(db, sql, [attempt], |_| Ok(()))?.is_some())
}

/// A queued ticket, as far as the search for the next one needs it.
pub struct Queued {
    pub id: TicketId,
    pub status: TicketStatus,
    pub by_hand: bool,
    pub parent_attempt: Option<AttemptId>,
    pub route_json: Option<String>,
}

/// One page of the queue, in order.
pub fn queued(db: &Db, limit: u32, offset: u32) -> Result<Vec<Queued>> {
    let sql = "SELECT id, status, by_hand, parent_attempt_id, route_json FROM processed_tickets WHERE arrival IN (
                 SELECT arrival FROM processed_tickets INDEXED BY tickets_by_status WHERE status IN ('Pending', 'Waiting')
                 ORDER BY queue_rank, arrival LIMIT ? OFFSET ?)
               ORDER BY queue_rank, arrival";
    all(db, sql, (limit, offset), |row| {
        let (id, status, by_hand, parent_attempt, route_json) = row.try_into()?;
        Ok(Queued { id, status, by_hand, parent_attempt, route_json })
    })
}

/// The ticket itself, unless it is a subtask.
pub fn root(db: &Db, id: &TicketId) -> Result<Ticket> {
    let ticket = tickets::get(db, id)?;
    ticket.parent_id.clone().map_or(Ok(ticket), |parent| root(db, &parent))
}

/// The subtasks of the ticket's current attempt, and theirs in turn.
pub fn descendants(db: &Db, id: &TicketId) -> Result<Vec<Ticket>> {
    let mut found = Vec::new();
    for (subtask, _) in of_attempt(db, &attempts::current(db, id)?.id)? {
        found.extend(descendants(db, &subtask.id)?);
        found.push(subtask);
    }
    Ok(found)
}

/// Returns those that had not ended.
pub fn cancel_descendants(db: &Db, id: &TicketId) -> Result<Vec<Ticket>> {
    let mut unended = descendants(db, id)?;
    unended.retain(|ticket| !matches!(ticket.status, TicketStatus::Done | TicketStatus::Error));
    unended.iter().try_for_each(|ticket| tickets::set_standing(db, &ticket.id, &Standing::Cancelled))?;
    Ok(unended)
}

/// Queues a ticket again, along with its subtasks that were cancelled.
pub fn resume(db: &Db, id: &TicketId) -> Result<()> {
    let cancelled = descendants(db, id)?.into_iter().filter(|subtask| subtask.status == TicketStatus::Cancelled);
    cancelled.into_iter().try_for_each(|subtask| reopen(db, &subtask.id))?;
    reopen(db, id)
}

/// How many subtasks the ticket has had, in all its attempts.
pub fn count(db: &Db, parent: &TicketId) -> Result<u32> {
    let sql =
        "SELECT count(*) FROM processed_tickets JOIN attempts ON attempts.id = parent_attempt_id WHERE ticket_id = ?";
    Ok(first(db, sql, [parent], |row| row.get(0))?.unwrap_or(0))
}

/// Gives a subtask the number of the issue that was made for it.
pub fn renumber(db: &Db, ticket: &Ticket, artifact_id: &str) -> Result<()> {
    let sql = "UPDATE processed_tickets SET artifact_id = ?, source_key = ? WHERE id = ?";
    execute(db, sql, (artifact_id, ticket.source.key(artifact_id), &ticket.id))?;
    events::ticket_changed(db, &ticket.id)
}

/// Lets this copy of Orchai code a subtask that was held, unless someone else has begun a pull request for it.
pub fn release(db: &Db, id: &TicketId) -> Result<()> {
    update_route(db, id, |route| route.held &= route.pull.is_some())?;
    if tickets::get(db, id)?.question == Some(Question::Held) {
        reopen(db, id)?;
    }
    Ok(())
}

/// Has the ticket end in a pull request into another Architect's feature branch.
pub fn deliver_to(db: &Db, id: &TicketId, feature_branch: &str) -> Result<()> {
    update_route(db, id, |route| {
        route.branch = Some(feature_branch.to_owned());
        route.wants_pull_request = true;
    })
}

/// Queues a ticket again, along with the parents that had stopped for it.
pub fn reopen(db: &Db, id: &TicketId) -> Result<()> {
    tickets::set_standing(db, id, &Standing::Open(TicketStatus::Pending))?;
    let route = route(db, id)?;
    if route.pull.is_some() || (route.held && route.labelled) {
        look_at(db, id, Some(Timestamp::now()))?;
    }
    wake_parents(db, id)
}

pub fn wake_parents(db: &Db, id: &TicketId) -> Result<()> {
    let Some(parent) = tickets::get(db, id)?.parent_id else { return Ok(()) };
    if tickets::get(db, &parent)?.question == Some(Question::Subtasks) {
        tickets::set_standing(db, &parent, &Standing::Open(TicketStatus::Waiting))?;
    }
    wake_parents(db, &parent)
}

/// When to look next at what GitHub has for the ticket. None stops looking.
pub fn look_at(db: &Db, id: &TicketId, when: Option<Timestamp>) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET look_at = ? WHERE id = ?", (when, id))?;
    Ok(())
}

pub fn watched(db: &Db) -> Result<Vec<TicketId>> {
    all(db, "SELECT id FROM processed_tickets WHERE look_at IS NOT NULL ORDER BY look_at", (), |row| row.get(0))
}
