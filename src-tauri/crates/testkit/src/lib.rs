//! Fake servers, scripted agents and sample repositories. Never imports the engine, so it can not share its mistakes.

pub mod agent;
pub mod github;
mod latency;
pub mod repository;
mod server;
pub mod telegram;
pub mod tuleap;
pub mod webhook;
