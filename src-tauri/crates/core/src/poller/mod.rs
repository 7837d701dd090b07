//! Finds the tickets that trackers hold for Orchai.
//!
//! A ticket is queued when it starts to match: a new one, or an old one that changed. Those that match when a filter is
//! set are its backlog, and only the user queues them.

mod attachments;
mod github;
mod intake;
mod item;
pub mod names;
mod poll;
pub mod remote;
mod schedule;
pub mod site;
mod survey;
mod ticket;
pub mod watching;

pub use attachments::{attachments_dir, attachments_root};
pub use poll::{check_tracker, poll, poll_all};
pub use schedule::watch;
pub use survey::{SurveyCache, structure};
pub use ticket::{queue_url, read_ticket};
