//! The `baselines` table: how the project's checks do on a base commit.

use super::column::{Json, json};
use super::{Db, execute, first};
use crate::error::Result;
use crate::model::{CommandRun, Generated, Project};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Baseline {
    pub run: CommandRun,
    /// What the checks leave behind, which must stay out of a fix when an agent runs them.
    pub generated: Vec<Generated>,
}

/// A result holds only under the settings that could change it.
fn conditions(project: &Project) -> Json<impl Serialize> {
    let settings = &project.settings;
    Json((&settings.commands, settings.sandbox, &settings.writable_paths))
}

pub fn get(db: &Db, project: &Project, commit: &str) -> Result<Option<Baseline>> {
    let sql = "SELECT baseline_json FROM baselines WHERE project_id = ? AND base_commit = ? AND commands_json = ?";
    first(db, sql, (&project.id, commit, conditions(project)), |row| json(row, "baseline_json"))
}

pub fn set(db: &Db, project: &Project, commit: &str, baseline: &Baseline) -> Result<()> {
    let sql =
        "INSERT OR REPLACE INTO baselines (project_id, base_commit, commands_json, baseline_json) VALUES (?, ?, ?, ?)";
    execute(db, sql, (&project.id, commit, conditions(project), Json(baseline)))?;
    Ok(())
}

pub fn forget(db: &Db, project: &Project, commit: &str) -> Result<()> {
    execute(db, "DELETE FROM baselines WHERE project_id = ? AND base_commit = ?", (&project.id, commit))?;
    Ok(())
}

/// Keeps the latest hundred. Losing one costs only a run of the checks.
pub fn prune(db: &Db) -> Result<()> {
    execute(
        db,
        "DELETE FROM baselines WHERE rowid NOT IN (SELECT rowid FROM baselines ORDER BY rowid DESC LIMIT 100)",
        (),
    )?;
    Ok(())
}
