//! What a step's runs were kept from doing.

use crate::error::Result;
use crate::model::{Activity, Step};
use crate::store::{Store, attempts};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How many refused hosts an attempt remembers.
const MOST_HOSTS: usize = 20;

#[derive(Default)]
pub struct Denials(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    hosts: Vec<String>,
    last: Option<String>,
}

impl Denials {
    pub fn hear(&self, activity: &Activity) {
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
        store.write(|db| {
            attempts::update(db, &step.attempt_id, |attempt| {
                let known = &mut attempt.progress.refused_hosts;
                for host in hosts {
                    known.retain(|other| *other != host);
                    known.push(host);
                }
                known.drain(..known.len().saturating_sub(MOST_HOSTS));
            })
        })
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
