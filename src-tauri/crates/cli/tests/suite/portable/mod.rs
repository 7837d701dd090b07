//! Orchai's main job, in tests that run on Linux, macOS and Windows: a ticket, its fix and proof, feedback, applying,
//! cancelling, crashes and the Architect.
//!
//! They need git and nothing else. Their agents are scripts of steps, never shell lines. A project's own commands and
//! git's hooks are shell lines on every system. Set ORCHAI_TEST_NO_SANDBOX to run them on Linux as they run elsewhere.

mod applying;
mod architect;
mod cancellation;
mod conflicts;
pub mod crashes;
mod environment;
mod feedback;
mod fixing;
mod plans;
mod proof;
