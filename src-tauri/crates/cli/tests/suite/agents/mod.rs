//! Agents and project commands: the real CLIs, the sandbox, the push guard and the supervisor.

mod bench;
mod custom;
mod doctor;
mod flood;
mod guard;
mod limits;
pub mod model;
mod real;
mod sandbox;
mod shell;
mod solve;
mod survivors;
