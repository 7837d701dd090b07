//! The `series` table, and the attempts that belong to each series.

use super::column::{Json, json};
use super::{Db, all, attempts, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Attempt, AttemptId, ProjectId, Series, SeriesId};
use crate::workflow::Budget;
use rusqlite::Row;

fn read(row: &Row) -> rusqlite::Result<Series> {
    Ok(Series {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        budget_usd: row.get("budget_usd")?,
        isolation: json(row, "isolation_json")?,
        created_at: row.get("created_at")?,
    })
}

pub fn insert(db: &Db, Series { id, project_id, budget_usd, isolation, created_at }: &Series) -> Result<()> {
    let sql = "INSERT INTO series (id, project_id, budget_usd, isolation_json, created_at) VALUES (?, ?, ?, ?, ?)";
    execute(db, sql, (id, project_id, budget_usd, isolation.map(Json), created_at)).map(drop)
}

pub fn get(db: &Db, id: &SeriesId) -> Result<Series> {
    first(db, "SELECT * FROM series WHERE id = ?", [id], read)?.ok_or_else(|| Error::not_found(msg!("item-trial", id)))
}

/// The project's trials, newest first.
pub fn trials(db: &Db, project_id: &ProjectId) -> Result<Vec<Series>> {
    let sql = "SELECT * FROM series WHERE project_id = ? AND isolation_json IS NOT NULL ORDER BY rowid DESC";
    all(db, sql, [project_id], read)
}

pub fn attempts(db: &Db, id: &SeriesId) -> Result<Vec<Attempt>> {
    all(db, "SELECT * FROM attempts WHERE series_id = ? ORDER BY rowid", [id], attempts::read)
}

/// What the series leaves for the next agent run of one of its attempts. A running agent may spend all of it.
pub fn budget(db: &Db, id: &SeriesId, attempt: &AttemptId) -> Result<Budget> {
    let series = get(db, id)?;
    let Some(budget) = series.budget_usd else { return Ok(Budget::Unlimited) };
    // A ticket that is swept again keeps its attempt, with the steps of the earlier sweep.
    let sql = "SELECT total(s.cost_usd), coalesce(max(s.status = 'running' AND s.agent IS NOT NULL AND a.id != ?3), 0)
               FROM attempts a JOIN steps s ON s.attempt_id = a.id WHERE a.series_id = ?1 AND s.started_at >= ?2";
    let found = first(db, sql, (id, series.created_at, attempt), |row| row.try_into())?;
    let (spent, has_running_agent): (f64, bool) = found.unwrap_or_default();
    Ok(if spent >= budget {
        Budget::Spent
    } else if has_running_agent {
        Budget::Reserved
    } else {
        Budget::UpTo(budget - spent)
    })
}
