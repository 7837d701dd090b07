//! The `projects` table.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::StandIn;
use crate::model::{Changed, ForgeRef, Project, ProjectId};
use rusqlite::{Row, params};

/// SQL for a ticket `t` that belongs to no trial.
pub(super) const IS_NOT_TRIAL: &str = "+t.project_id NOT IN (SELECT id FROM projects WHERE stands_in_for IS NOT NULL)";

/// A stand-in has the name and the path of its project. Its own `path` column contains its repository.
const SELECT: &str = "
    SELECT p.*, coalesce(visible.name, p.name) AS visible_name, coalesce(visible.path, p.path) AS visible_path
    FROM projects p LEFT JOIN projects visible ON visible.id = p.stands_in_for";

fn read(row: &Row) -> rusqlite::Result<Project> {
    let stand_in = match row.get("stands_in_for")? {
        Some(of_project) => {
            let repository = row.get::<_, String>("path")?.into();
            Some(StandIn { of_project, repository, hidden: json(row, "hidden_paths_json")? })
        }
        None => None,
    };
    Ok(Project {
        id: row.get("id")?,
        name: row.get("visible_name")?,
        path: row.get::<_, String>("visible_path")?.into(),
        cloned_from: row.get("cloned_from")?,
        base_branch: row.get("base_branch")?,
        settings: json(row, "settings_json")?,
        forge: json(row, "forge_json")?,
        created_at: row.get("created_at")?,
        stand_in,
    })
}

pub fn get(db: &Db, id: &ProjectId) -> Result<Project> {
    first(db, &format!("{SELECT} WHERE p.id = ?"), [id], read)?
        .ok_or_else(|| Error::not_found(msg!("item-project", id)))
}

/// The user's projects, without the stand-ins of trials.
pub fn list(db: &Db) -> Result<Vec<Project>> {
    all(db, &format!("{SELECT} WHERE p.stands_in_for IS NULL ORDER BY p.name"), (), read)
}

/// Inserts the project, or updates it.
pub fn save(db: &Db, project: &Project) -> Result<()> {
    let Project { id, name, path, cloned_from, base_branch, settings, created_at, forge: _, stand_in: _ } = project;
    execute(
        db,
        "INSERT INTO projects (id, name, path, cloned_from, base_branch, settings_json, created_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
         ON CONFLICT (id) DO UPDATE SET name = ?2, path = ?3, base_branch = ?5, settings_json = ?6",
        params![id, name, path.to_string_lossy(), cloned_from, base_branch, Json(settings), created_at],
    )?;
    events::changed(db, Changed::Projects)
}

pub fn insert_stand_in(db: &Db, project: &Project, stand_in: &StandIn) -> Result<()> {
    let Project { id, base_branch, settings, created_at, .. } = project;
    let StandIn { of_project, repository, hidden } = stand_in;
    let sql = "INSERT INTO projects (id, name, path, base_branch, settings_json, created_at, stands_in_for, hidden_paths_json)
               VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?6, ?7)";
    let path = repository.to_string_lossy();
    execute(db, sql, (id, path, base_branch, Json(settings), created_at, of_project, Json(hidden))).map(drop)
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
