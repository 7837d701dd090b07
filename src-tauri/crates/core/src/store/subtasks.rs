//! Parents and their subtasks. A subtask is a ticket whose parent is an attempt.

use super::column::json;
use super::{Db, all, events, execute, first, tickets};
use crate::error::Result;
use crate::model::{AttemptId, Delivery, Ticket, TicketId};

/// Makes a ticket a subtask of an attempt. It takes its parent's place in the queue.
pub fn attach(db: &Db, id: &TicketId, parent: &AttemptId) -> Result<()> {
    execute(
        db,
        "UPDATE processed_tickets SET parent_attempt_id = ?1, queue_rank = (SELECT queue_rank FROM attempts WHERE id = ?1)
         WHERE id = ?2",
        (parent, id),
    )?;
    Ok(())
}

pub fn parent_attempt(db: &Db, id: &TicketId) -> Result<Option<AttemptId>> {
    Ok(first(db, "SELECT parent_attempt_id FROM processed_tickets WHERE id = ?", [id], |row| row.get(0))?.flatten())
}

/// The attempt's subtasks in the order that they were planned, each with its chosen attempt's delivery.
pub fn of_attempt(db: &Db, attempt: &AttemptId) -> Result<Vec<(Ticket, Delivery)>> {
    let sql = "SELECT t.id, a.delivery_json FROM processed_tickets t JOIN attempts a ON a.id = t.chosen_attempt_id
               WHERE t.parent_attempt_id = ? ORDER BY t.rowid";
    let rows = all(db, sql, [attempt], |row| Ok((row.get("id")?, json(row, "delivery_json")?)))?;
    rows.into_iter().map(|(id, delivery)| Ok((tickets::get(db, &id)?, delivery))).collect()
}

/// Whether the attempt was discarded or replaced, so that its subtasks are no longer wanted.
pub fn is_abandoned(db: &Db, attempt: &AttemptId) -> Result<bool> {
    let sql = "SELECT replaced_by IS NOT NULL OR state_json ->> 'done' IS 'discarded' FROM attempts WHERE id = ?";
    Ok(first(db, sql, [attempt], |row| row.get(0))?.unwrap_or(true))
}

/// Whether one of the attempt's subtasks is landing now. Only one can land at a time.
pub fn is_one_landing(db: &Db, attempt: &AttemptId) -> Result<bool> {
    let sql = "SELECT 1 FROM processed_tickets t INDEXED BY tickets_by_parent
               JOIN attempts a ON a.id = t.chosen_attempt_id
               WHERE t.parent_attempt_id = ? AND t.status NOT IN ('NeedsInput', 'Done', 'Error', 'Cancelled')
                 AND a.delivery_json ->> 'landing' IN ('has_turn', 'merged')";
    Ok(first(db, sql, [attempt], |_| Ok(()))?.is_some())
}

/// Whether one of the attempt's subtasks is running, or is about to.
pub fn is_one_active(db: &Db, attempt: &AttemptId) -> Result<bool> {
    let sql = "SELECT 1 FROM processed_tickets INDEXED BY tickets_by_parent WHERE parent_attempt_id = ?
               AND status NOT IN ('Waiting', 'NeedsInput', 'Done', 'Error', 'Cancelled')";
    Ok(first(db, sql, [attempt], |_| Ok(()))?.is_some())
}

/// The ticket at the top of the tree. That is the ticket itself, unless it is a subtask.
pub fn root(db: &Db, id: &TicketId) -> Result<Ticket> {
    let ticket = tickets::get(db, id)?;
    ticket.parent_id.clone().map_or(Ok(ticket), |parent| root(db, &parent))
}

/// The subtasks of the ticket's chosen attempt, and theirs in turn.
pub fn descendants(db: &Db, id: &TicketId) -> Result<Vec<Ticket>> {
    let mut found = Vec::new();
    for (subtask, _) in of_attempt(db, &tickets::get(db, id)?.chosen_attempt_id)? {
        found.extend(descendants(db, &subtask.id)?);
        found.push(subtask);
    }
    Ok(found)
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
