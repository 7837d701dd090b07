//! The `backlog` table. A row is not listed once its ticket has been queued for a fix.

use super::column::{Json, json};
use super::{Db, all, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{AttemptId, SweepView};
use crate::model::{
    BacklogTicket, CostEstimate, Priority, ProjectId, TicketContent, TrackerId, WatchedTracker, cut, fold, one_line,
    ticket_number,
};

const EXCERPT_CHARS: usize = 200;
/// How many of the latest tickets an estimate comes from.
const ESTIMATE_TICKETS: u32 = 50;

pub fn save(db: &Db, tracker: &WatchedTracker, artifact_id: &str, content: &TicketContent) -> Result<()> {
    let words = fold(&format!("{artifact_id} {} {}", content.title, content.description));
    let source_key = tracker.reference().source().key(artifact_id);
    let sql = "INSERT OR REPLACE INTO backlog (tracker_id, artifact_id, source_key, priority_rank, content_json, words)
        VALUES (?, ?, ?, priority_rank(?), ?, ?)";
    execute(db, sql, (&tracker.id, artifact_id, source_key, &content.priority, Json(content), words)).map(drop)
}

pub fn remove(db: &Db, tracker: &TrackerId, artifact_id: &str) -> Result<()> {
    execute(db, "DELETE FROM backlog WHERE tracker_id = ? AND artifact_id = ?", (tracker, artifact_id)).map(drop)
}

pub fn artifact_ids(db: &Db, tracker: &TrackerId) -> Result<Vec<String>> {
    all(db, "SELECT artifact_id FROM backlog WHERE tracker_id = ?", [tracker], |row| row.get(0))
}

/// The tickets that have every word of `search`: the most important first, then the oldest.
pub fn list(db: &Db, project_id: &ProjectId, search: &str) -> Result<Vec<BacklogTicket>> {
    let sql = "SELECT b.tracker_id, b.artifact_id, b.priority_rank, b.content_json, t.chosen_attempt_id
        FROM backlog b JOIN watched_trackers w ON w.id = b.tracker_id
               LEFT JOIN processed_tickets t ON t.project_id = ?1 AND t.source_key = b.source_key
        WHERE w.project_id = ?1 AND NOT EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(b.words, value) = 0)
        AND coalesce(t.is_only_swept, 1)
        ORDER BY b.priority_rank, length(b.artifact_id), b.artifact_id";
    let (search, estimate) = (fold(ticket_number(search)), estimate(db, project_id)?);
    let rows = all(db, sql, (project_id, Json(search.split_whitespace().collect::<Vec<_>>())), |row| {
        let content: TicketContent = json(row, "content_json")?;
        let ticket = BacklogTicket {
            project_id: project_id.clone(),
            tracker_id: row.get("tracker_id")?,
            artifact_id: row.get("artifact_id")?,
            title: content.title,
            priority: content.priority,
            priority_level: Priority::of_rank(row.get("priority_rank")?),
            assignees: content.assignees,
            excerpt: one_line(&cut(&content.description, EXCERPT_CHARS)),
            url: content.url,
            estimate,
            sweep: None,
        };
        Ok((ticket, row.get::<_, Option<AttemptId>>("chosen_attempt_id")?))
    })?;
    let with_sweep = |(ticket, attempt): (BacklogTicket, Option<AttemptId>)| {
        let attempt = attempt.map(|id| super::attempts::get(db, &id)).transpose()?;
        Ok(BacklogTicket { sweep: attempt.as_ref().and_then(SweepView::of), ..ticket })
    };
    rows.into_iter().map(with_sweep).collect()
}

pub fn content(db: &Db, tracker: &TrackerId, artifact_id: &str) -> Result<TicketContent> {
    let sql = "SELECT content_json FROM backlog WHERE tracker_id = ? AND artifact_id = ?";
    first(db, sql, (tracker, artifact_id), |row| json(row, "content_json"))?
        .ok_or_else(|| Error::not_found(msg!("item-ticket", id = artifact_id)))
}

/// Only tickets that are done count, and of those only the ones whose every agent run reported its cost. The
/// Architect's tickets are left out, because the backlog queues plain fixes.
fn estimate(db: &Db, project_id: &ProjectId) -> Result<Option<CostEstimate>> {
    let sql = format!(
        "WITH latest AS (
            SELECT id FROM processed_tickets INDEXED BY tickets_by_project
            WHERE project_id = ? AND status = 'Done' AND parent_attempt_id IS NULL AND NOT is_only_swept
             ORDER BY arrival DESC LIMIT ?
        ), costs AS (
            SELECT sum(cost_usd) AS usd FROM latest JOIN steps ON ticket_id = latest.id GROUP BY ticket_id
            HAVING usd IS NOT NULL AND NOT max({}) AND NOT max(kind = 'plan')
        ) SELECT avg(usd), min(usd), max(usd), count(*) FROM costs HAVING count(*) > 0",
        super::steps::HAS_UNKNOWN_COST
    );
    first(db, &sql, (project_id, ESTIMATE_TICKETS), |row| {
        let (usd, lowest_usd, highest_usd, tickets) = row.try_into()?;
        Ok(CostEstimate { usd, lowest_usd, highest_usd, tickets })
    })
}
