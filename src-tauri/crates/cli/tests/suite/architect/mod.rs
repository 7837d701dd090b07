//! The Architect, with local delivery and on GitHub.

mod job;
mod plans;
