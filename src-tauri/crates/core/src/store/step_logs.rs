//! The `step_logs` table: each step's output, in batches.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::Result;
use crate::model::{Activity, Event, LogBatch, Step, StepId, TicketProcessingProgress, Timestamp};
use rusqlite::Row;

fn read(row: &Row) -> rusqlite::Result<LogBatch> {
    Ok(LogBatch { id: row.get("id")?, activities: json(row, "activities_json")? })
}

/// Stores a batch of output, and returns its id. Its event contains only that id, so that output is stored once.
pub fn append(db: &Db, step: &Step, activities: &[Activity]) -> Result<u32> {
    execute(db, "INSERT INTO step_logs (step_id, activities_json) VALUES (?, ?)", (&step.id, Json(activities)))?;
    let id = db.last_insert_rowid() as u32;
    let progress = TicketProcessingProgress {
        ticket_id: step.ticket_id.clone(),
        step_id: step.id.clone(),
        output_chunk: String::new(),
        batch: LogBatch { id, activities: Vec::new() },
    };
    events::record(db, &Event::TicketProcessingProgress(progress))?;
    Ok(id)
}

pub fn replace(db: &Db, id: u32, activities: &[Activity]) -> Result<()> {
    execute(db, "UPDATE step_logs SET activities_json = ? WHERE id = ?", (Json(activities), id))?;
    Ok(())
}

pub fn delete(db: &Db, id: u32) -> Result<()> {
    execute(db, "DELETE FROM step_logs WHERE id = ?", [id])?;
    Ok(())
}

pub fn batch(db: &Db, id: u32) -> Result<Option<LogBatch>> {
    first(db, "SELECT * FROM step_logs WHERE id = ?", [id], read)
}

pub fn of_step(db: &Db, step_id: &StepId) -> Result<Vec<LogBatch>> {
    all(db, "SELECT * FROM step_logs WHERE step_id = ? ORDER BY id", [step_id], read)
}

pub fn prune(db: &Db, before: Timestamp) -> Result<()> {
    // Start from the logs, which are few after pruning, and not from the much larger table of steps.
    let sql = "DELETE FROM step_logs WHERE step_id IN (
                 SELECT step_id FROM step_logs CROSS JOIN steps ON steps.id = step_id WHERE ended_at < ?)";
    execute(db, sql, [before])?;
    Ok(())
}
