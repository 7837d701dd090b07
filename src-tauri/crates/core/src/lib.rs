//! Orchai's engine. The window and the command line both call [`Api`], and neither has a rule of its own.

mod api;
pub mod context;
pub mod delivery;
mod engine;
pub mod follower;
pub mod logging;
pub mod notifier;
mod orchestrator;
pub mod poller;
mod projects;
mod prove;
pub mod secrets;
pub mod services;
mod sharing;
pub mod store;
pub mod tracker_sync;
pub mod transitions;
mod workers;
pub mod workflow;
pub mod worktrees;

pub use api::Api;
pub use engine::{Engine, Scope};
pub use error::{Error, ErrorCode, Recovery, Result};
pub use host::Host;
pub use orchai_model::{message, model, msg};
pub use orchai_runner::{agents, disk, process, run_helper_if_asked, scratch};

use orchai_model::error;
use orchai_runner::{evidence, git, host, image, job, lock};
