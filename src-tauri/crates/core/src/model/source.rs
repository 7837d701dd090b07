//! Where a ticket comes from.

use super::TrackerRef;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TicketSource {
    Typed,
    Tuleap {
        site_url: String,
        #[specta(type = u32)]
        tracker_id: i64,
    },
    Github {
        site_url: String,
        #[specta(type = u32)]
        repository_id: i64,
        /// `owner/name`, when the ticket was found.
        repository: String,
    },
}

impl TicketSource {
    /// None for a typed ticket.
    pub fn tracker(&self) -> Option<TrackerRef> {
        match self.clone() {
            Self::Typed => None,
            Self::Tuleap { site_url, tracker_id } => Some(TrackerRef { site_url, tracker_id, repository: None }),
            Self::Github { site_url, repository_id, repository } => {
                Some(TrackerRef { site_url, tracker_id: repository_id, repository: Some(repository) })
            }
        }
    }

    /// What makes a ticket unique in its project. Artifact ids are unique across a Tuleap site, and an artifact can
    /// move to another tracker. A GitHub repository keeps its id when it is renamed.
    pub fn key(&self, artifact_id: &str) -> String {
        match self {
            Self::Typed => format!("typed#{artifact_id}"),
            Self::Tuleap { site_url, .. } => format!("{site_url}#{artifact_id}"),
            Self::Github { site_url, repository_id, .. } => format!("{site_url}/{repository_id}#{artifact_id}"),
        }
    }
}
