//! A watched tracker, and what its polls find.

use super::{Choice, FilterGroup, TrackerRef};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{AgentConfig, ProjectId, ServiceId, Timestamp, TrackerId};
use serde::{Deserialize, Serialize};
use specta::Type;

pub const DEFAULT_POLLING_MINUTES: u32 = 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TrackerConfig {
    /// In minutes.
    pub polling_interval: u32,
    pub filters: Vec<FilterGroup>,
    pub agent_config: AgentConfig,
    pub options: TrackerOptions,
}

impl Default for TrackerConfig {
    fn default() -> Self {
        Self {
            polling_interval: DEFAULT_POLLING_MINUTES,
            filters: Vec::new(),
            agent_config: AgentConfig::default(),
            options: TrackerOptions::default(),
        }
    }
}

impl TrackerConfig {
    pub fn validate(&self) -> Result<()> {
        const ONE_WEEK: u32 = 7 * 24 * 60;
        if !(1..=ONE_WEEK).contains(&self.polling_interval) {
            return Err(Error::invalid(
                msg!("polling-interval-invalid", minutes = self.polling_interval),
                msg!("polling-interval-invalid-hint", limit = ONE_WEEK),
            ));
        }
        self.agent_config.validate()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TrackerOptions {
    /// A field's id. None takes the structure's guess.
    pub priority_field: Option<String>,
    /// Tickets of other reporters wait for the user to start them. Empty leaves it to the service's rule.
    pub trusted_reporters: Vec<Choice>,
    /// Claims tickets and reports on them, with comments.
    pub team: bool,
    /// The status that a ticket is given when its fix is applied, or its pull request is merged.
    pub applied_status: Option<Choice>,
    /// Each ticket that is queued from now on ends as a pull request, unless it is confidential.
    #[serde(default)]
    pub pull_request: bool,
}

impl TrackerOptions {
    pub fn trusts(&self, reporter: Option<&Choice>) -> bool {
        self.trusted_reporters.is_empty()
            || reporter.is_some_and(|reporter| self.trusted_reporters.iter().any(|trusted| trusted.id == reporter.id))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct WatchedTracker {
    pub id: TrackerId,
    pub project_id: ProjectId,
    pub service: ServiceId,
    pub site_url: String,
    pub key: String,
    #[specta(type = u32)]
    pub tracker_id: i64,
    pub repository: Option<String>,
    pub tracker_label: String,
    pub url: String,
    /// In minutes.
    pub polling_interval: u32,
    pub filters: Vec<FilterGroup>,
    pub agent_config: AgentConfig,
    pub options: TrackerOptions,
    /// When the last poll ended, well or not.
    pub last_polled_at: Option<Timestamp>,
    pub last_error: Option<Error>,
    /// Its site has no credential, or refused it. Polling continues once there is a new one.
    pub needs_login: bool,
    pub ticket_count: u32,
    pub created_at: Timestamp,
}

impl WatchedTracker {
    pub fn reference(&self) -> TrackerRef {
        TrackerRef::new(self.service.clone(), &self.site_url, &self.key, self.repository.clone())
    }

    pub fn config(&self) -> TrackerConfig {
        TrackerConfig {
            polling_interval: self.polling_interval,
            filters: self.filters.clone(),
            agent_config: self.agent_config.clone(),
            options: self.options.clone(),
        }
    }
}

/// Which of the tickets that match already are queued.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "queue", content = "artifact_ids", rename_all = "snake_case")]
pub enum Backlog {
    None,
    All,
    Some(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TrackerPreview {
    /// How many tickets the account can see in the tracker.
    pub total: u32,
    /// How many more would match if they were open.
    pub closed: u32,
    /// Oldest first.
    pub matches: Vec<PreviewTicket>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct PreviewTicket {
    pub artifact_id: String,
    pub title: String,
    pub status: Option<String>,
    pub reporter: Option<String>,
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct PollReport {
    pub tracker_id: TrackerId,
    pub label: String,
    pub queued: u32,
    pub error: Option<Error>,
}
