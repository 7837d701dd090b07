//! The `tracker_artifacts` table: what the last poll knew of each artifact. A row stays even when its artifact is no
//! longer visible, so that a declined ticket doesn't come back as new after being hidden for a while.

use super::{Db, all, execute};
use crate::error::Result;
use crate::model::{Timestamp, TrackerId};
use std::collections::HashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    /// When it was last modified. None makes the next poll read it again.
    pub modified: Option<Timestamp>,
    pub matched: bool,
}

/// By artifact id.
pub fn of_tracker(db: &Db, tracker: &TrackerId) -> Result<HashMap<String, Seen>> {
    let sql = "SELECT artifact_id, nullif(last_modified, ''), matched FROM tracker_artifacts WHERE tracker_id = ?";
    let rows = all(db, sql, [tracker], |row| Ok((row.get(0)?, Seen { modified: row.get(1)?, matched: row.get(2)? })))?;
    Ok(rows.into_iter().collect())
}

pub fn save(db: &Db, tracker: &TrackerId, artifact_id: &str, seen: Seen) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO tracker_artifacts (tracker_id, artifact_id, last_modified, matched)
               VALUES (?, ?, coalesce(?, ''), ?)";
    execute(db, sql, (tracker, artifact_id, seen.modified, seen.matched))?;
    Ok(())
}

pub fn forget_dates(db: &Db, tracker: &TrackerId) -> Result<()> {
    execute(db, "UPDATE tracker_artifacts SET last_modified = '' WHERE tracker_id = ?", [tracker])?;
    Ok(())
}
