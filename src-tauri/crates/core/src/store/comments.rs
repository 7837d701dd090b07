//! The `comment_states` table: the reply to each comment of a review, and whether it is resolved.

use super::{Db, all, execute};
use crate::error::Result;
use crate::model::{AttemptId, CommentReply};
use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct CommentState {
    pub reply: Option<String>,
    pub resolved: bool,
}

/// By the comment's number. A comment to which nothing has happened is not there.
pub fn of_attempt(db: &Db, attempt_id: &AttemptId) -> Result<HashMap<u32, CommentState>> {
    let sql = "SELECT number, reply, resolved FROM comment_states WHERE attempt_id = ?";
    let rows = all(db, sql, [attempt_id], |row| {
        Ok((row.get(0)?, CommentState { reply: row.get(1)?, resolved: row.get(2)? }))
    })?;
    Ok(rows.into_iter().collect())
}

pub fn set_reply(db: &Db, attempt_id: &AttemptId, reply: &CommentReply) -> Result<()> {
    let sql = "INSERT INTO comment_states (attempt_id, number, reply) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET reply = ?3";
    execute(db, sql, (attempt_id, reply.comment, reply.body.trim())).map(drop)
}

pub fn set_resolved(db: &Db, attempt_id: &AttemptId, number: u32, resolved: bool) -> Result<()> {
    let sql = "INSERT INTO comment_states (attempt_id, number, resolved) VALUES (?1, ?2, ?3)
        ON CONFLICT DO UPDATE SET resolved = ?3";
    execute(db, sql, (attempt_id, number, resolved)).map(drop)
}
