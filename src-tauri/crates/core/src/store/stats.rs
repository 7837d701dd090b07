//! The figures behind a project's statistics.

use super::{Db, all, events, execute};
use crate::error::Result;
use crate::model::{FixFigures, ProjectId, Spend, TicketFigures, TicketId, Timestamp};
use rusqlite::Row;

/// `{unknown}` stands for the condition of a run of unknown cost.
const FIGURES: &str = "
    WITH RECURSIVE family (root, id) AS (
      SELECT id, id FROM processed_tickets
      WHERE project_id = ?1 AND parent_attempt_id IS NULL
        AND (?2 IS NULL OR detected_at >= ?2) AND (?3 IS NULL OR detected_at < ?3)
      UNION ALL
      SELECT family.root, child.id FROM family
      JOIN attempts a ON a.ticket_id = family.id JOIN processed_tickets child ON child.parent_attempt_id = a.id
    ), spend AS (
      SELECT root, sum(cost_usd) AS cost_usd,
        count(*) FILTER (WHERE {unknown}) AS unknown_runs
      FROM family LEFT JOIN steps ON steps.ticket_id = family.id GROUP BY root
    ), fixes AS NOT MATERIALIZED (
      SELECT a.ticket_id, a.id, a.number, a.id = (SELECT chosen_attempt_id FROM processed_tickets WHERE id = a.ticket_id) AS is_chosen,
        iif(a.evidence_json ->> 'commit' = w.fix_commit, a.evidence_json ->> 'level', 'unchecked') AS evidence,
        EXISTS (SELECT 1 FROM applications WHERE worktree_id = w.id AND state = 'applied') AS applied
      FROM attempts a JOIN worktrees w ON w.id = a.worktree_id WHERE w.fix_commit IS NOT NULL
    )
    SELECT coalesce(t.outcome, lower(replace(t.status, 'NeedsInput', 'needs_input'))) AS outcome_or_status, t.discard_reason,
        t.detected_at,
      spend.cost_usd, spend.unknown_runs, f.evidence, coalesce(f.applied OR t.outcome = 'merged', 0) AS applied,
      (SELECT s.agent FROM steps s JOIN attempts a ON a.id = s.attempt_id
       WHERE s.ticket_id = t.id AND a.number <= f.number AND s.kind IN ('develop', 'plan') AND s.status = 'succeeded'
       ORDER BY a.id = f.id DESC, s.rowid DESC) AS agent,
      unixepoch(t.first_fix_at, 'subsec') - unixepoch(t.detected_at, 'subsec') AS secs
    FROM spend JOIN processed_tickets t ON t.id = spend.root
    LEFT JOIN fixes f ON f.id = (SELECT id FROM fixes WHERE ticket_id = t.id ORDER BY applied DESC, is_chosen DESC, number DESC)
    ORDER BY t.rowid";

fn read(row: &Row) -> rusqlite::Result<TicketFigures> {
    let (applied, secs, command) = (row.get("applied")?, row.get("secs")?, row.get::<_, Option<String>>("agent")?);
    let agent = command.as_deref().and_then(|command| command.rsplit(['/', '\\']).next()).unwrap_or("by hand");
    let evidence: Option<String> = row.get("evidence")?;
    Ok(TicketFigures {
        outcome_or_status: row.get("outcome_or_status")?,
        arrived_at: row.get("detected_at")?,
        discard_reason: row.get("discard_reason")?,
        spend: Spend { cost_usd: row.get("cost_usd")?, unknown_runs: row.get("unknown_runs")? },
        fix: evidence.map(|evidence| FixFigures { applied, evidence, agent: agent.to_owned(), secs }),
    })
}

/// The root tickets that arrived from `since` up to, but not at, `until`.
pub fn figures(
    db: &Db,
    project_id: &ProjectId,
    since: Option<Timestamp>,
    until: Option<Timestamp>,
) -> Result<Vec<TicketFigures>> {
    all(db, &FIGURES.replace("{unknown}", super::steps::HAS_UNKNOWN_COST), (project_id, since, until), read)
}

pub fn set_discard_reason(db: &Db, id: &TicketId, reason: Option<&str>) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET discard_reason = ? WHERE id = ?", (reason, id))?;
    events::ticket_changed(db, id)
}
