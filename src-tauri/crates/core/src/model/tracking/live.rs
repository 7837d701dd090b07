//! What has become of a ticket on its tracker since Orchai queued it.

use super::{Claim, NoteKind};
use crate::error::Error;
use crate::model::{Question, Timestamp};
use serde::{Deserialize, Serialize};
use specta::Type;

/// Why a ticket is no longer wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum DropReason {
    Closed,
    /// Or moved away, or hidden from the account.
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

/// What the user is shown of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Tracking {
    pub departure: Option<DropReason>,
    /// It was edited or commented on after the analysis.
    pub stale: bool,
    /// Its fix reached the base branch without being applied by Orchai.
    pub in_base: bool,
    /// Set in team mode only.
    pub claim: Option<Claim>,
    /// Why the last exchange with the tracker failed.
    pub trouble: Option<Error>,
}

/// What the engine remembers of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrackerSyncState {
    /// The user named it, so no filter applies.
    pub exempt: bool,
    /// Its reporter is not trusted, so agents get only what the user has read.
    pub untrusted: bool,
    /// Agents have been given a private comment, which their words may repeat.
    pub had_private_comment: bool,
    /// It was closed, and has not come back since.
    pub was_closed: bool,
    /// Its departure stopped it, so its return sends it on.
    pub halted: bool,
    /// What it was waiting for when it was stopped.
    pub halted_at: Option<Question>,
    /// When this copy's claim lapses, by this machine's clock.
    pub good_until: Option<Timestamp>,
    /// Saved before a note is sent. It may or may not have reached the tracker.
    pub sending: Option<PendingComment>,
    /// The last outcome that was reported.
    pub told: Option<ReportedOutcome>,
    pub status_was_set: bool,
    /// The fix and the base's commits that were last compared.
    pub compared: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PendingComment {
    pub id: String,
    pub kind: NoteKind,
    pub telling: Option<ReportedOutcome>,
}

/// An outcome, as far as a different one deserves another comment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportedOutcome {
    Fix,
    NoChange,
    Question(String),
    /// It waits for its holder, who alone needs to know why.
    Stopped,
}
