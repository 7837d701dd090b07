//! What Orchai needs from a service: to log in, to understand its addresses, and to open its trackers and forges.

use super::http::{self, Answered, Client, Dialect};
use super::{Forge, Tracker};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, ServiceInfo, Timestamp};
use async_trait::async_trait;
use url::Url;

#[async_trait]
pub trait Service: Dialect {
    fn id(&self) -> &'static str;

    fn info(&self) -> ServiceInfo;

    /// The site of an address that is on one of the service's own hosts, such as gitlab.com.
    fn hosted_site(&self, _url: &Url) -> Option<String> {
        None
    }

    /// The site of an address whose path has a form that no other service uses.
    fn recognize(&self, _url: &Url) -> Option<String> {
        None
    }

    /// Where the API may be, for an address that was typed to log in. They are tried in this order.
    async fn endpoints(&self, url: &Url, username: Option<&str>) -> Result<Vec<Endpoint>>;

    /// Asks the site who is logged in.
    async fn identify(&self, client: &Client) -> Answered<Identity>;

    /// What an address shows. `path` is the part of it below the site.
    fn locate(&self, path: &[&str], url: &Url) -> Option<Location>;

    /// The address of a tracker and of a ticket on `site`, as examples.
    fn examples(&self, site: &str) -> [String; 2];

    /// Opens a tracker. This must fail if the site no longer knows the credential, even where it answers to anyone.
    async fn open_tracker(&self, client: Client, location: &Location) -> Result<Box<dyn Tracker>>;

    /// Searches for users. On some services only a whole login matches.
    async fn users(&self, client: &Client, query: &str) -> Result<Vec<Choice>>;

    /// Patterns of text that acts on this service and on no other. [`make_inert`](super::text::make_inert) breaks each
    /// match at the end of its first group.
    fn active_text(&self) -> &'static [&'static str] {
        &[]
    }

    /// The repository that the path of a git remote names. The path has no `.git` and no slash at its ends.
    fn repository_at<'a>(&self, path: &'a str) -> &'a str {
        path
    }

    async fn open_forge(&self, _client: Client, _repository: &str) -> Result<Box<dyn Forge>> {
        Err(Error::invalid(msg!("service-is-no-forge", service = self.info().name), msg!("no-forge-hint")))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Endpoint {
    pub site_url: String,
    pub api_url: String,
}

#[derive(Default)]
pub struct Identity {
    pub user_id: String,
    pub login: String,
    /// None shows the login.
    pub display_name: Option<String>,
    pub key_expires_at: Option<Timestamp>,
    /// Set if the site says that the account's data is at other addresses. Those must have been checked.
    pub endpoint: Option<Endpoint>,
}

/// A tracker or a ticket, as far as an address or a stored reference names it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Location {
    pub key: Option<String>,
    pub name: Option<String>,
    pub ticket: Option<String>,
}

impl Location {
    pub fn named(name: String, ticket: Option<String>) -> Self {
        Self { key: None, name: Some(name), ticket }
    }

    /// The key if it is known, since that survives a renaming, and else the name.
    pub fn key_or_name(&self) -> &str {
        self.key.as_deref().or(self.name.as_deref()).unwrap_or_default()
    }
}

/// The sites that an address may be on, for a service that can be installed under a path. `pages` are first segments
/// of the service's own pages, at which that path certainly ends.
///
/// The longest comes first, so that another application at the root of the host doesn't get the credential.
pub(super) fn possible_sites(url: &Url, pages: &[&str]) -> Vec<String> {
    const DEEPEST: usize = 3;
    let segments = url.path().split('/').filter(|segment| !segment.is_empty());
    let path: Vec<_> = segments.take_while(|segment| !pages.contains(segment)).take(DEEPEST).collect();
    let site = |depth| path[..depth].iter().fold(http::origin(url), |site, segment| format!("{site}/{segment}"));
    (0..=path.len()).rev().map(site).collect()
}

/// Whether the address is on `domain` or on one of its subdomains.
pub(super) fn is_on_domain(url: &Url, domain: &str) -> bool {
    let host = url.host_str().unwrap_or_default();
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
