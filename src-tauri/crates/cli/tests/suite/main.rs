//! The engine and the command line, tested together: the engine needs the `orchai` program as its helper.
#![cfg(unix)]

mod agents;
mod architect;
mod evidence;
mod github;
mod investigations;
mod mcp;
mod messages;
mod morning;
mod namespace;
mod pipeline;
mod prove;
mod releases;
mod repositories;
mod services;
mod storage;
mod teamwork;
mod tracking;
mod upgrades;
mod workers;
mod world;
