//! The Architect, with local delivery and on GitHub.

mod acceptance;
mod job;
mod ordeal;
mod plans;
mod pulls;
