//! The `cached_answers` table: a cache of the last answer from each address, shared by all processes. Each has its
//! ETag, so that asking again uses no quota.

use crate::error::Result;
use crate::model::Timestamp;
use crate::store::{Db, execute, first};
use chrono::TimeDelta;

const KEPT_FOR: TimeDelta = TimeDelta::days(3);

pub struct Answer {
    pub etag: String,
    pub next: Option<String>,
    pub body: String,
}

pub fn find(db: &Db, user_id: &str, url: &str) -> Result<Option<Answer>> {
    let sql = "SELECT etag, next_url, body FROM cached_answers WHERE user_id = ? AND url = ?";
    first(db, sql, (user_id, url), |row| Ok(Answer { etag: row.get(0)?, next: row.get(1)?, body: row.get(2)? }))
}

pub fn save(db: &Db, user_id: &str, url: &str, answer: &Answer) -> Result<()> {
    let now = Timestamp::now();
    execute(db, "DELETE FROM cached_answers WHERE saved_at < ?", [Timestamp(now.0 - KEPT_FOR)])?;
    execute(
        db,
        "INSERT OR REPLACE INTO cached_answers (user_id, url, etag, next_url, saved_at, body) VALUES (?, ?, ?, ?, ?, ?)",
        (user_id, url, &answer.etag, &answer.next, now, &answer.body),
    )?;
    Ok(())
}
