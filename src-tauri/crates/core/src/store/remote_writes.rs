//! The `remote_writes` table: each thing that Orchai intends to create on a forge, and the result.

use crate::error::Result;
use crate::model::Timestamp;
use crate::store::column::{Json, json};
use crate::store::{Db, execute, first};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Intent<T> {
    /// The random id that is put in the text of the created thing.
    pub marker: String,
    pub created_at: Timestamp,
    pub result: Option<T>,
}

pub fn find<T: DeserializeOwned>(db: &Db, key: &str) -> Result<Option<Intent<T>>> {
    first(db, "SELECT * FROM remote_writes WHERE key = ?", [key], |row| {
        Ok(Intent { marker: row.get("marker")?, created_at: row.get("created_at")?, result: json(row, "result_json")? })
    })
}

pub fn begin<T>(db: &Db, key: &str) -> Result<Intent<T>> {
    let intent = Intent { marker: uuid::Uuid::new_v4().to_string(), created_at: Timestamp::now(), result: None };
    let sql = "INSERT INTO remote_writes (key, marker, created_at) VALUES (?, ?, ?)";
    execute(db, sql, (key, &intent.marker, intent.created_at))?;
    Ok(intent)
}

pub fn finish(db: &Db, key: &str, result: &impl Serialize) -> Result<()> {
    execute(db, "UPDATE remote_writes SET result_json = ? WHERE key = ?", (Json(result), key)).map(drop)
}

/// Whether this database made the marker.
pub fn is_ours(db: &Db, marker: &str) -> Result<bool> {
    Ok(first(db, "SELECT 1 FROM remote_writes WHERE marker = ?", [marker], |_| Ok(()))?.is_some())
}

/// Forgets old writes, except those about a ticket that may still be worked on: sending one of those again would make a
/// duplicate. A key names a subtask by its id, and an issue or a pull request by its number.
pub fn prune(db: &Db, before: Timestamp) -> Result<()> {
    let sql = "WITH unfinished AS MATERIALIZED (
                 SELECT t.id, artifact_id, delivery_json ->> '$.pull_request.number' AS pull
                 FROM processed_tickets t JOIN attempts a ON a.id = t.chosen_attempt_id
                 WHERE (delivery_json ->> 'wants_pull_request' OR delivery_json ->> 'subtask_mode' != 'local')
                   AND coalesce(outcome, '') NOT IN ('applied', 'merged', 'discarded'))
               DELETE FROM remote_writes WHERE created_at < ? AND NOT EXISTS (SELECT 1 FROM unfinished
                 WHERE instr(key, id) OR instr(key || ':', ':' || artifact_id || ':') OR instr(key, ':' || pull || ':'))";
    execute(db, sql, [before]).map(drop)
}
