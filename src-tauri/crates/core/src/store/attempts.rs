//! The `attempts` table. Only `transitions` writes to it.

use super::column::{Json, json};
use super::listing::QUEUE_BY_PRIORITY;
use super::projects::IS_NOT_TRIAL;
use super::{Db, all, events, execute, first, settings};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Attempt, AttemptId, QueueOrder, Reports, TicketId, TicketStatus, WorktreeId};
use rusqlite::{Row, params};

pub(super) fn read(row: &Row) -> rusqlite::Result<Attempt> {
    Ok(Attempt {
        id: row.get("id")?,
        ticket_id: row.get("ticket_id")?,
        number: row.get("number")?,
        purpose: json(row, "purpose_json")?,
        replaced_by: row.get("replaced_by")?,
        state: json(row, "state_json")?,
        policy: json(row, "policy_json")?,
        facts: json(row, "facts_json")?,
        worktree_id: row.get("worktree_id")?,
        summary: row.get("summary")?,
        reports: Reports { analyst_report: row.get("analyst_report")?, developer_report: row.get("developer_report")? },
        evidence: json(row, "evidence_json")?,
        delivery: json(row, "delivery_json")?,
        series_id: row.get("series_id")?,
        created_at: row.get("created_at")?,
        ended_at: row.get("ended_at")?,
    })
}

/// Inserts the attempt, or replaces what is stored of it.
pub fn save(db: &Db, attempt: &Attempt) -> Result<()> {
    execute(
        db,
        "INSERT INTO attempts (id, ticket_id, number, created_at, purpose_json, queue_rank, replaced_by, state_json, status,
           policy_json, facts_json, worktree_id, summary, analyst_report, developer_report, evidence_json, delivery_json,
           ended_at, series_id)
         VALUES (?1, ?2, ?3, ?4, ?5, (SELECT queue_rank FROM processed_tickets WHERE id = ?2), ?6, ?7, ?8, ?9, ?10, ?11,
           ?12, ?13, ?14, ?15, ?16, ?17, ?18)
         ON CONFLICT (id) DO UPDATE SET replaced_by = ?6, state_json = ?7, status = ?8, policy_json = ?9, facts_json = ?10,
           worktree_id = ?11, summary = ?12, analyst_report = ?13, developer_report = ?14, evidence_json = ?15,
           delivery_json = ?16, ended_at = ?17, series_id = ?18, purpose_json = ?5",
        params![
            attempt.id,
            attempt.ticket_id,
            attempt.number,
            attempt.created_at,
            Json(&attempt.purpose),
            attempt.replaced_by,
            Json(&attempt.state),
            attempt.state.status(),
            Json(&attempt.policy),
            Json(&attempt.facts),
            attempt.worktree_id,
            attempt.summary,
            attempt.reports.analyst_report,
            attempt.reports.developer_report,
            attempt.evidence.as_ref().map(Json),
            Json(&attempt.delivery),
            attempt.ended_at, attempt.series_id ],
    )
    .map(drop)
}

/// Like [`save`], and tells the other processes.
pub fn save_change(db: &Db, attempt: &Attempt) -> Result<()> {
    save(db, attempt)?;
    events::ticket_changed(db, &attempt.ticket_id)
}

pub fn find(db: &Db, id: &AttemptId) -> Result<Option<Attempt>> {
    first(db, "SELECT * FROM attempts WHERE id = ?", [id], read)
}

pub fn get(db: &Db, id: &AttemptId) -> Result<Attempt> {
    find(db, id)?.ok_or_else(|| Error::not_found(msg!("item-attempt", id)))
}

/// The attempt that the ticket shows. Every ticket has one.
pub fn chosen(db: &Db, ticket_id: &TicketId) -> Result<Attempt> {
    let sql = "SELECT * FROM attempts WHERE id = (SELECT chosen_attempt_id FROM processed_tickets WHERE id = ?)";
    first(db, sql, [ticket_id], read)?.ok_or_else(|| Error::not_found(msg!("item-ticket", id = ticket_id)))
}

/// The ticket's attempts, oldest first.
pub fn of_ticket(db: &Db, ticket_id: &TicketId) -> Result<Vec<Attempt>> {
    all(db, "SELECT * FROM attempts WHERE ticket_id = ? ORDER BY number", [ticket_id], read)
}

/// The other attempts of the same ticket, oldest first.
pub fn others(db: &Db, attempt: &Attempt) -> Result<Vec<Attempt>> {
    let sql = "SELECT * FROM attempts WHERE ticket_id = ? AND id != ? ORDER BY number";
    all(db, sql, (&attempt.ticket_id, &attempt.id), read)
}

pub fn of_worktree(db: &Db, worktree_id: &WorktreeId) -> Result<Option<Attempt>> {
    first(db, "SELECT * FROM attempts WHERE worktree_id = ?", [worktree_id], read)
}

pub fn running(db: &Db) -> Result<Vec<Attempt>> {
    let sql = "SELECT * FROM attempts WHERE status IN ('Analyzing', 'Planning', 'Developing', 'Checking', 'Reviewing')";
    all(db, sql, (), read)
}

/// The fields of a queued attempt that are needed to choose the next one.
pub struct Queued {
    pub id: AttemptId,
    pub ticket_id: TicketId,
    pub status: TicketStatus,
    pub by_hand: bool,
    pub parent_attempt: Option<AttemptId>,
    pub delivery_json: String,
}

/// One page of the queue, in order.
pub fn queued(db: &Db, limit: u32, offset: u32) -> Result<Vec<Queued>> {
    const SELECT: &str = "SELECT a.id, t.id, a.status, t.by_hand, t.parent_attempt_id, a.delivery_json
        FROM attempts a JOIN processed_tickets t ON t.id = a.ticket_id";
    const IS_QUEUED: &str = "a.status IN ('Pending', 'Waiting')";
    const ORDER: &str = "a.queue_rank, t.arrival, a.number";
    let sql = &match settings::general(db)?.queue_order {
        // The page is chosen from an index, so that a long queue costs no more than a short one.
        QueueOrder::Arrival => format!(
            "{SELECT} WHERE a.rowid IN (SELECT rowid FROM attempts a INDEXED BY attempts_by_status WHERE {IS_QUEUED}
                ORDER BY queue_rank, rowid LIMIT ? OFFSET ?) ORDER BY {ORDER}"
        ),
        QueueOrder::Priority => {
            format!("{SELECT} WHERE {IS_QUEUED} ORDER BY {QUEUE_BY_PRIORITY}, {ORDER} LIMIT ? OFFSET ?")
        }
    };
    all(db, sql, (limit, offset), |row| {
        let (id, ticket_id, status, by_hand, parent_attempt, delivery_json) = row.try_into()?;
        Ok(Queued { id, ticket_id, status, by_hand, parent_attempt, delivery_json })
    })
}

/// Counts the attempts with one of these statuses that no list of tickets shows.
pub fn count_unlisted(db: &Db, statuses: &[TicketStatus]) -> Result<u32> {
    // A ticket has the status of its chosen attempt, so both counts come from an index.
    let sql = format!(
        "SELECT (SELECT count(*) FROM attempts INDEXED BY attempts_by_status WHERE status IN {statuses})
              - (SELECT count(*) FROM processed_tickets t INDEXED BY tickets_for_lists
                 WHERE status IN {statuses} AND {IS_NOT_TRIAL})",
        statuses = "(SELECT value FROM json_each(?1))"
    );
    Ok(first(db, &sql, [Json(statuses)], |row| row.get(0))?.unwrap_or(0))
}
