//! The `processed_tickets` table. Every change to a ticket records its event. New tickets are announced together, by
//! the notifier.

use super::column::{Json, json};
use super::projects::IS_NOT_TRIAL;
use super::{Db, all, attempts, events, execute, first, inbox};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Attempt, InboxReason, NewTicket, Priority, ProjectId, Ticket, TicketContent, TicketId, TicketSource,
    TrackerSyncState, Triage,
};
use rusqlite::{Params, Row, params};

pub use super::listing::{count, list};

pub(super) const SELECT: &str = "
    SELECT t.id, t.project_id, t.tracker_id, t.source_json, t.artifact_id, t.artifact_title, t.status, t.outcome,
           t.question, t.summary, t.error_json, t.by_hand, t.detected_at, t.processed_at, t.tracking_json,
           t.chosen_attempt_id, a.worktree_id,
           (SELECT ticket_id FROM attempts WHERE id = t.parent_attempt_id) AS parent_id,
           t.evidence, t.reproduction, t.priority, t.priority_rank, t.assignees_json, t.inbox, t.unread,
        iif(t.snoozed_until > strftime('%FT%R:%fZ'), t.snoozed_until, NULL) AS snoozed_until,
        iif(t.diff_lines IS NULL, NULL, a.evidence_json -> 'size') AS diff_size,
        coalesce(t.outcome = 'fix_ready' AND t.conflicting_fix = w.fix_commit, 0) AS conflicts_with_base,
           iif(w.status = 'Deleted', NULL, w.branch_name) AS branch_name,
           iif(w.status = 'Deleted', NULL, w.path) AS worktree_path
    FROM processed_tickets t
    LEFT JOIN attempts a ON a.id = t.chosen_attempt_id
    LEFT JOIN worktrees w ON w.id = a.worktree_id";

pub(super) fn read(row: &Row) -> rusqlite::Result<Ticket> {
    Ok(Ticket {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        tracker_id: row.get("tracker_id")?,
        parent_id: row.get("parent_id")?,
        chosen_attempt_id: row.get("chosen_attempt_id")?,
        source: json(row, "source_json")?,
        artifact_id: row.get("artifact_id")?,
        title: row.get("artifact_title")?,
        status: row.get("status")?,
        outcome: row.get("outcome")?,
        question: row.get("question")?,
        summary: row.get("summary")?,
        evidence: row.get("evidence")?,
        reproduction: row.get("reproduction")?,
        worktree_id: row.get("worktree_id")?,
        branch_name: row.get("branch_name")?,
        worktree_path: row.get::<_, Option<String>>("worktree_path")?.map(Into::into),
        error: json(row, "error_json")?,
        by_hand: row.get("by_hand")?,
        detected_at: row.get("detected_at")?,
        processed_at: row.get("processed_at")?,
        tracking: json(row, "tracking_json")?,
        triage: Triage {
            priority: row.get("priority")?,
            priority_level: Priority::of_rank(row.get("priority_rank")?),
            assignees: json(row, "assignees_json")?,
            diff_size: json(row, "diff_size")?,
            inbox: row.get("inbox")?,
            unread: row.get("unread")?,
            snoozed_until: row.get("snoozed_until")?,
            conflicts_with_base: row.get("conflicts_with_base")?,
        },
    })
}

/// Puts a ticket at the back of the queue, with its first attempt. Returns false if the project already has it.
pub fn insert(db: &Db, new: &NewTicket, attempt: &Attempt) -> Result<bool> {
    let sync = TrackerSyncState { untrusted: !new.trusted, ..TrackerSyncState::default() };
    let inserted = execute(
        db,
        "INSERT INTO processed_tickets (id, chosen_attempt_id, project_id, tracker_id, source_key, source_json, artifact_id,
           artifact_title, artifact_data, status, question, by_hand, detected_at, sync_json, queue_rank, priority,
            priority_rank, assignees_json, inbox, unread)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(queue_rank), 0) + 1 FROM processed_tickets),
            ?15, priority_rank(?15), ?16, ?17, ?17 IS NOT NULL)
         ON CONFLICT (project_id, source_key) DO NOTHING",
        params![
            attempt.ticket_id,
            attempt.id,
            new.project_id,
            new.tracker_id,
            new.source.key(&new.artifact_id),
            Json(&new.source),
            new.artifact_id,
            new.content.title,
            Json(&new.content),
            attempt.state.status(),
            attempt.state.question(),
            new.by_hand,
            attempt.created_at,
            Json(sync),
            new.content.priority,
            Json(&new.content.assignees),
            InboxReason::of(&attempt.state),
        ],
    )?;
    if inserted > 0 {
        attempts::save(db, attempt)?;
    }
    Ok(inserted > 0)
}

