//! The `events` table: the log of changes that every process follows.

use super::column::{Json, json};
use super::{Db, all, execute, first};
use crate::error::Result;
use crate::model::{Changed, Event, TicketId, Timestamp};

pub fn record(db: &Db, event: &Event) -> Result<()> {
    execute(db, "INSERT INTO events (event_json, created_at) VALUES (?, ?)", (Json(event), Timestamp::now()))?;
    Ok(())
}

pub fn changed(db: &Db, what: Changed) -> Result<()> {
    record(db, &Event::Changed(what))
}

pub fn ticket_changed(db: &Db, ticket_id: &TicketId) -> Result<()> {
    changed(db, Changed::Ticket { ticket_id: ticket_id.clone() })
}

/// Records an event after a login changes, because trackers show whether their site needs one.
pub fn logins_changed(db: &Db) -> Result<()> {
    changed(db, Changed::Credentials)?;
    changed(db, Changed::Trackers)
}

pub fn last_id(db: &Db) -> Result<i64> {
    Ok(first(db, "SELECT id FROM events ORDER BY id DESC LIMIT 1", (), |row| row.get(0))?.unwrap_or(0))
}

pub fn after(db: &Db, id: i64) -> Result<Vec<(i64, Event)>> {
    all(db, "SELECT * FROM events WHERE id > ? ORDER BY id LIMIT 200", [id], |row| {
        Ok((row.get("id")?, json(row, "event_json")?))
    })
}

pub fn prune(db: &Db, before: Timestamp) -> Result<()> {
    execute(db, "DELETE FROM events WHERE created_at < ?", [before])?;
    Ok(())
}
