//! The `processed_tickets` table, which is also the queue. Every change to a ticket records its event; new
//! ones are announced together, by the notifier.

use super::column::{Json, json};
use super::ticket_row::{SELECT, read};
use super::visits;
use super::{Db, all, attempts, events, execute, first};
use crate::error::{Error, Result};
use crate::model::{
    NewTicket, Outcome, Progress, ProjectId, Question, Ticket, TicketContent, TicketId, TicketSource, TicketStatus,
    Timestamp, TrackerSyncState,
};
use rusqlite::{Params, params};

pub use super::listing::{count, list};

/// Puts a ticket at the back of the queue. None if the project already has it.
pub fn insert(db: &Db, new: &NewTicket) -> Result<Option<TicketId>> {
    let id = TicketId::random();
    let (status, question) = if new.trusted {
        (TicketStatus::Pending, None)
    } else {
        (TicketStatus::NeedsInput, Some(Question::UntrustedReporter))
    };
    let inserted = execute(
        db,
        "INSERT INTO processed_tickets (id, project_id, tracker_id, source_key, source_json, artifact_id, artifact_title,
           artifact_data, status, question, by_hand, detected_at, dealings_json, queue_rank)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(queue_rank), 0) + 1 FROM processed_tickets))
         ON CONFLICT (project_id, source_key) DO NOTHING",
        params![
            id, new.project_id, new.tracker_id, new.source.key(&new.artifact_id), Json(&new.source), new.artifact_id,
            new.content.title, Json(&new.content), status, question, new.by_hand, Timestamp::now(),
            Json(TrackerSyncState { untrusted: !new.trusted, ..TrackerSyncState::default() })
        ],
    )?;
    if inserted == 0 {
        return Ok(None);
    }
    attempts::insert(db, &id, &Progress::default())?;
    Ok(Some(id))
}

/// Typed tickets are numbered `T1`, `T2`… in each project, which no tracker's number can be mistaken for.
pub fn next_typed_id(db: &Db, project_id: &ProjectId) -> Result<String> {
    let sql = "SELECT CAST(substr(artifact_id, 2) AS INTEGER) FROM processed_tickets INDEXED BY typed_tickets
               WHERE project_id = ? AND source_key GLOB 'typed#*' AND parent_attempt_id IS NULL ORDER BY rowid DESC";
    let last: u32 = first(db, sql, [project_id], |row| row.get(0))?.unwrap_or(0);
    Ok(format!("T{}", last + 1))
}

pub fn find(db: &Db, id: &TicketId) -> Result<Option<Ticket>> {
    first(db, &format!("{SELECT} WHERE t.id = ?"), [id], read)
}

pub fn get(db: &Db, id: &TicketId) -> Result<Ticket> {
    find(db, id)?.ok_or_else(|| Error::not_found(format_args!("ticket {id}")))
}

pub fn by_source(db: &Db, project_id: &ProjectId, source: &TicketSource, artifact_id: &str) -> Result<Option<Ticket>> {
    first(
        db,
        &format!("{SELECT} WHERE t.project_id = ? AND t.source_key = ?"),
        (project_id, source.key(artifact_id)),
        read,
    )
}

/// Every ticket that has `name` as its own id or its artifact id.
pub fn named(db: &Db, name: &str) -> Result<Vec<Ticket>> {
    all(db, &format!("{SELECT} WHERE t.id = lower(?1) OR t.artifact_id = upper(?1)"), [name], read)
}

pub fn content(db: &Db, id: &TicketId) -> Result<TicketContent> {
    let content =
        first(db, "SELECT artifact_data FROM processed_tickets WHERE id = ?", [id], |row| json(row, "artifact_data"))?;
    content.ok_or_else(|| Error::not_found(format_args!("ticket {id}")))
}

/// The analyst's report, then the developer's.
pub fn reports(db: &Db, id: &TicketId) -> Result<(Option<String>, Option<String>)> {
    let sql = "SELECT analyst_report, developer_report FROM processed_tickets WHERE id = ?";
    Ok(first(db, sql, [id], |row| row.try_into())?.unwrap_or_default())
}

/// `params` starts with the ticket's id, as `?1`.
fn update(db: &Db, id: &TicketId, assignments: &str, params: impl Params) -> Result<()> {
    execute(db, &format!("UPDATE processed_tickets SET {assignments} WHERE id = ?1"), params)?;
    events::ticket_changed(db, id)
}

pub fn set_content(db: &Db, id: &TicketId, content: &TicketContent) -> Result<()> {
    update(db, id, "artifact_title = ?2, artifact_data = ?3", (id, &content.title, Json(content)))
}

pub fn set_reports(db: &Db, id: &TicketId, analyst: Option<&str>, developer: Option<&str>) -> Result<()> {
    update(db, id, "analyst_report = ?2, developer_report = ?3", (id, analyst, developer))
}

pub fn set_summary(db: &Db, id: &TicketId, summary: Option<&str>) -> Result<()> {
    update(db, id, "summary = ?2", (id, summary))
}

/// Where a ticket stands. Each variant fixes its status, outcome, question and error together.
#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    /// Queued or being worked on.
    Open(TicketStatus),
    NeedsInput(Question),
    Done(Outcome),
    Failed(Error),
    Cancelled,
}

pub fn set_standing(db: &Db, id: &TicketId, standing: &Standing) -> Result<()> {
    let (status, outcome, question, error) = match standing {
        Standing::Open(status) => (*status, None, None, None),
        Standing::NeedsInput(question) => (TicketStatus::NeedsInput, None, Some(question), None),
        Standing::Done(outcome) => (TicketStatus::Done, Some(outcome), None, None),
        Standing::Failed(error) => (TicketStatus::Error, None, None, Some(Json(error))),
        Standing::Cancelled => (TicketStatus::Cancelled, None, None, None),
    };
    let processed_at = (!status.is_open()).then(Timestamp::now);
    update(
        db,
        id,
        "status = ?2, outcome = ?3, question = ?4, error_json = ?5, processed_at = ?6",
        (id, status, outcome, question, error, processed_at),
    )?;
    if status.is_open() { Ok(()) } else { visits::ask_if_owed(db, id) }
}

pub fn mark_by_hand(db: &Db, id: &TicketId) -> Result<()> {
    update(db, id, "by_hand = 1", [id])
}

pub fn move_to_front(db: &Db, id: &TicketId) -> Result<()> {
    update(db, id, "queue_rank = (SELECT min(queue_rank) - 1 FROM processed_tickets)", [id])
}
