//! The `projects` table.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Changed, ForgeRef, Project, ProjectId};
use rusqlite::{Row, params};

fn read(row: &Row) -> rusqlite::Result<Project> {
    Ok(Project {
        id: row.get("id")?,
        name: row.get("name")?,
        path: row.get::<_, String>("path")?.into(),
        cloned_from: row.get("cloned_from")?,
        base_branch: row.get("base_branch")?,
        settings: json(row, "settings_json")?,
        forge: json(row, "forge_json")?,
        created_at: row.get("created_at")?,
    })
}

pub fn get(db: &Db, id: &ProjectId) -> Result<Project> {
    first(db, "SELECT * FROM projects WHERE id = ?", [id], read)?
        .ok_or_else(|| Error::not_found(msg!("item-project", id)))
}

pub fn list(db: &Db) -> Result<Vec<Project>> {
    all(db, "SELECT * FROM projects ORDER BY name", (), read)
}

/// Inserts the project, or updates it.
pub fn save(db: &Db, project: &Project) -> Result<()> {
    let Project { id, name, path, cloned_from, base_branch, settings, created_at, forge: _ } = project;
    execute(
        db,
        "INSERT INTO projects (id, name, path, cloned_from, base_branch, settings_json, created_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
         ON CONFLICT (id) DO UPDATE SET name = ?2, path = ?3, base_branch = ?5, settings_json = ?6",
        params![id, name, path.to_string_lossy(), cloned_from, base_branch, Json(settings), created_at],
    )?;
    events::changed(db, Changed::Projects)
}

pub fn set_forge(db: &Db, id: &ProjectId, forge: Option<&ForgeRef>) -> Result<()> {
    execute(db, "UPDATE projects SET forge_json = ? WHERE id = ?", (forge.map(Json), id))?;
    events::changed(db, Changed::Projects)
}

/// Deletes a project with its trackers, tickets and notifications.
pub fn delete(db: &Db, id: &ProjectId) -> Result<()> {
    execute(db, "DELETE FROM projects WHERE id = ?", [id])?;
    let changes = [Changed::Projects, Changed::Trackers, Changed::Queue, Changed::Notifications];
    changes.into_iter().try_for_each(|what| events::changed(db, what))
}
