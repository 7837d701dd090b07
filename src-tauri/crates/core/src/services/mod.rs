//! The remote services. A tracker holds tickets, and a forge holds branches and pull requests. A service may be both,
//! and any tracker goes with any forge.
//!
//! To add a service, write a folder that implements [`Service`], and add it to the table below.

mod forge;
mod html;
pub mod http;
mod issues;
mod item;
mod json;
pub mod login;
pub mod remotes;
mod repository;
mod service;
pub mod sites;
pub mod telegram;
pub mod text;
mod tracker;
pub mod webhook;

pub use forge::*;
pub use item::*;
pub use service::*;
pub use tracker::*;

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::ServiceId;

mod gitea;
mod github;
mod gitlab;
mod jira;
mod linear;
mod sentry;
pub mod tuleap;

/// The services, in the order in which lists show them.
#[rustfmt::skip]
pub static SERVICES: &[&dyn Service] = &[
    &tuleap::Tuleap,
    &github::Github,
    &gitlab::Gitlab,
    &gitea::Gitea,
    &jira::Jira,
    &linear::Linear,
    &sentry::Sentry,
];

pub fn named(id: &ServiceId) -> Result<&'static dyn Service> {
    SERVICES.iter().copied().find(|service| *id == service.id()).ok_or_else(|| {
        let names: Vec<_> = SERVICES.iter().map(|service| service.id()).collect();
        Error::invalid(msg!("service-unknown", name = id.0), msg!("use-one-of-hint", names))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_credentials_of_every_service_are_kept_from_runs() {
        for service in super::SERVICES.iter() {
            assert!(crate::process::SERVICE_NAMES.contains(&service.id()), "{}", service.id());
        }
    }
}
