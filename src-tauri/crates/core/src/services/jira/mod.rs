//! Jira Cloud and Jira Data Center. A Jira project is a tracker. Answers are read loosely, since each site has fields
//! of its own.

mod fields;
mod markup;
mod tracker;

use super::http::{self, Answered, Client, Credential, Dialect, Reply, encoded};
use super::json::{list, text};
use super::{Endpoint, Identity, Location, Service, Tracker, is_on_domain, possible_sites};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, ServiceInfo, Timestamp, UsernameField};
use async_trait::async_trait;
use regex::Regex;
use reqwest::RequestBuilder;
use reqwest::header::ACCEPT;
use secrecy::ExposeSecret;
use serde_json::Value;
use std::sync::LazyLock;
use url::Url;

const CLOUD_API: &str = "/rest/api/3";
const DATA_CENTER_API: &str = "/rest/api/2";

/// A project's key, alone or with an issue's number.
static KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^([A-Z][A-Z0-9_]*)(-\d+)?$").expect("a valid pattern"));

pub struct Jira;

fn is_cloud(client: &Client) -> bool {
    client.connection().api_url.ends_with(CLOUD_API)
}

impl Dialect for Jira {
    fn authorize(&self, request: RequestBuilder, Credential { username, secret }: &Credential) -> RequestBuilder {
        let request = request.header(ACCEPT, "application/json, */*;q=0.1");
        match username {
            Some(username) => request.basic_auth(username, Some(secret.expose_secret())),
            None => request.bearer_auth(secret.expose_secret()),
        }
    }

    fn explanation(&self, body: &Value) -> Option<String> {
        let by_field = body["errors"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(field, said)| Some(format!("{field}: {}", text(said)?)));
        let said: Vec<_> =
            list(&body["errorMessages"]).iter().chain([&body["message"]]).filter_map(text).chain(by_field).collect();
        (!said.is_empty()).then(|| said.join(" "))
    }

    /// With an expired token, Jira may answer as it would to an anonymous visitor: 200, and an empty list.
    fn status(&self, reply: &Reply) -> u16 {
        let reason = reply.header("x-seraph-loginreason").unwrap_or_default();
        if reason.contains("AUTHENTICATED_FAILED") || reason.contains("AUTHENTICATION_DENIED") {
            401
        } else {
            reply.status
        }
    }

    fn quota_reset(&self, reply: &Reply) -> Option<Timestamp> {
        reply.header("x-ratelimit-reset").filter(|_| reply.status == 429)?.parse().ok()
    }
}

#[async_trait]
impl Service for Jira {
    fn id(&self) -> &'static str {
        "jira"
    }

    fn info(&self) -> ServiceInfo {
        let limits = vec![msg!("limit-open-only"), msg!("limit-no-sub-issues"), msg!("jira-limit-transitions")];
        ServiceInfo {
            username: UsernameField::Email,
            ..ServiceInfo::new(self.id(), "Jira", msg!("jira-token-hint"), limits)
        }
    }

    fn hosted_site(&self, url: &Url) -> Option<String> {
        is_on_domain(url, "atlassian.net").then(|| http::origin(url))
    }

    fn recognize(&self, url: &Url) -> Option<String> {
        let (prefix, rest) = url.path().split_once("/browse/")?;
        KEY.is_match(&rest.trim_end_matches('/').to_uppercase()).then(|| format!("{}{prefix}", http::origin(url)))
    }

    /// Only Cloud has the newer API, and it always takes an email address.
    async fn endpoints(&self, url: &Url, username: Option<&str>) -> Result<Vec<Endpoint>> {
        let at = |site: &String, api: &str| Endpoint { site_url: site.clone(), api_url: format!("{site}{api}") };
        let Some(site) = self.hosted_site(url) else {
            let cloud = username.map(|_| at(&http::origin(url), CLOUD_API));
            let sites = possible_sites(url, &["browse", "projects", "secure", "issues", "rest", "login.jsp"]);
            return Ok(cloud.into_iter().chain(sites.iter().map(|site| at(site, DATA_CENTER_API))).collect());
        };
        username.ok_or_else(|| Error::invalid(msg!("jira-needs-email"), msg!("jira-needs-email-hint")))?;
        let gateway = gateway(&site).await.map(|api_url| Endpoint { site_url: site.clone(), api_url });
        Ok([at(&site, CLOUD_API)].into_iter().chain(gateway).collect())
    }

    async fn identify(&self, client: &Client) -> Answered<Identity> {
        let what = msg!("action-log-in");
        let found: Value = client.get(&what, "/myself").await?;
        let account = fields::user(&found).ok_or_else(|| client.unreadable(&what))?;
        Ok(Identity { user_id: account.id, login: account.label, ..Identity::default() })
    }

    fn locate(&self, path: &[&str], url: &Url) -> Option<Location> {
        let after = |name: &str| path.iter().skip_while(|segment| **segment != name).nth(1).map(|key| key.to_string());
        let named = [
            http::parameter(url, "selectedIssue"),
            after("browse"),
            after("issues").filter(|key| key.contains('-')),
            after("projects"),
            http::parameter(url, "projectKey"),
        ];
        named.into_iter().flatten().find_map(|key| {
            let key = key.to_uppercase();
            let parts = KEY.captures(&key)?;
            Some(Location::named(parts[1].to_owned(), parts.get(2).map(|_| key.clone())))
        })
    }

    fn examples(&self, site: &str) -> [String; 2] {
        [format!("{site}/browse/SHOP"), format!("{site}/browse/SHOP-12")]
    }

    async fn open_tracker(&self, client: Client, location: &Location) -> Result<Box<dyn Tracker>> {
        // Other routes answer an expired token as they would an anonymous visitor, and not every proxy passes on the
        // header that says so.
        self.identify(&client).await?;
        Ok(Box::new(tracker::Project::open(client, location).await?))
    }

    async fn users(&self, client: &Client, query: &str) -> Result<Vec<Choice>> {
        // A search by text doesn't find an account by its id, which has a colon or 24 hexadecimal digits.
        let is_an_id = query.contains(':') || (query.len() == 24 && query.chars().all(|c| c.is_ascii_hexdigit()));
        let parameter = match (is_cloud(client), is_an_id) {
            (true, true) => "accountId",
            (true, false) => "query",
            (false, _) => "username",
        };
        let path = format!("/user/search?{parameter}={}", encoded(query));
        Ok(list(&client.get(&msg!("action-find-user"), &path).await?).iter().filter_map(fields::user).collect())
    }
}

/// The address at which a Cloud site takes tokens that have scopes. Finding it needs no login.
async fn gateway(site: &str) -> Option<String> {
    let request = http::client(site, None, |builder| builder).ok()?.get(format!("{site}/_edge/tenant_info"));
    let tenant: Value = http::parse_json(&http::read_answer(site, request.send().await.ok()?).await.ok()?).ok()?;
    Some(format!("https://api.atlassian.com/ex/jira/{}{CLOUD_API}", encoded(tenant["cloudId"].as_str()?)))
}
