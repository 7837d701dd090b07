//! A ticket as a tracker lists it, whichever kind of tracker that is.

use crate::github::Tracked;
use crate::model::{Choice, FieldContent, Filterable, Semantics, TicketContent, Timestamp};
use crate::model::{DropReason, FilterGroup, Fit, fit};
use crate::tuleap::Artifact;

pub enum Item {
    Tuleap(Artifact),
    Github(Tracked),
}

impl Item {
    pub fn number(&self) -> u32 {
        match self {
            Self::Tuleap(artifact) => artifact.stamp.id,
            Self::Github(tracked) => tracked.issue.number,
        }
    }

    pub fn modified(&self) -> Option<Timestamp> {
        match self {
            Self::Tuleap(artifact) => artifact.stamp.modified,
            Self::Github(tracked) => Some(tracked.issue.updated_at),
        }
    }

    pub fn reporter(&self) -> Option<Choice> {
        match self {
            Self::Tuleap(artifact) => artifact.reporter.clone(),
            Self::Github(tracked) => tracked.issue.user.as_ref().map(Choice::from),
        }
    }

    /// Returns why the ticket should be dropped, if it should. With no filters, as for a ticket that the user named,
    /// the only reason is that it is closed.
    pub fn drop_reason(&self, filters: &[FilterGroup], semantics: &Semantics) -> Option<DropReason> {
        match fit(filters, semantics.status.as_deref(), self) {
            Fit::Matches => None,
            Fit::No if self.is_open() => Some(DropReason::Unmatched),
            Fit::No | Fit::Closed => Some(DropReason::Closed),
        }
    }

    pub fn content(&self, site: &str, semantics: &Semantics, priority_field: Option<&str>) -> TicketContent {
        match self {
            Self::Tuleap(artifact) => artifact.content(site, semantics, priority_field),
            Self::Github(tracked) => tracked.content(priority_field),
        }
    }
}

impl Filterable for Item {
    fn field_content(&self, field: &str) -> Option<&FieldContent> {
        match self {
            Self::Tuleap(artifact) => artifact.field_content(field),
            Self::Github(tracked) => tracked.field_content(field),
        }
    }

    fn is_open(&self) -> bool {
        match self {
            Self::Tuleap(artifact) => artifact.is_open(),
            Self::Github(tracked) => tracked.is_open(),
        }
    }
}
