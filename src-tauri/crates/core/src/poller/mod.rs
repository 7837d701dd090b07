//! Finds the tickets that trackers hold for Orchai.
//!
//! A ticket is queued when it starts to match: a new one, or an old one that changed. Those that match when a filter is
//! set are its backlog, and only the user queues them.

mod address;
pub(crate) mod github;
mod intake;
pub(crate) mod item;
pub mod names;
mod poll;
mod schedule;
mod survey;
pub mod watching;

pub use address::{queue_url, tracker_at};
pub use poll::{check_tracker, poll, poll_all};
pub use schedule::watch;
pub use survey::{SurveyCache, structure};
