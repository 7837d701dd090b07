//! The `attempts` table.

use super::column::{Json, json};
use super::{Db, all, events, execute, first, tickets};
use crate::error::{Error, Result};
use crate::model::{Architecture, Attempt, AttemptId, Progress, Reports, TicketId, Timestamp, WorktreeId};
use rusqlite::Row;

fn read(row: &Row) -> rusqlite::Result<Attempt> {
    Ok(Attempt {
        id: row.get("id")?,
        ticket_id: row.get("ticket_id")?,
        number: row.get("number")?,
        worktree_id: row.get("worktree_id")?,
        progress: json(row, "progress_json")?,
        evidence: json(row, "evidence_json")?,
        created_at: row.get("created_at")?,
    })
}

/// Begins the ticket's next attempt, which becomes its current one. The previous one keeps its reports.
pub fn insert(db: &Db, ticket_id: &TicketId, progress: &Progress) -> Result<Attempt> {
    if let Some(previous) = of_ticket(db, ticket_id)?.pop() {
        let (analyst_report, developer_report) = tickets::reports(db, ticket_id)?;
        update(db, &previous.id, |it| it.progress.reports = Some(Reports { analyst_report, developer_report }))?;
    }
    // A new attempt may start from a copy of an earlier one's progress.
    let progress = &Progress { left_out: Vec::new(), reports: None, ..progress.clone() };
    let id = AttemptId::random();
    execute(
        db,
        "INSERT INTO attempts (id, ticket_id, number, progress_json, created_at)
         VALUES (?1, ?2, (SELECT count(*) + 1 FROM attempts WHERE ticket_id = ?2), ?3, ?4)",
        (&id, ticket_id, Json(progress), Timestamp::now()),
    )?;
    get(db, &id)
}

pub fn get(db: &Db, id: &AttemptId) -> Result<Attempt> {
    first(db, "SELECT * FROM attempts WHERE id = ?", [id], read)?
        .ok_or_else(|| Error::not_found(format_args!("attempt {id}")))
}

/// Every ticket has an attempt from the moment that it is queued.
pub fn current(db: &Db, ticket_id: &TicketId) -> Result<Attempt> {
    let latest = first(db, "SELECT * FROM attempts WHERE ticket_id = ? ORDER BY number DESC", [ticket_id], read)?;
    latest.ok_or_else(|| Error::not_found(format_args!("ticket {ticket_id}")))
}

pub fn of_ticket(db: &Db, ticket_id: &TicketId) -> Result<Vec<Attempt>> {
    all(db, "SELECT * FROM attempts WHERE ticket_id = ? ORDER BY number", [ticket_id], read)
}

/// Changes the row as it is now, so that what another process wrote meanwhile is kept.
pub fn update(db: &Db, id: &AttemptId, change: impl FnOnce(&mut Attempt)) -> Result<()> {
    let mut attempt = get(db, id)?;
    change(&mut attempt);
    execute(
        db,
        "UPDATE attempts SET worktree_id = ?, progress_json = ?, evidence_json = ? WHERE id = ?",
        (&attempt.worktree_id, Json(&attempt.progress), attempt.evidence.as_ref().map(Json), id),
    )?;
    events::ticket_changed(db, &attempt.ticket_id)
}

/// Does nothing to an attempt that the Architect doesn't have.
pub fn update_architecture(db: &Db, id: &AttemptId, change: impl FnOnce(&mut Architecture)) -> Result<()> {
    update(db, id, |attempt| _ = attempt.progress.architecture.as_mut().map(change))
}

pub fn of_worktree(db: &Db, worktree_id: &WorktreeId) -> Result<Option<Attempt>> {
    first(db, "SELECT * FROM attempts WHERE worktree_id = ?", [worktree_id], read)
}
