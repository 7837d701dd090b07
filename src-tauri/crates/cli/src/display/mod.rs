//! Tickets as text.

mod details;
pub mod investigations;
mod list;
mod next;
mod proof;
mod tree;

pub use details::{describe_comment, describe_evidence, describe_left_out, describe_run, show, show_with};
pub use list::{status_text, table};
pub use tree::LiveTree;
