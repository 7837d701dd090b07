//! The Architect, with local delivery and on GitHub.

mod acceptance;
mod failures;
pub mod job;
mod plans;
mod pulls;
mod pushes;
