//! What helps the user to choose which ticket to look at next.

use super::{AttemptState, DiffSize, Outcome, Priority, ProjectId, Timestamp};
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Triage {
    /// As its tracker words it.
    pub priority: Option<String>,
    pub priority_level: Option<Priority>,
    pub assignees: Vec<String>,
    /// Known once the fix has been checked.
    pub diff_size: Option<DiffSize>,
    /// Why it needs the user. None if it doesn't.
    pub inbox: Option<InboxReason>,
    /// The user has not opened it since it came to the inbox.
    pub unread: bool,
    /// Until then it is left out of the inbox, unless something happens to it.
    pub snoozed_until: Option<Timestamp>,
    /// Its fix waits for review, and no longer applies to the base branch.
    pub conflicts_with_base: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum InboxReason {
    Fix,
    Question,
    Error,
    NoChange,
}

impl InboxReason {
    /// Why a ticket whose chosen attempt is in this state needs the user.
    pub fn of(state: &AttemptState) -> Option<Self> {
        match state {
            AttemptState::Done(Outcome::FixReady) => Some(Self::Fix),
            AttemptState::Done(Outcome::NoChange) => Some(Self::NoChange),
            AttemptState::NeedsInput(_) => Some(Self::Question),
            AttemptState::Failed(_) => Some(Self::Error),
            AttemptState::Done(
                Outcome::Applied
                | Outcome::Merged
                | Outcome::PullRequest
                | Outcome::Discarded
                | Outcome::TakenElsewhere
                | Outcome::Investigated,
            )
            | AttemptState::Queued
            | AttemptState::Waiting
            | AttemptState::Running(_)
            | AttemptState::Cancelled
            | AttemptState::Dropped(_) => None,
        }
    }
}

/// How many tickets of a project are in the inbox for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct InboxCount {
    pub project_id: ProjectId,
    pub reason: InboxReason,
    pub count: u32,
    /// Snoozed tickets are counted apart. This is when the first of them comes back.
    pub snoozed_until: Option<Timestamp>,
}
