//! Keeps tickets in touch with their trackers: what has become of them there, who holds them, and what is owed.
//!
//! A ticket is read before each agent step (its clearance), and when a poll, an ending or a claim's expiry asks for a
//! visit. Subtasks go by the ticket at their root.

mod clearance;
mod exchange;
mod liaison;
mod reading;
mod visit;

pub use clearance::{clear, has_lapsed, step_begins, take_over};
pub use liaison::{catch_up, keep_in_touch, refresh};
pub use visit::visit_if_due;
