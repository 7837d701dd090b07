//! The `project_checks` table: what Orchai has learnt by running a project's checks.

use super::column::{Json, json};
use super::{Db, execute, first};
use crate::error::{Error, Result};
use crate::model::{Project, ProjectCommands, TestCounts, Timestamp};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A flaky test may have been fixed since, so it is forgotten after this many days.
const FLAKY_DAYS: u32 = 30;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct History {
    last_run: Option<LastRun>,
    /// When each test was last seen to be flaky.
    flaky: BTreeMap<String, Timestamp>,
}

/// The last run of the checks on a base.
#[derive(Serialize, Deserialize)]
pub struct LastRun {
    pub commands: ProjectCommands,
    pub tests: Option<TestCounts>,
    /// Why this run can't be used to judge any fix.
    pub problem: Option<Error>,
}

fn get(db: &Db, project: &Project) -> Result<History> {
    let sql = "SELECT history_json FROM project_checks WHERE project_id = ?";
    Ok(first(db, sql, [&project.id], |row| json(row, "history_json"))?.unwrap_or_default())
}

fn update(db: &Db, project: &Project, change: impl FnOnce(&mut History)) -> Result<()> {
    let mut history = get(db, project)?;
    change(&mut history);
    history.flaky.retain(|_, seen| *seen > Timestamp::days_ago(FLAKY_DAYS));
    let sql = "INSERT OR REPLACE INTO project_checks (project_id, history_json) VALUES (?, ?)";
    execute(db, sql, (&project.id, Json(history))).map(drop)
}

/// Returns the last run of the checks. None if the project's current commands have never been run.
pub fn last_run(db: &Db, project: &Project) -> Result<Option<LastRun>> {
    Ok(get(db, project)?.last_run.filter(|run| run.commands == project.settings.commands))
}

pub fn set_last_run(db: &Db, project: &Project, run: LastRun) -> Result<()> {
    update(db, project, |history| history.last_run = Some(run))
}

pub fn flaky(db: &Db, project: &Project) -> Result<BTreeSet<String>> {
    let recent = get(db, project)?.flaky.into_iter().filter(|(_, seen)| *seen > Timestamp::days_ago(FLAKY_DAYS));
    Ok(recent.map(|(id, _)| id).collect())
}

/// Records flaky tests. A test that is already known keeps its date.
pub fn add_flaky(db: &Db, project: &Project, ids: impl Iterator<Item = String>) -> Result<()> {
    update(db, project, |history| ids.for_each(|id| _ = history.flaky.entry(id).or_insert_with(Timestamp::now)))
}
