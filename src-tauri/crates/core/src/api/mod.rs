//! Every command, under one name for the window and the terminal. Front ends parse, call this and render.

mod adding;
mod architect;
mod backlog;
mod backups;
mod bisect;
mod bug_report;
mod cancellation;
mod checks;
mod connections;
mod conversation;
mod desktop;
mod digest;
mod doctor;
mod feedback;
mod forecast;
mod inbox;
mod network;
mod notifications;
mod projects;
mod prove;
mod pull_requests;
mod queue;
mod released_logins;
mod sharing;
mod stats;
mod sweep;
mod telegram;
mod ticket_control;
mod tickets;
mod tracker_sync;
mod trackers;
mod trials;
mod workers;
mod worktrees;

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::Actor;
use crate::poller::SnapshotCache;
use crate::store::Store;
use std::sync::Arc;

#[derive(Clone)]
pub struct Api {
    cx: Context,
    actor: Actor,
    snapshots: SnapshotCache,
    cancellation: cancellation::CancellationTokens,
}

impl Api {
    /// Opens the data folder, and creates it if need be.
    pub fn open(mut host: Host) -> Result<Self> {
        let created = std::fs::create_dir_all(&host.data_dir).and_then(|()| dunce::canonicalize(&host.data_dir));
        host.data_dir = created.map_err(|cause| Error::io(msg!("action-create", path = host.data_dir), cause))?;
        let store = Store::open(&host.data_dir.join(crate::store::FILE_NAME))?;
        Ok(Self {
            cx: Context { store, host: Arc::new(host) },
            actor: Actor::Person,
            snapshots: SnapshotCache::default(),
            cancellation: Default::default(),
        })
    }

    /// Returns the same API for another actor. With [`Self::open`], the actor is a person.
    pub fn acting_as(&self, actor: Actor) -> Self {
        Self { actor, ..self.clone() }
    }

    fn require_person(&self) -> Result<()> {
        match self.actor {
            Actor::Person => Ok(()),
            Actor::Agent => Err(Error::new(ErrorCode::Forbidden, msg!("person-only"), msg!("person-only-hint"))),
        }
    }

    pub fn context(&self) -> &Context {
        &self.cx
    }
}
