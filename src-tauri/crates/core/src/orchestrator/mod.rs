//! Works through the queue: for each ticket it asks `workflow` what comes next, runs that step and records its result.
//!
//! All that it knows is in the database, so it can be killed at any point. A step's result and its end are recorded in
//! one transaction, and an agent's answer is recorded before anything is done about it.

mod commands;
mod dispatch;
mod driver;
mod ending;
mod housekeeping;
mod known_waits;
pub mod live;
mod log;
mod quota;
mod recovery;
mod situation;
mod slow_service;
mod steps;
mod timed_requests;
mod tree;
mod watcher;

pub use commands::Runner;
pub use dispatch::{Orders, has_work, run};
pub use situation::Situation;
pub use steps::{finish_resolution, open_worktree};
pub use tree::tree;
pub use watcher::{look, watch};

/// How long to wait when the database can't be written.
pub const RETRY_DELAY: std::time::Duration = std::time::Duration::from_secs(5);
