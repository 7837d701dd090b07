//! Tickets as text.

mod details;
mod list;
mod next;
mod tree;

pub use details::{describe_comment, describe_run, show, show_with};
pub use list::{status_text, table};
pub use tree::LiveTree;
