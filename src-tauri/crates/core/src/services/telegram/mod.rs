//! Sends notifications to Telegram. No state depends on it, and it never blocks other work.

mod bot;
mod chat;
mod outbox;
pub mod setup;

pub use outbox::{deliver, enqueue, flush};
