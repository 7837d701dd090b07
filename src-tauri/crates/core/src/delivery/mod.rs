//! Where results go: local branches, or GitHub.

mod github;

pub use github::*;
