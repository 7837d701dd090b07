//! A review: what a person, an agent or the checks had to say about an attempt.

use super::{AttemptId, CommitId, ReviewId, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Review {
    pub id: ReviewId,
    pub attempt_id: AttemptId,
    pub author: ReviewAuthor,
    pub verdict: ReviewVerdict,
    /// The fix that was read, if there was one.
    pub commit: Option<CommitId>,
    pub body: String,
    pub comments: Vec<LineComment>,
    /// Nothing is left to do about it.
    pub handled: bool,
    pub created_at: Timestamp,
}

impl Review {
    pub fn requesting_changes(
        attempt_id: &AttemptId,
        author: ReviewAuthor,
        commit: Option<CommitId>,
        body: String,
        created_at: Timestamp,
    ) -> Self {
        Self {
            id: ReviewId::random(),
            attempt_id: attempt_id.clone(),
            author,
            verdict: ReviewVerdict::RequestChanges,
            commit,
            body,
            comments: Vec::new(),
            handled: false,
            created_at,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReviewAuthor {
    User,
    Agent,
    Checks,
    /// The reporter of the ticket, on its pull request, when they have no write access.
    Reporter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReviewVerdict {
    Approve,
    RequestChanges,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type, JsonSchema)]
pub struct LineComment {
    pub path: String,
    /// Counted from 1. None is a comment on the whole file.
    #[serde(default)]
    pub line: Option<u32>,
    /// The line is one of the file before the fix.
    #[serde(default)]
    #[schemars(skip)]
    pub old_side: bool,
    pub body: String,
}
