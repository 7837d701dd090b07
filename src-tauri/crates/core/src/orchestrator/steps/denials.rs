//! The tools and hosts that were denied to a step's runs.

use crate::error::Result;
use crate::model::{Activity, Step};
use crate::store::Store;
use crate::transitions;
use crate::workflow::StepEvent;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct Denials(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    hosts: Vec<String>,
    last: Option<String>,
}

impl Denials {
    pub fn observe(&self, activity: &Activity) {
        if let Activity::Denial { tool, reason } = activity {
            self.seen().last = Some(format!("{tool}: {reason}"));
        } else if let Activity::HostRefused { host } = activity {
            let mut seen = self.seen();
            seen.last = Some(host.clone());
            seen.hosts.push(host.clone());
        }
    }

    /// The tool or the host that was denied last.
    pub fn last(&self) -> Option<String> {
        self.seen().last.clone()
    }

    /// Adds the refused hosts to those of the step's attempt.
    pub fn save(&self, store: &Store, step: &Step) -> Result<()> {
        let hosts = self.seen().hosts.clone();
        if hosts.is_empty() {
            return Ok(());
        }
        store.write(|db| transitions::send(db, &step.attempt_id, StepEvent::HostsRefused(hosts)))
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
