//! Sentry, on sentry.io or self-hosted. A Sentry project is a tracker, and each of its issues is a ticket.

mod event;
mod personal;
mod tracker;

use super::http::{self, Answered, Client, Dialect, Reply, Rules};
use super::json::{list, text};
use super::{Endpoint, Identity, Location, Service, Tracker, is_on_domain, possible_sites};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, DefaultTrust, ServiceInfo, Timestamp};
use async_trait::async_trait;
use chrono::DateTime;
use serde_json::Value;
use url::Url;

const PUBLIC_SITE: &str = "https://sentry.io";

pub struct Sentry;

impl Dialect for Sentry {
    fn rules(&self) -> Rules {
        Rules { page_size: ("limit", 100), ..Rules::USUAL }
    }

    fn explanation(&self, body: &Value) -> Option<String> {
        let by_field = || {
            let said =
                body.as_object()?.iter().filter_map(|(field, said)| Some(format!("{field}: {}", text(&said[0])?)));
            said.reduce(|first, second| format!("{first} {second}"))
        };
        body["detail"].as_str().map(String::from).or_else(|| text(&body["detail"]["message"])).or_else(by_field)
    }

    fn quota_reset(&self, reply: &Reply) -> Option<Timestamp> {
        DateTime::from_timestamp(reply.number("x-sentry-rate-limit-reset").filter(|_| reply.status == 429)?, 0)
            .map(Timestamp)
    }
}

#[async_trait]
impl Service for Sentry {
    fn id(&self) -> &'static str {
        "sentry"
    }

    fn info(&self) -> ServiceInfo {
        let limits = vec![
            msg!("sentry-limit-reporters"),
            msg!("sentry-limit-attachments"),
            msg!("sentry-limit-changes"),
            msg!("limit-no-sub-issues"),
        ];
        ServiceInfo {
            default_site: Some(PUBLIC_SITE.to_owned()),
            reference_prefix: "Sentry issue ".to_owned(),
            trusts: DefaultTrust::NoReporters,
            ..ServiceInfo::new(self.id(), "Sentry", msg!("sentry-token-hint"), limits)
        }
    }

    /// On sentry.io each organisation is a site, since each has its data in a region of its own.
    fn hosted_site(&self, url: &Url) -> Option<String> {
        is_on_domain(url, "sentry.io")
            .then(|| organization(url).map_or_else(|| PUBLIC_SITE.to_owned(), |slug| site_of(&slug)))
    }

    fn recognize(&self, url: &Url) -> Option<String> {
        let (prefix, rest) = url.path().split_once("/organizations/")?;
        matches!(rest.split('/').nth(1)?, "issues" | "projects").then(|| format!("{}{prefix}", http::origin(url)))
    }

    async fn endpoints(&self, url: &Url, _username: Option<&str>) -> Result<Vec<Endpoint>> {
        if let Some(site_url) = self.hosted_site(url) {
            return Ok(vec![Endpoint { site_url, api_url: format!("{PUBLIC_SITE}/api/0") }]);
        }
        let sites = possible_sites(url, &["organizations", "settings", "api", "auth"]);
        Ok(sites.into_iter().map(|site_url| Endpoint { api_url: format!("{site_url}/api/0"), site_url }).collect())
    }

    /// The API doesn't say whose token it is, so the organisation stands for the account.
    async fn identify(&self, client: &Client) -> Answered<Identity> {
        let all: Value = client.get(&msg!("action-log-in"), "/organizations/").await?;
        let site: Url = client.site().parse().map_err(Error::internal)?;
        let (is_hosted, wanted) = (self.hosted_site(&site).is_some(), organization(&site));
        let mut found = list(&all).iter().filter(|found| wanted.is_none() || text(&found["slug"]) == wanted);
        let slugs: Vec<_> = list(&all).iter().filter_map(|found| text(&found["slug"])).collect();
        let unclear =
            || Error::invalid(msg!("sentry-which-organization", names = slugs), msg!("sentry-which-organization-hint"));
        let first = found.next().filter(|_| !is_hosted || found.next().is_none()).ok_or_else(unclear)?;
        let slug = text(&first["slug"]).ok_or_else(unclear)?;
        let region = text(&first["links"]["regionUrl"]).and_then(|region| Url::parse(&region).ok());
        let region = region.filter(|region| region.scheme() == "https" && is_on_domain(region, "sentry.io"));
        let api_url =
            format!("{}/api/0", region.map_or_else(|| PUBLIC_SITE.to_owned(), |region| http::origin(&region)));
        let endpoint = is_hosted.then(|| Endpoint { site_url: site_of(&slug), api_url });
        Ok(Identity { login: slug, endpoint, ..Identity::default() })
    }

    /// A tracker's name is `organization/project`. An issue's address names only the organisation.
    fn locate(&self, path: &[&str], url: &Url) -> Option<Location> {
        let organization = organization(url)?;
        let of_project = |project: &str| Location::named(format!("{organization}/{project}"), None);
        match path.strip_prefix(&["organizations"]).and_then(|rest| rest.get(1..)).unwrap_or(path) {
            ["issues", id, ..]
                if id.contains(|c: char| c.is_ascii_digit()) || (id.contains('-') && *id == id.to_uppercase()) =>
            {
                Some(Location::named(organization.clone(), Some(id.to_uppercase())))
            }
            ["projects", project, ..] | ["insights" | "settings", "projects", project, ..] => Some(of_project(project)),
            _ => http::parameter(url, "project").filter(|id| id.parse::<u64>().is_ok()).map(|id| of_project(&id)),
        }
    }

    fn examples(&self, site: &str) -> [String; 2] {
        let issues = issues_page(site, "acme");
        [format!("{issues}?project=42"), format!("{issues}1234/")]
    }

    async fn open_tracker(&self, client: Client, location: &Location) -> Result<Box<dyn Tracker>> {
        Ok(Box::new(tracker::Project::open(client, location).await?))
    }

    async fn users(&self, _client: &Client, _query: &str) -> Result<Vec<Choice>> {
        Err(Error::invalid(msg!("sentry-limit-reporters"), msg!("leave-out-hint")))
    }
}

fn site_of(organization: &str) -> String {
    format!("https://{organization}.sentry.io")
}

/// The organisation that an address names: in its path, or else as a subdomain of sentry.io.
fn organization(url: &Url) -> Option<String> {
    let in_path = http::segments(url).into_iter().skip_while(|segment| segment != "organizations").nth(1);
    let subdomain = url.host_str()?.strip_suffix(".sentry.io").filter(|name| !matches!(*name, "us" | "de" | "www"));
    let slug = in_path.or(subdomain.map(String::from))?.to_lowercase();
    slug.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)).then_some(slug)
}

fn issues_page(site: &str, organization: &str) -> String {
    let has_own_host = site.ends_with(".sentry.io");
    if has_own_host { format!("{site}/issues/") } else { format!("{site}/organizations/{organization}/issues/") }
}
