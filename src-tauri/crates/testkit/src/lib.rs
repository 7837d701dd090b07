//! Fake servers, scripted agents and sample repositories. Never imports the engine, so it can not share its mistakes.

pub mod agent;
pub mod repository;
pub mod tuleap;
