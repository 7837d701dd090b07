//! The engine and the command line, tested together: the engine needs the `orchai` program as its helper.
//!
//! The tests in `portable` are for every system. The others need Linux: its sandbox, its namespaces or GNU's tools.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "parts of the fixtures only serve Linux's tests"))]

#[cfg(target_os = "linux")]
mod agents;
#[cfg(target_os = "linux")]
mod architect;
#[cfg(target_os = "linux")]
mod evidence;
#[cfg(target_os = "linux")]
mod github;
#[cfg(target_os = "linux")]
mod investigations;
#[cfg(target_os = "linux")]
mod mcp;
#[cfg(target_os = "linux")]
mod messages;
#[cfg(target_os = "linux")]
mod morning;
#[cfg(target_os = "linux")]
mod namespace;
#[cfg(target_os = "linux")]
mod pipeline;
#[cfg(target_os = "linux")]
mod prove;
#[cfg(target_os = "linux")]
mod releases;
#[cfg(target_os = "linux")]
mod repositories;
#[cfg(target_os = "linux")]
mod services;
#[cfg(target_os = "linux")]
mod storage;
#[cfg(target_os = "linux")]
mod teamwork;
#[cfg(target_os = "linux")]
mod tracking;
#[cfg(target_os = "linux")]
mod upgrades;
#[cfg(target_os = "linux")]
mod workers;

mod portable;
mod world;

// The fixtures that the portable tests share with the others.
#[cfg(not(target_os = "linux"))]
mod architect {
    pub mod job;
}
#[cfg(not(target_os = "linux"))]
mod pipeline {
    pub mod shop;
}
