//! A review: what a person, an agent or the checks had to say about an attempt.

use super::{AttemptId, CommitId, Hunk, ReviewId, Timestamp};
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
    /// The challenger's tests, which fail with the fix.
    Challenger,
    /// The user's coding assistant, through MCP.
    Assistant,
}

impl ReviewAuthor {
    /// Whether it is the user, or an assistant that works for them.
    pub fn speaks_for_user(self) -> bool {
        matches!(self, Self::User | Self::Assistant)
    }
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
    /// The first line of a range that ends at `line`.
    #[serde(default)]
    #[schemars(skip)]
    pub start_line: Option<u32>,
    /// The line is one of the file before the fix.
    #[serde(default)]
    #[schemars(skip)]
    pub old_side: bool,
    pub body: String,
}

/// A review's comment, placed on the fix as it is now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CommentThread {
    /// Counted from 1, through all the reviews of the attempt.
    pub number: u32,
    pub review_id: ReviewId,
    pub author: ReviewAuthor,
    pub comment: LineComment,
    /// The lines that it was written on have changed since.
    pub outdated: bool,
    /// The developer agent's answer.
    pub reply: Option<String>,
    pub resolved: bool,
    pub created_at: Timestamp,
}

/// A question about a fix, with an agent's answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Explanation {
    pub question: String,
    pub answer: String,
    pub created_at: Timestamp,
}

/// Numbers the comments of an attempt's reviews, which must all be given, oldest first.
pub fn numbered_comments(reviews: &[Review]) -> impl Iterator<Item = (u32, &Review, &LineComment)> {
    let comments = reviews.iter().flat_map(|review| review.comments.iter().map(move |comment| (review, comment)));
    (1..).zip(comments).map(|(number, (review, comment))| (number, review, comment))
}

impl LineComment {
    /// Moves the comment to where its lines are after a change to its file. Returns whether they were changed too.
    pub fn follow(&mut self, hunks: &[Hunk]) -> bool {
        let Some(last) = self.line.filter(|_| !self.old_side) else { return false };
        let first = self.start_line.unwrap_or(last);
        // A changed line keeps its place within what replaced it, as far as that is long enough.
        let moved = |line: u32, opens_range: bool| match hunks.iter().rfind(|hunk| hunk.old_start < line) {
            Some(hunk) if line > hunk.old_end() => hunk.new_end() + (line - hunk.old_end()),
            Some(hunk) if opens_range => hunk.new_start + 1,
            Some(hunk) => (hunk.new_start + (line - hunk.old_start)).min(hunk.new_end()).max(1),
            None => line,
        };
        let line = moved(last, false);
        self.line = Some(line);
        self.start_line = self.start_line.map(|start| moved(start, true)).filter(|start| *start < line);
        hunks.iter().any(|hunk| hunk.old_start < last && hunk.old_end() >= first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two lines are added at the top, line 5 becomes three lines, and lines 10 and 11 are deleted.
    const HUNKS: [Hunk; 3] = [
        Hunk { old_start: 0, old_count: 0, new_start: 0, new_count: 2 },
        Hunk { old_start: 4, old_count: 1, new_start: 6, new_count: 3 },
        Hunk { old_start: 9, old_count: 2, new_start: 13, new_count: 0 },
    ];

    fn followed(start_line: Option<u32>, line: u32) -> (Option<u32>, u32, bool) {
        let mut comment =
            LineComment { path: "a".into(), line: Some(line), start_line, old_side: false, body: String::new() };
        let outdated = comment.follow(&HUNKS);
        (comment.start_line, comment.line.unwrap(), outdated)
    }

    #[test]
    fn a_comment_follows_its_lines_and_knows_when_they_changed() {
        assert_eq!(followed(None, 1), (None, 3, false));
        assert_eq!(followed(None, 5), (None, 7, true));
        assert_eq!(followed(None, 6), (None, 10, false));
        assert_eq!(followed(None, 11), (None, 13, true));
        assert_eq!(followed(None, 12), (None, 14, false));
        assert_eq!(followed(Some(4), 7), (Some(6), 11, true));
        assert_eq!(followed(Some(10), 11), (None, 13, true));
    }
}
