//! The state machine. Everything here is a pure function of an [`AttemptSnapshot`], which also contains the time.
//!
//! - [`next`] says what the engine should do with an attempt.
//! - [`apply`] says what an event does to it. No other code changes an attempt.
//! - [`actions`] says what the user can do with it.
//!
//! Nothing here does I/O, and only the model is imported. `transitions` reads the snapshots and stores the results.

pub mod actions;
pub mod agent_access;
pub mod claim;
mod comparison;
mod decide;
mod delivery;
mod events;
pub mod plan;
mod policies;
mod ports;
mod queue;
mod snapshot;
mod start;
#[cfg(test)]
mod tests;
pub mod tracker_comments;
mod transition;

pub use comparison::{TestRun, missing_test_runs};
pub use decide::{Decision, decide};
pub use delivery::unposted_reviews;
pub use events::{
    AttemptEvent, Command, EngineEvent, FixEvent, InvestigationEvent, PullRequestEvent, StepEvent, StepFailure,
    TrackerEvent, apply,
};
pub use ports::{attempt_for_branch, candidate_of};
pub use queue::{
    Next, QueueState, blocking_pause, is_moving, is_still_waiting, next, next_poll, usage_limits, waits_for,
};
pub use snapshot::{AttemptSnapshot, Budget, Parent};
pub use start::{first_attempt, subtask_attempt};
pub use transition::{Effect, Notice, Transition};
