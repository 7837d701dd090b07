//! Agents and project commands: the real CLIs, the sandbox, the push guard and the supervisor.

pub mod acp;
mod acp_real;
mod bench;
mod credentials;
mod custom;
mod doctor;
mod flood;
mod guard;
mod limits;
mod logins;
pub mod model;
mod network;
mod real;
mod sandbox;
mod shell;
mod solve;
mod survivors;
