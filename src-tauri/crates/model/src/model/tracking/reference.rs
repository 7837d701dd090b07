//! How a tracker is named, whatever its service.

use crate::model::{ServiceId, TicketSource};
use serde::{Deserialize, Deserializer, Serialize};
use specta::Type;

/// A tracker on its site.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct TrackerRef {
    pub service: ServiceId,
    pub site_url: String,
    /// Its id on the site, which stays the same when it is renamed.
    pub key: String,
    /// The key as a number. For a key that is not one, a number that is made from it.
    #[specta(type = u32)]
    pub tracker_id: i64,
    /// Its name in addresses, such as `owner/name` or a Jira project's key. None where tickets are numbered across the
    /// whole site, as on Tuleap.
    #[serde(rename = "repository")]
    pub name: Option<String>,
}

impl TrackerRef {
    pub fn new(service: ServiceId, site_url: &str, key: impl ToString, name: Option<String>) -> Self {
        let key = key.to_string();
        let hash = || key.bytes().fold(0, |hash, byte| (hash * 31 + i64::from(byte)) % 1_000_000_007);
        Self { service, site_url: site_url.to_owned(), tracker_id: key.parse().unwrap_or_else(|_| hash()), key, name }
    }

    /// Whether both are the same tracker, even if it has been renamed.
    pub fn is(&self, other: &Self) -> bool {
        (&self.site_url, &self.key) == (&other.site_url, &other.key)
    }

    /// The source of its tickets.
    pub fn source(&self) -> TicketSource {
        TicketSource::Tracker(self.clone())
    }
}

/// Release 0.1.0 had no `service` and no `key`: a tracker was on GitHub if it had a repository, and else on Tuleap.
impl<'de> Deserialize<'de> for TrackerRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Keys {
            service: Option<ServiceId>,
            site_url: String,
            key: Option<String>,
            tracker_id: i64,
            repository: Option<String>,
        }
        let Keys { service, site_url, key, tracker_id, repository } = Keys::deserialize(deserializer)?;
        let service = service.unwrap_or_else(|| if repository.is_some() { "github" } else { "tuleap" }.into());
        Ok(Self::new(service, &site_url, key.unwrap_or_else(|| tracker_id.to_string()), repository))
    }
}

/// A Tuleap project or tracker, as a list to pick from shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TuleapItem {
    pub id: u32,
    pub label: String,
}

/// The part of a ticket's id that stays the same when its tracker is renamed: `12` in `SHOP-12`.
pub fn number_in(artifact_id: &str) -> &str {
    artifact_id.rsplit('-').next().unwrap_or(artifact_id)
}
