//! The `workers` table.

use super::column::{Json, json};
use super::{Db, all, events, execute};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Changed, Worker, worker_name};

pub fn list(db: &Db) -> Result<Vec<Worker>> {
    all(db, "SELECT name, slots, access_json FROM workers ORDER BY name", (), |row| {
        Ok(Worker { name: row.get("name")?, slots: row.get("slots")?, access: json(row, "access_json")? })
    })
}

/// Finds a worker by its name, as the user typed it.
pub fn get(db: &Db, typed: &str) -> Result<Worker> {
    let (workers, name) = (list(db)?, worker_name(typed));
    let names: Vec<_> = workers.iter().map(|worker| worker.name.clone()).collect();
    workers.into_iter().find(|worker| worker.name == name).ok_or_else(|| {
        let hint = if names.is_empty() { msg!("no-worker-hint") } else { msg!("worker-unknown-hint", names) };
        Error::new(ErrorCode::NotFound, msg!("worker-unknown", name = format!("{typed:?}")), hint)
    })
}

/// Inserts the worker, or changes the one that has its name.
pub fn save(db: &Db, worker: &Worker) -> Result<()> {
    let sql = "INSERT INTO workers (name, slots, access_json) VALUES (?1, ?2, ?3)
        ON CONFLICT (name) DO UPDATE SET slots = ?2, access_json = ?3";
    execute(db, sql, (&worker.name, worker.slots, Json(&worker.access)))?;
    events::changed(db, Changed::Workers)
}

/// Also deletes the rows of its jobs.
pub fn delete(db: &Db, name: &str) -> Result<()> {
    execute(db, "DELETE FROM workers WHERE name = ?", [name])?;
    events::changed(db, Changed::Workers)
}
