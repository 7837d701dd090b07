//! The `explanations` table: what the user asked about a fix, and the answers.

use super::{Db, all, execute};
use crate::error::Result;
use crate::model::{AttemptId, Explanation};

pub fn insert(
    db: &Db,
    attempt_id: &AttemptId,
    Explanation { question, answer, created_at }: &Explanation,
) -> Result<()> {
    let sql = "INSERT INTO explanations (attempt_id, question, answer, created_at) VALUES (?, ?, ?, ?)";
    execute(db, sql, (attempt_id, question, answer, created_at)).map(drop)
}

/// Oldest first.
pub fn of_attempt(db: &Db, attempt_id: &AttemptId) -> Result<Vec<Explanation>> {
    let sql = "SELECT question, answer, created_at FROM explanations WHERE attempt_id = ? ORDER BY rowid";
    all(db, sql, [attempt_id], |row| {
        Ok(Explanation { question: row.get(0)?, answer: row.get(1)?, created_at: row.get(2)? })
    })
}
