//! The `worktrees` table. Every change is recorded as one to the worktree's ticket.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Generated, KeptWorktree, ProjectId, TicketId, Worktree, WorktreeId};
use rusqlite::{Row, params};
use std::path::Path;

fn read(row: &Row) -> rusqlite::Result<Worktree> {
    Ok(Worktree {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        ticket_id: row.get("ticket_id")?,
        path: row.get::<_, String>("path")?.into(),
        git_dir: row.get::<_, Option<String>>("git_dir")?.map(Into::into),
        branch_name: row.get("branch_name")?,
        status: row.get("status")?,
        fork_commit: row.get("fork_commit")?,
        fix_commit: row.get("fix_commit")?,
        kept_ref: row.get("kept_ref")?,
        created_at: row.get("created_at")?,
        merged_at: row.get("merged_at")?,
        merged_into: row.get("merged_into")?,
    })
}

pub fn get(db: &Db, id: &WorktreeId) -> Result<Worktree> {
    first(db, "SELECT * FROM worktrees WHERE id = ?", [id], read)?
        .ok_or_else(|| Error::not_found(msg!("item-worktree", id)))
}

/// Lists a ticket's worktrees, oldest first.
pub fn of_ticket(db: &Db, ticket_id: &TicketId) -> Result<Vec<Worktree>> {
    all(db, "SELECT * FROM worktrees WHERE ticket_id = ? ORDER BY rowid", [ticket_id], read)
}

/// Lists a project's worktrees, oldest first.
pub fn of_project(db: &Db, project_id: &ProjectId) -> Result<Vec<Worktree>> {
    all(db, "SELECT * FROM worktrees WHERE project_id = ? ORDER BY rowid", [project_id], read)
}

/// Newest first. A subtask lands with no application, so only its row tells where.
pub fn kept(db: &Db, project_id: &ProjectId) -> Result<Vec<KeptWorktree>> {
    let sql = "
        SELECT w.id, w.ticket_id, t.artifact_title, w.branch_name, w.created_at,
          (SELECT json_group_array(branch) FROM (
             SELECT branch FROM applications WHERE worktree_id = w.id AND state = 'applied'
             UNION SELECT w.merged_into WHERE w.merged_into IS NOT NULL)) AS applied_to
        FROM worktrees w LEFT JOIN processed_tickets t ON t.id = w.ticket_id
        WHERE w.project_id = ? AND w.status IN ('Active', 'Merged') ORDER BY w.rowid DESC";
    all(db, sql, [project_id], |row| {
        Ok(KeptWorktree {
            id: row.get("id")?,
            ticket_id: row.get("ticket_id")?,
            title: row.get("artifact_title")?,
            branch_name: row.get("branch_name")?,
            applied_to: json(row, "applied_to")?,
            created_at: row.get("created_at")?,
        })
    })
}

/// Lists the worktrees that may still have a folder or a branch, oldest first.
pub fn existing(db: &Db, project_id: &ProjectId) -> Result<Vec<Worktree>> {
    let sql = "SELECT * FROM worktrees INDEXED BY standing_worktrees
               WHERE project_id = ? AND (status != 'Deleted' OR git_dir IS NOT NULL) ORDER BY rowid";
    all(db, sql, [project_id], read)
}

/// Whether a worktree of the project has either name. A deleted one keeps its names, since it can be made again.
pub fn is_taken(db: &Db, project_id: &ProjectId, branch_name: &str, path: &Path) -> Result<bool> {
    let sql = "SELECT 1 FROM worktrees WHERE project_id = ?1 AND branch_name = ?2 COLLATE NOCASE
               UNION ALL SELECT 1 FROM worktrees WHERE +project_id = ?1 AND path = ?3";
    Ok(first(db, sql, (project_id, branch_name, path.to_string_lossy()), |_| Ok(()))?.is_some())
}

/// The worktree that has its folder at `path` now.
pub fn at(db: &Db, path: &Path) -> Result<Option<Worktree>> {
    let sql = "SELECT * FROM worktrees WHERE path = ? AND status != 'Deleted' ORDER BY rowid DESC";
    first(db, sql, [path.to_string_lossy()], read)
}

pub fn insert(db: &Db, worktree: &Worktree) -> Result<()> {
    let Worktree { id, project_id, ticket_id, path, branch_name, status, fork_commit, created_at, .. } = worktree;
    execute(
        db,
        "INSERT INTO worktrees (id, project_id, ticket_id, path, branch_name, status, fork_commit, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        params![id, project_id, ticket_id, path.to_string_lossy(), branch_name, status, fork_commit, created_at],
    )?;
    changed(db, worktree)
}

/// Applies `change` to a worktree's row, and returns the new row.
pub fn update(db: &Db, id: &WorktreeId, change: impl FnOnce(&mut Worktree)) -> Result<Worktree> {
    let mut row = get(db, id)?;
    change(&mut row);
    let git_dir = row.git_dir.as_deref().map(Path::to_string_lossy);
    execute(
        db,
        "UPDATE worktrees SET path = ?2, git_dir = ?3, status = ?4, fork_commit = ?5, fix_commit = ?6, kept_ref = ?7,
           merged_at = ?8, merged_into = ?9, branch_name = ?10
         WHERE id = ?1",
        params![
            id,
            row.path.to_string_lossy(),
            git_dir,
            row.status,
            row.fork_commit,
            row.fix_commit,
            row.kept_ref,
            row.merged_at,
            row.merged_into,
            row.branch_name
        ],
    )?;
    changed(db, &row)?;
    Ok(row)
}

pub fn excluded(db: &Db, id: &WorktreeId) -> Result<Vec<Generated>> {
    let sql = "SELECT excluded_json FROM worktrees WHERE id = ?";
    Ok(first(db, sql, [id], |row| json(row, "excluded_json"))?.unwrap_or_default())
}

pub fn exclude(db: &Db, id: &WorktreeId, more: &[Generated]) -> Result<()> {
    set_excluded(db, id, [&excluded(db, id)?, more].concat())
}

pub fn set_excluded(db: &Db, id: &WorktreeId, mut excluded: Vec<Generated>) -> Result<()> {
    excluded.sort();
    excluded.dedup();
    execute(db, "UPDATE worktrees SET excluded_json = ? WHERE id = ?", (Json(excluded), id))?;
    Ok(())
}

fn changed(db: &Db, worktree: &Worktree) -> Result<()> {
    worktree.ticket_id.iter().try_for_each(|ticket_id| events::ticket_changed(db, ticket_id))
}
