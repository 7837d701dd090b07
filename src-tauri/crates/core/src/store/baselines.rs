//! The `baselines` table: the results of the project's checks on a base commit. The caller chooses their type.

use super::column::{Json, json};
use super::{Db, execute, first};
use crate::error::Result;
use crate::model::Project;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The settings that could change a result. A stored result is used only while they are the same.
fn conditions(project: &Project) -> Json<impl Serialize> {
    let settings = &project.settings;
    let sandbox = (settings.sandbox, &settings.writable_paths, &settings.exposed, &settings.network);
    Json((&settings.commands, sandbox, &settings.workers, settings.send_copied_files))
}

pub fn get<B: DeserializeOwned>(db: &Db, project: &Project, commit: &str) -> Result<Option<B>> {
    let sql = "SELECT baseline_json FROM baselines WHERE project_id = ? AND base_commit = ? AND commands_json = ?";
    first(db, sql, (&project.id, commit, conditions(project)), |row| json(row, "baseline_json"))
}

pub fn set(db: &Db, project: &Project, commit: &str, baseline: &impl Serialize) -> Result<()> {
    let sql =
        "INSERT OR REPLACE INTO baselines (project_id, base_commit, commands_json, baseline_json) VALUES (?, ?, ?, ?)";
    execute(db, sql, (&project.id, commit, conditions(project), Json(baseline)))?;
    Ok(())
}

pub fn forget(db: &Db, project: &Project, commit: &str) -> Result<()> {
    execute(db, "DELETE FROM baselines WHERE project_id = ? AND base_commit = ?", (&project.id, commit))?;
    Ok(())
}

/// Deletes all but the latest thirty baselines. Losing one only costs a run of the checks.
pub fn prune(db: &Db) -> Result<()> {
    execute(
        db,
        "DELETE FROM baselines WHERE rowid NOT IN (SELECT rowid FROM baselines ORDER BY rowid DESC LIMIT 30)",
        (),
    )?;
    Ok(())
}
