//! Where results go: local branches, or a forge.

mod copied;
mod publisher;
mod pull_text;
pub mod report;
mod scrub;
pub mod summary;
mod target;

pub use publisher::Publisher;
pub use pull_text::PullText;
pub use scrub::Scrubber;
pub use target::Target;