/// Returns the next id for a typed ticket: `T1`, `T2`… in each project. These can't be confused with a tracker's
/// numbers.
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
    find(db, id)?.ok_or_else(|| Error::not_found(msg!("item-ticket", id)))
}

pub fn by_source(db: &Db, project_id: &ProjectId, source: &TicketSource, artifact_id: &str) -> Result<Option<Ticket>> {
    first(
        db,
        &format!("{SELECT} WHERE t.project_id = ? AND t.source_key = ?"),
        (project_id, source.key(artifact_id)),
        read,
    )
}

/// Every ticket that has `name` as its own id or its artifact id. The ticket of a trial is found only by its own id.
pub fn named(db: &Db, name: &str) -> Result<Vec<Ticket>> {
    all(db, &format!("{SELECT} WHERE t.id = lower(?1) OR (t.artifact_id = upper(?1) AND {IS_NOT_TRIAL})"), [name], read)
}

pub fn content(db: &Db, id: &TicketId) -> Result<TicketContent> {
    let content =
        first(db, "SELECT artifact_data FROM processed_tickets WHERE id = ?", [id], |row| json(row, "artifact_data"))?;
    content.ok_or_else(|| Error::not_found(msg!("item-ticket", id)))
}

/// Updates a ticket's row. `params` starts with the ticket's id, as `?1`.
pub(super) fn update(db: &Db, id: &TicketId, assignments: &str, params: impl Params) -> Result<()> {
    execute(db, &format!("UPDATE processed_tickets SET {assignments} WHERE id = ?1"), params)?;
    events::ticket_changed(db, id)
}

pub fn set_content(db: &Db, id: &TicketId, content: &TicketContent) -> Result<()> {
    let assignments = "artifact_title = ?2, artifact_data = ?3, priority = ?4, priority_rank = priority_rank(?4), assignees_json = ?5";
    update(db, id, assignments, (id, &content.title, Json(content), &content.priority, Json(&content.assignees)))
}

/// Makes `attempt` the one that its ticket shows, and copies its state, summary and reports to the ticket's row.
pub fn show_attempt(db: &Db, attempt: &Attempt) -> Result<()> {
    let (id, state, reports) = (&attempt.ticket_id, &attempt.state, &attempt.reports);
    let is_sweep = attempt.policy.as_reproduce().is_some();
    inbox::follow_state(db, id, state)?;
    // Three statements, each with a condition, since triggers index the reports and look up the evidence.
    execute(
        db,
        "UPDATE processed_tickets SET status = ?2, outcome = ?3, question = ?4, error_json = ?5, processed_at = ?6,
                is_only_swept = ?7
         WHERE id = ?1",
        (id, state.status(), state.outcome(), state.question(), state.error().map(Json), attempt.ended_at, is_sweep),
    )?;
    execute(
        db,
        "UPDATE processed_tickets SET summary = ?2, analyst_report = ?3, developer_report = ?4
         WHERE id = ?1 AND (summary, analyst_report, developer_report) IS NOT (?2, ?3, ?4)",
        (id, &attempt.summary, &reports.analyst_report, &reports.developer_report),
    )?;
    let sql = "UPDATE processed_tickets SET chosen_attempt_id = ?2 WHERE id = ?1 AND chosen_attempt_id != ?2";
    execute(db, sql, (id, &attempt.id)).map(drop)
}

pub fn mark_by_hand(db: &Db, id: &TicketId) -> Result<()> {
    update(db, id, "by_hand = 1", [id])
}

/// A ticket that was moved to the front has a rank below 1.
pub fn move_to_front(db: &Db, id: &TicketId) -> Result<()> {
    update(db, id, "queue_rank = (SELECT min(min(queue_rank), 1) - 1 FROM processed_tickets)", [id])
}
