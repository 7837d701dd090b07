//! The `applications` table. A row is written before its branch moves, so a crash can't leave a move unrecorded.

use super::column::{Json, json};
use super::{Db, all, events, execute, first, worktrees};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Application, ApplicationId, BatchId, ProjectId, TicketId};
use rusqlite::{Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

const SELECT: &str = "SELECT a.* FROM applications a JOIN worktrees w ON w.id = a.worktree_id";

fn read(row: &Row) -> rusqlite::Result<Application> {
    Ok(Application {
        id: row.get("id")?,
        worktree_id: row.get("worktree_id")?,
        branch: row.get("branch")?,
        created_branch: row.get("created_branch")?,
        fix_commit: row.get("fix_commit")?,
        old_commit: row.get("old_commit")?,
        new_commit: row.get("new_commit")?,
        state: row.get("state")?,
        checks: json::<Option<_>>(row, "checks_json")?.unwrap_or_default(),
        warning: None,
        applied_at: row.get("applied_at")?,
        undone_at: row.get("undone_at")?,
        batch_id: row.get("batch_id")?,
    })
}

pub fn get(db: &Db, id: &ApplicationId) -> Result<Application> {
    first(db, &format!("{SELECT} WHERE a.id = ?"), [id], read)?
        .ok_or_else(|| Error::not_found(msg!("item-application", id)))
}

/// Lists a ticket's applications, oldest first.
pub fn of_ticket(db: &Db, ticket_id: &TicketId) -> Result<Vec<Application>> {
    all(db, &format!("{SELECT} WHERE w.ticket_id = ? ORDER BY a.rowid"), [ticket_id], read)
}

/// Lists the applications of a batch that have not been undone, in the order in which they were made.
pub fn of_batch(db: &Db, id: &BatchId) -> Result<Vec<Application>> {
    all(db, &format!("{SELECT} WHERE a.batch_id = ? AND a.state = 'applied' ORDER BY a.rowid"), [id], read)
}

/// Lists a project's latest applications that have not been undone, newest first.
pub fn latest(db: &Db, project_id: &ProjectId, limit: u32) -> Result<Vec<Application>> {
    let sql = format!("{SELECT} WHERE +w.project_id = ? AND +a.state = 'applied' ORDER BY a.rowid DESC LIMIT ?");
    all(db, &sql, (project_id, limit), read)
}

/// Lists the applications that are still being applied or undone. Their branch may be at either of two commits.
pub fn in_progress(db: &Db, project_id: &ProjectId) -> Result<Vec<Application>> {
    all(
        db,
        &format!("{SELECT} WHERE +w.project_id = ? AND a.state IN ('applying', 'undoing') ORDER BY +a.rowid"),
        [project_id],
        read,
    )
}

/// Inserts the application, or updates its state.
pub fn save(db: &Db, it: &Application) -> Result<()> {
    execute(
        db,
        "INSERT INTO applications (id, worktree_id, branch, created_branch, fix_commit, old_commit, new_commit, state,
           checks_json, applied_at, undone_at, batch_id)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
         ON CONFLICT (id) DO UPDATE SET state = ?8, undone_at = ?11",
        params![
            it.id,
            it.worktree_id,
            it.branch,
            it.created_branch,
            it.fix_commit,
            it.old_commit,
            it.new_commit,
            it.state,
            Json(&it.checks),
            it.applied_at,
            it.undone_at,
            it.batch_id
        ],
    )?;
    changed(db, it)
}

pub fn delete(db: &Db, application: &Application) -> Result<()> {
    execute(db, "DELETE FROM applications WHERE id = ?", [&application.id])?;
    changed(db, application)
}

/// Records how the branch moves to undo the application.
pub fn set_undo(db: &Db, id: &ApplicationId, undo: &impl Serialize) -> Result<()> {
    execute(db, "UPDATE applications SET undo_json = ? WHERE id = ?", (Json(undo), id))?;
    Ok(())
}

pub fn undo<T: DeserializeOwned>(db: &Db, id: &ApplicationId) -> Result<T> {
    first(db, "SELECT undo_json FROM applications WHERE id = ?", [id], |row| json(row, "undo_json"))?
        .ok_or_else(|| Error::not_found(msg!("item-application", id)))
}

fn changed(db: &Db, application: &Application) -> Result<()> {
    let ticket_id = worktrees::get(db, &application.worktree_id)?.ticket_id;
    ticket_id.iter().try_for_each(|ticket_id| events::ticket_changed(db, ticket_id))
}
