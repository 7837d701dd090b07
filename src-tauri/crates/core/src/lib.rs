//! Orchai's engine. The window and the command line both call [`Api`], and neither has a rule of its own.

pub mod agents;
mod api;
pub mod context;
pub mod delivery;
pub mod disk;
mod engine;
mod error;
mod evidence;
pub mod follower;
mod git;

mod host;
mod image;
mod lock;
pub mod logging;
pub mod message;
pub mod model;
pub mod notifier;
mod orchestrator;
pub mod poller;
pub mod process;
mod projects;
pub mod secrets;
pub mod services;
mod sharing;
pub mod store;

pub mod tracker_sync;
pub mod transitions;

pub mod workflow;
pub mod worktrees;

pub use api::Api;
pub use engine::{Engine, Scope};
pub use error::{Error, ErrorCode, Recovery, Result};
pub use host::Host;

/// Some work has to outlive the engine, so it runs in a second copy of the program. Call this first in `main`: in such
/// a copy it does that work and never returns.
pub fn run_helper_if_asked() {
    process::run_helper_if_asked();
    git::run_helper_if_asked();
    evidence::run_helper_if_asked();
}
