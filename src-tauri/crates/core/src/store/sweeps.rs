//! The columns of `processed_tickets` that say what a sweep found.

use super::{Db, all, attempts, execute, first};
use crate::error::Result;
use crate::model::{Attempt, ProjectId, Reproduction, TicketId};

pub fn set_reproduction(db: &Db, id: &TicketId, reproduction: Option<Reproduction>) -> Result<()> {
    let sql = "UPDATE processed_tickets SET reproduction = ?2 WHERE id = ?1 AND reproduction IS NOT ?2";
    execute(db, sql, (id, reproduction)).map(drop)
}

/// Whether the ticket's chosen attempt is a sweep, so that no fix has been asked for.
pub fn is_only_swept(db: &Db, id: &TicketId) -> Result<bool> {
    Ok(first(db, "SELECT is_only_swept FROM processed_tickets WHERE id = ?", [id], |row| row.get(0))? == Some(true))
}

/// The sweeps whose test still fails and whose ticket is still wanted, oldest first.
pub fn with_kept_test(db: &Db, project_id: &ProjectId) -> Result<Vec<Attempt>> {
    let sql =
        "SELECT a.* FROM processed_tickets t INDEXED BY tickets_with_kept_test JOIN attempts a ON a.ticket_id = t.id
               WHERE t.project_id = ? AND t.reproduction IN ('reproduces', 'same_failure')
                 AND coalesce(t.outcome, '') NOT IN ('applied', 'merged', 'discarded')
                 AND t.tracking_json ->> 'departure' IS NULL AND a.policy_json -> 'reproduce' IS NOT NULL
               ORDER BY t.arrival";
    all(db, sql, [project_id], attempts::read)
}
