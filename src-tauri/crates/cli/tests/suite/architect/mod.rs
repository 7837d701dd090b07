//! The Architect, with local delivery and on GitHub.

mod acceptance;
pub mod job;
mod ordeal;
mod plans;
mod pulls;
mod pushes;
