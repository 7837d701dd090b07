//! Polls trackers, and queues the tickets that match their filters.
//!
//! A ticket is queued when it starts to match: either it is new, or it has changed. The tickets that already match when
//! a filter is set are its backlog, and only the user queues those.

mod address;
mod backlog;

mod intake;
mod linked;
pub mod names;
mod origin;
mod poll;
mod schedule;
mod snapshot;
pub mod watching;

pub use address::{queue_url, tracker_at};
pub use backlog::{queue_from_backlog, read_from_backlog};
pub use linked::linked_ticket;
pub use poll::{check_tracker, poll, poll_all};
pub use schedule::watch;
pub use snapshot::SnapshotCache;
