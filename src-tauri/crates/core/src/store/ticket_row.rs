//! A ticket as lists show it, read from its row and those of its latest attempt.

use super::column::json;
use crate::model::Ticket;
use rusqlite::Row;

pub(super) const SELECT: &str = "
    SELECT t.id, t.project_id, t.tracker_id, t.source_json, t.artifact_id, t.artifact_title, t.status, t.outcome,
           t.question, t.summary, t.error_json, t.by_hand, t.detected_at, t.processed_at, t.tracking_json,
           a.worktree_id,
           (SELECT ticket_id FROM attempts WHERE id = t.parent_attempt_id) AS parent_id,
           t.evidence,
           iif(w.status = 'Deleted', NULL, w.branch_name) AS branch_name,
           iif(w.status = 'Deleted', NULL, w.path) AS worktree_path
    FROM processed_tickets t
    LEFT JOIN attempts a ON a.ticket_id = t.id AND a.number = (SELECT max(number) FROM attempts WHERE ticket_id = t.id)
    LEFT JOIN worktrees w ON w.id = a.worktree_id";

pub(super) fn read(row: &Row) -> rusqlite::Result<Ticket> {
    Ok(Ticket {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        tracker_id: row.get("tracker_id")?,
        parent_id: row.get("parent_id")?,
        source: json(row, "source_json")?,
        artifact_id: row.get("artifact_id")?,
        title: row.get("artifact_title")?,
        status: row.get("status")?,
        outcome: row.get("outcome")?,
        question: row.get("question")?,
        summary: row.get("summary")?,
        evidence: row.get("evidence")?,
        worktree_id: row.get("worktree_id")?,
        branch_name: row.get("branch_name")?,
        worktree_path: row.get::<_, Option<String>>("worktree_path")?.map(Into::into),
        error: json(row, "error_json")?,
        by_hand: row.get("by_hand")?,
        detected_at: row.get("detected_at")?,
        processed_at: row.get("processed_at")?,
        tracking: json(row, "tracking_json")?,
    })
}
