//! A ticket as a tracker lists it, whichever kind of tracker that is.

use crate::github::Tracked;
use crate::model::{Choice, Filterable, Held, Semantics, TicketContent, Timestamp};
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

    /// None where polls don't go by dates.
    pub fn modified(&self) -> Option<Timestamp> {
        match self {
            Self::Tuleap(artifact) => artifact.stamp.modified,
            Self::Github(_) => None,
        }
    }

    pub fn reporter(&self) -> Option<Choice> {
        match self {
            Self::Tuleap(artifact) => artifact.reporter.clone(),
            Self::Github(tracked) => tracked.issue.user.as_ref().map(Choice::from),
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
    fn held(&self, field: &str) -> Option<&Held> {
        match self {
            Self::Tuleap(artifact) => artifact.held(field),
            Self::Github(tracked) => tracked.held(field),
        }
    }

    fn is_open(&self) -> bool {
        match self {
            Self::Tuleap(artifact) => artifact.is_open(),
            Self::Github(tracked) => tracked.is_open(),
        }
    }
}
