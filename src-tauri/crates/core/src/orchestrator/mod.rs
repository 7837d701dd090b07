//! Works through the queue: for each attempt it asks `workflow` what comes next, runs that step and records its result.
//!
//! All its state is in the database, so it can be killed at any point. A step's result and its end are recorded in one
//! transaction, and an agent's answer is recorded before it is acted on.

mod baselines;
mod dispatch;
mod driver;
mod explain;
mod housekeeping;
mod kept_tests;
mod known_waits;
mod log;
mod pull_requests;
mod quota;
mod recovery;
pub mod scheduler;
mod slow_service;
mod steps;
mod tree;
pub mod trials;

pub use dispatch::{RunOptions, has_work, run};
pub use explain::explain;
pub use kept_tests::{retest_all, retest_project};
pub use pull_requests::poll_pull_request;
pub use steps::{finish_resolution, open_worktree};
pub use tree::tree;

/// How long to wait when the database can't be written.
pub const RETRY_DELAY: std::time::Duration = std::time::Duration::from_secs(5);
