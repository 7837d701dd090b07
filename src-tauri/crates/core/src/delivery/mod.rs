//! Where results go: local branches, or GitHub.

mod copied;
mod github;
pub mod report;
mod scrub;
pub mod summary;
mod target;

pub use github::*;
pub use scrub::Scrubber;
pub use target::Target;
