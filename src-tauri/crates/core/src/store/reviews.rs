//! The `reviews` table.

use super::column::{Json, json};
use super::{Db, all, execute};
use crate::error::Result;
use crate::model::{AttemptId, Review, ReviewId};

pub fn insert(db: &Db, review: &Review) -> Result<()> {
    let Review { id, attempt_id, author, verdict, commit, body, comments, handled, created_at } = review;
    execute(
        db,
        "INSERT INTO reviews (id, attempt_id, author, verdict, reviewed_commit, body, comments_json, handled, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (id, attempt_id, author, verdict, commit, body, Json(comments), handled, created_at),
    )?;
    Ok(())
}

pub fn of_attempt(db: &Db, attempt_id: &AttemptId) -> Result<Vec<Review>> {
    all(db, "SELECT * FROM reviews WHERE attempt_id = ? ORDER BY rowid", [attempt_id], |row| {
        Ok(Review {
            id: row.get("id")?,
            attempt_id: row.get("attempt_id")?,
            author: row.get("author")?,
            verdict: row.get("verdict")?,
            commit: row.get("reviewed_commit")?,
            body: row.get("body")?,
            comments: json(row, "comments_json")?,
            handled: row.get("handled")?,
            created_at: row.get("created_at")?,
        })
    })
}

pub fn mark_handled(db: &Db, id: &ReviewId) -> Result<()> {
    execute(db, "UPDATE reviews SET handled = 1 WHERE id = ?", [id])?;
    Ok(())
}
