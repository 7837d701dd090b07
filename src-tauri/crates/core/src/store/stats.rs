//! The figures behind a project's statistics.

use super::Store;
use super::column::Json;
use super::{Db, all, events, execute};
use crate::error::Result;
use crate::model::{FixFigures, ProjectId, Spend, TicketFigures, TicketId, Timestamp};
use rusqlite::Row;

/// Works out rows for `ticket_figures`. [`figures_of`] fills its placeholders. `f` is the attempt whose fix counts.
const FIGURES: &str = "
    WITH RECURSIVE family (root, id) AS (
      SELECT id, id FROM processed_tickets WHERE arrival IN ({roots}) AND +parent_attempt_id IS NULL
      UNION ALL
      SELECT family.root, child.id FROM family
      JOIN attempts a ON a.ticket_id = family.id JOIN processed_tickets child ON child.parent_attempt_id = a.id
    ), spend AS (
      SELECT root, sum(cost_usd) AS cost_usd,
        count(*) FILTER (WHERE {unknown}) AS unknown_runs
      FROM family LEFT JOIN steps ON steps.ticket_id = family.id GROUP BY root
    )
    SELECT t.arrival, t.project_id,
  coalesce(t.outcome, lower(replace(t.status, 'NeedsInput', 'needs_input'))) AS outcome_or_status, t.discard_reason,
        t.detected_at,
      spend.cost_usd, spend.unknown_runs,
      iif(f.evidence_json ->> 'commit' = w.fix_commit, f.evidence_json ->> 'level', iif(f.id IS NULL, NULL, 'unchecked')) AS evidence,
      coalesce({is_applied} OR t.outcome = 'merged', 0) AS applied,
      (SELECT s.agent FROM steps s JOIN attempts a ON a.id = s.attempt_id
       WHERE s.ticket_id = t.id AND a.number <= f.number AND s.kind IN ('develop', 'plan') AND s.status = 'succeeded'
       ORDER BY a.id = f.id DESC, s.rowid DESC) AS agent,
      unixepoch(t.first_fix_at, 'subsec') - unixepoch(t.detected_at, 'subsec') AS secs
    FROM spend JOIN processed_tickets t ON t.id = spend.root
    LEFT JOIN attempts f ON f.id = (
      SELECT a.id FROM attempts a JOIN worktrees w ON w.id = a.worktree_id WHERE a.ticket_id = t.id AND w.fix_commit IS NOT NULL
      ORDER BY {is_applied} DESC, a.id = t.chosen_attempt_id DESC, a.number DESC)
    LEFT JOIN worktrees w ON w.id = f.worktree_id";

const UNCACHED: &str = "SELECT arrival FROM processed_tickets t
    WHERE project_id = ?1 AND NOT EXISTS (SELECT 1 FROM ticket_figures f WHERE f.arrival = t.arrival)";
const IN_PERIOD: &str = "(?2 IS NULL OR detected_at >= ?2) AND (?3 IS NULL OR detected_at < ?3)";

/// Such a ticket has no parent and no subtask, so all that its figures depend on has its id.
const IS_CACHEABLE: &str = "t.parent_attempt_id IS NULL AND NOT EXISTS (
    SELECT 1 FROM attempts a JOIN processed_tickets child ON child.parent_attempt_id = a.id WHERE a.ticket_id = t.id)";

fn figures_of(roots: &str) -> String {
    let is_applied = "EXISTS (SELECT 1 FROM applications WHERE worktree_id = w.id AND state = 'applied')";
    FIGURES
        .replace("{roots}", roots)
        .replace("{is_applied}", is_applied)
        .replace("{unknown}", super::steps::HAS_UNKNOWN_COST)
}

/// Reads the columns by their place, which is several times faster than by their names.
fn read(row: &Row) -> rusqlite::Result<(i64, TicketFigures)> {
    let (evidence, applied, secs) = (row.get::<_, Option<String>>(7)?, row.get(8)?, row.get(10)?);
    let command = row.get_ref(9)?.as_str_or_null()?;
    let agent = command.and_then(|command| command.rsplit(['/', '\\']).next()).unwrap_or("by hand");
    let figures = TicketFigures {
        outcome_or_status: row.get(2)?,
        discard_reason: row.get(3)?,
        arrived_at: row.get(4)?,
        spend: Spend { cost_usd: row.get(5)?, unknown_runs: row.get(6)? },
        fix: evidence.map(|evidence| FixFigures { applied, evidence, agent: agent.to_owned(), secs }),
    };
    Ok((row.get(0)?, figures))
}

/// The root tickets that arrived from `since` up to, but not at, `until`.
pub fn figures(
    db: &Db,
    project_id: &ProjectId,
    since: Option<Timestamp>,
    until: Option<Timestamp>,
) -> Result<Vec<TicketFigures>> {
    let cached = format!("SELECT * FROM ticket_figures WHERE project_id = ?1 AND {IN_PERIOD}");
    let mut rows = all(db, &cached, (project_id, since, until), read)?;
    rows.extend(all(db, &figures_of(&format!("{UNCACHED} AND {IN_PERIOD}")), (project_id, since, until), read)?);
    rows.sort_by_key(|(arrival, _)| *arrival);
    Ok(rows.into_iter().map(|(_, figures)| figures).collect())
}

/// Caches the figures that are missing, a few at a time, so that other processes can write in between.
pub fn fill_cache(store: &Store, project_id: &ProjectId) -> Result<()> {
    let missing = format!("{UNCACHED} AND {IS_CACHEABLE}");
    let missing: Vec<i64> = store.read(|db| all(db, &missing, [project_id], |row| row.get(0)))?;
    let roots = format!(
        "SELECT arrival FROM json_each(?1) CROSS JOIN processed_tickets t ON arrival = value WHERE {IS_CACHEABLE}"
    );
    let insert = format!("INSERT OR IGNORE INTO ticket_figures {}", figures_of(&roots));
    missing.chunks(1000).try_for_each(|some| store.write(|db| execute(db, &insert, [Json(some)]).map(drop)))
}

pub fn set_discard_reason(db: &Db, id: &TicketId, reason: Option<&str>) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET discard_reason = ? WHERE id = ?", (reason, id))?;
    events::ticket_changed(db, id)
}
