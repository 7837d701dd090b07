//! Fake servers, scripted agents and sample repositories. Never imports the engine, so it can not share its mistakes.

pub mod agent;
mod bare;
pub mod gitea;
pub mod github;
pub mod gitlab;
pub mod jira;
mod latency;
pub mod linear;
pub mod relay;
pub mod repository;
pub mod sentry;
mod server;
pub mod services;
pub mod telegram;
pub mod tuleap;
pub mod webhook;
mod wire;
