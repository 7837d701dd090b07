//! Tuleap's REST API. Answers are read loosely, since their shapes vary with the version and the plugins.

mod artifact;
mod client;
mod forge;
mod json;
mod routes;
mod structure;
mod text;
mod tracker;
mod value;

pub use client::Site;

use super::http::{self, Answered, Client};
use super::{Endpoint, Forge, Identity, Location, Service, Tracker};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, DefaultTrust, ForgeFeatures, ServiceInfo, UsernameField};
use async_trait::async_trait;
use url::Url;

pub struct Tuleap;

#[async_trait]
impl Service for Tuleap {
    fn id(&self) -> &'static str {
        "tuleap"
    }

    fn info(&self) -> ServiceInfo {
        let limits = vec![msg!("limit-no-sub-issues"), msg!("tuleap-limit-reviews"), msg!("tuleap-limit-merge")];
        ServiceInfo {
            username: UsernameField::LoginForPassword,
            reference_prefix: "art #".to_owned(),
            trusts: DefaultTrust::Everyone,
            forge: Some(ForgeFeatures { approvals: false, reviews: false, sub_issues: false }),
            ..ServiceInfo::new(self.id(), "Tuleap", msg!("tuleap-token-hint"), limits)
        }
    }

    fn recognize(&self, url: &Url) -> Option<String> {
        let is_tuleap = ["/plugins/tracker", "/plugins/git/", "/api/trackers/", "/api/artifacts/"]
            .iter()
            .any(|path| url.path().starts_with(path));
        (is_tuleap || (url.path() == "/goto" && referenced_artifact(url).is_some())).then(|| http::origin(url))
    }

    async fn endpoints(&self, url: &Url, _username: Option<&str>) -> Result<Vec<Endpoint>> {
        Ok(vec![Endpoint { site_url: http::origin(url), api_url: http::origin(url) }])
    }

    async fn identify(&self, client: &Client) -> Answered<Identity> {
        let site = Site::new(client.clone());
        let identity = site.identify().await?;
        Ok(Identity { key_expires_at: site.key_expiry().await, ..identity })
    }

    fn locate(&self, path: &[&str], url: &Url) -> Option<Location> {
        let in_query = |name: &str| http::parameter(url, name)?.parse::<u32>().ok();
        let in_path = |name: &str| path.iter().skip_while(|segment| **segment != name).nth(1)?.parse::<u32>().ok();
        let artifact = in_query("aid").or_else(|| in_path("artifacts")).or_else(|| referenced_artifact(url));
        Some(match artifact {
            Some(id) => Location { ticket: Some(id.to_string()), ..Location::default() },
            None => Location {
                key: Some(in_query("tracker").or_else(|| in_path("trackers"))?.to_string()),
                ..Location::default()
            },
        })
    }

    fn examples(&self, site: &str) -> [String; 2] {
        [format!("{site}/plugins/tracker/?tracker=42"), format!("{site}/plugins/tracker/?aid=1234")]
    }

    async fn open_tracker(&self, client: Client, location: &Location) -> Result<Box<dyn Tracker>> {
        Ok(Box::new(tracker::TuleapTracker::open(Site::new(client), location).await?))
    }

    async fn users(&self, client: &Client, query: &str) -> Result<Vec<Choice>> {
        Site::open(client.clone()).await?.users(query).await
    }

    fn repository_at<'a>(&self, path: &'a str) -> &'a str {
        path.strip_prefix("plugins/git/").unwrap_or(path)
    }

    async fn open_forge(&self, client: Client, repository: &str) -> Result<Box<dyn Forge>> {
        Ok(Box::new(forge::GitRepository::open(Site::new(client), repository).await?))
    }
}

/// The artifact in the address that a reference such as `art #9` links to.
fn referenced_artifact(url: &Url) -> Option<u32> {
    http::parameter(url, "key").filter(|key| key == "art" || key == "artifact")?;
    http::parameter(url, "val")?.parse().ok()
}
