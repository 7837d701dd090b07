//! Telegram tells people what happened. It carries no state, and never holds up work.

mod bot;
mod chat;
mod outbox;
pub mod setup;

pub use outbox::{deliver, enqueue, flush};
