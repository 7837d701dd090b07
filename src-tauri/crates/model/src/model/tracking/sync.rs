//! What has happened to a ticket on its tracker since Orchai queued it.

use super::{Claim, NoteKind};
use crate::error::Error;
use crate::model::{CommitId, Timestamp};
use serde::{Deserialize, Serialize};
use specta::Type;

/// Why a ticket is no longer wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum DropReason {
    Closed,
    /// It was deleted, moved away, or hidden from the account.
    Deleted,
    /// It no longer matches the tracker's filter.
    Unmatched,
}

impl std::fmt::Display for DropReason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Closed => "closed on its tracker",
            Self::Deleted => "gone from its tracker",
            Self::Unmatched => "no longer matches the filter",
        })
    }
}

/// What the user is shown about the ticket's state on its tracker.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Tracking {
    pub departure: Option<DropReason>,
    /// It was edited or commented on after the analysis.
    pub stale: bool,
    /// Its fix reached the base branch without being applied by Orchai.
    pub in_base: bool,
    /// Set in team mode only.
    pub claim: Option<Claim>,
    /// Why the last sync with the tracker failed.
    pub trouble: Option<Error>,
}

/// What the engine remembers between two syncs of a ticket with its tracker.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrackerSyncState {
    /// The user asked for this particular ticket, so the tracker's filter doesn't apply.
    pub ignores_filter: bool,
    /// Its reporter is not trusted, so agents get only what the user has read.
    pub untrusted: bool,
    /// Agents have been given a private comment or a confidential ticket, which their words may repeat.
    pub had_private_comment: bool,
    /// It was closed, and has not been reopened since.
    pub was_closed: bool,
    /// When it was last read, its tracker said that the problem had come back.
    pub has_regressed: bool,
    /// When this copy's claim expires, by this machine's clock.
    pub claim_expires_at: Option<Timestamp>,
    pub pending_comment: Option<PendingComment>,
    pub reported_outcome: Option<ReportedOutcome>,
    /// The tracker's status for applied fixes has been set.
    pub status_was_set: bool,
    /// The fix and the base's commits that were last compared, to see whether the base already has the fix.
    pub compared: Vec<CommitId>,
}

/// A comment that is saved before it is sent. It may or may not have reached the tracker.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PendingComment {
    pub id: String,
    pub kind: NoteKind,
    pub outcome: Option<ReportedOutcome>,
}

/// The last outcome posted. A new comment is posted only when it changes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportedOutcome {
    Fix,
    NoChange,
    Question(String),
    /// It waits for the person who claimed it. The comment doesn't say why.
    Stopped,
}
