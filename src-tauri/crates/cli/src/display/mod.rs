//! Tickets as text.

mod list;
mod next;
mod tree;
mod whole;

pub use list::{standing, table};
pub use tree::LiveTree;
pub use whole::{describe_run, show, show_with};
