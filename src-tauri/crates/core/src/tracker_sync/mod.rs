//! Keeps each ticket in sync with its tracker: its text, whether it is still wanted, who has claimed it, and the
//! comments that Orchai posts on it.
//!
//! A ticket is read before each agent step, and whenever a poll, an ending or an expiring claim schedules a sync.
//! Subtasks follow their root ticket.

mod attachments;
mod pre_step_check;
mod question;
mod remote;
mod session;
mod stack_trace;
mod sync_ticket;

pub use attachments::{attachments_dir, attachments_root};
pub(crate) use pre_step_check::{check_before_step, take_over};
pub(crate) use question::post_question;
pub use remote::read_content;
pub(crate) use sync_ticket::{sync_if_due, sync_now};
