//! Where results go: local branches, or GitHub.

mod github;
pub mod summary;
mod target;

pub use github::*;
pub use target::Target;
