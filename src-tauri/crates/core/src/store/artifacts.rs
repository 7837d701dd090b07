//! The `tracker_artifacts` table: what the last poll knew of each artifact. A row stays even when its artifact is no
//! longer visible, so that a declined ticket doesn't come back as new after being hidden for a while.

use super::{Db, all, execute};
use crate::error::Result;
use crate::model::TrackerId;
use std::collections::HashMap;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seen {
    /// A text that changes whenever the artifact does, usually its date. None makes the next poll read it again.
    pub version: Option<String>,
    pub matched: bool,
}

/// By the artifact's number.
pub fn of_tracker(db: &Db, tracker: &TrackerId) -> Result<HashMap<String, Seen>> {
    let sql = "SELECT artifact_id, nullif(version, ''), matched FROM tracker_artifacts WHERE tracker_id = ?";
    let rows = all(db, sql, [tracker], |row| Ok((row.get(0)?, Seen { version: row.get(1)?, matched: row.get(2)? })))?;
    Ok(rows.into_iter().collect())
}

pub fn save(db: &Db, tracker: &TrackerId, artifact_id: &str, seen: &Seen) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO tracker_artifacts (tracker_id, artifact_id, version, matched)
               VALUES (?, ?, coalesce(?, ''), ?)";
    execute(db, sql, (tracker, artifact_id, &seen.version, seen.matched))?;
    Ok(())
}

pub fn forget_versions(db: &Db, tracker: &TrackerId) -> Result<()> {
    execute(db, "UPDATE tracker_artifacts SET version = '' WHERE tracker_id = ?", [tracker])?;
    Ok(())
}
