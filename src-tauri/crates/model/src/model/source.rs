//! Where a ticket comes from.

use super::{TrackerRef, number_in};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TicketSource {
    Typed,
    /// The tracker has the name that it had when the ticket was found.
    Tracker(TrackerRef),
}

impl TicketSource {
    /// None for a typed ticket.
    pub fn tracker(&self) -> Option<&TrackerRef> {
        match self {
            Self::Typed => None,
            Self::Tracker(tracker) => Some(tracker),
        }
    }

    /// What makes a ticket unique in its project. It survives a renaming of its tracker, and on Tuleap a move to
    /// another tracker.
    pub fn key(&self, artifact_id: &str) -> String {
        match self {
            Self::Typed => format!("typed#{artifact_id}"),
            Self::Tracker(TrackerRef { site_url, name: None, .. }) => format!("{site_url}#{artifact_id}"),
            Self::Tracker(TrackerRef { site_url, key, .. }) => format!("{site_url}/{key}#{}", number_in(artifact_id)),
        }
    }
}

mod json {
    /// Where a ticket comes from. A typed ticket has only its kind.
    #[derive(Default, serde::Serialize, serde::Deserialize, specta::Type)]
    pub struct TicketSource {
        /// `typed`, or the id of a service.
        pub kind: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub site_url: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub key: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[specta(type = Option<u32>)]
        pub tracker_id: Option<i64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[specta(type = Option<u32>)]
        pub repository_id: Option<i64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repository: Option<String>,
    }
}

impl Serialize for TicketSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = match self.clone() {
            Self::Typed => json::TicketSource { kind: "typed".to_owned(), ..Default::default() },
            Self::Tracker(TrackerRef { service, site_url, key, tracker_id, name }) => json::TicketSource {
                kind: service.0,
                site_url: Some(site_url),
                key: Some(key),
                tracker_id: Some(tracker_id),
                repository_id: name.as_ref().map(|_| tracker_id),
                repository: name,
            },
        };
        keys.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TicketSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let keys = json::TicketSource::deserialize(deserializer)?;
        // Release 0.1.0 stored no key.
        let key = keys.key.or_else(|| Some(keys.tracker_id.or(keys.repository_id)?.to_string()));
        Ok(match keys.site_url.zip(key) {
            Some((site, key)) => Self::Tracker(TrackerRef::new(keys.kind.as_str().into(), &site, key, keys.repository)),
            None => Self::Typed,
        })
    }
}

impl specta::Type for TicketSource {
    fn definition(types: &mut specta::Types) -> specta::datatype::DataType {
        json::TicketSource::definition(types)
    }
}
