//! The Architect, on GitHub, with failures and with a real agent. Its main tests are in `portable`.

mod failures;
pub mod job;
mod pulls;
mod pushes;
mod real_agent;
