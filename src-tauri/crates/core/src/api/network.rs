//! The hosts that a project's limited network has refused, and allowing one.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{NetworkAccess, NetworkSettings, Pause, Project, ProjectId};
use crate::projects;
use crate::store::{self, queue};

impl Api {
    /// Adds to the project's allowed hosts, and ends a pause that a refusal caused.
    pub fn allow_hosts(&self, id: &ProjectId, hosts: Vec<String>) -> Result<Project> {
        self.cx.store.write(|db| {
            let mut project = store::projects::get(db, id)?;
            if project.settings.network.access == NetworkAccess::None {
                return Err(Error::wrong_state(
                    msg!("network-agent-hosts-only"),
                    msg!("network-agent-hosts-only-hint"),
                ));
            }
            project.settings.network.allowed_hosts.extend(hosts.iter().cloned());
            project.settings = projects::tidy_settings(project.settings)?;
            projects::save(db, &project)?;
            let is_refusal =
                |pause: &Pause| matches!(pause, Pause::Blocked { error } if error.code == ErrorCode::HostRefused);
            queue::update(db, |state| state.pauses.retain(|pause| !is_refusal(pause)))?;
            Ok(project)
        })
    }
}

/// Selects the `hosts` that would still be refused.
pub(super) fn still_refused(network: &NetworkSettings, hosts: &[String]) -> Vec<String> {
    let is_refused = |host: &&String| network.is_limited() && !network.rules().any(|rule| rule.matches(host, 443));
    hosts.iter().filter(is_refused).cloned().collect()
}
