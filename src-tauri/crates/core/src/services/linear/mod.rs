//! Linear. A workspace is a site, and each of its teams is a tracker.

mod issue;
mod tracker;

use super::http::{self, Answered, Client, Credential, Dialect, Reply, Request};
use super::json::{list, text};
use super::{Endpoint, Identity, Location, Service, Tracker, is_on_domain};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::model::{Choice, ServiceInfo, Timestamp};
use async_trait::async_trait;
use chrono::DateTime;
use reqwest::header::AUTHORIZATION;
use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use url::Url;

const PUBLIC_SITE: &str = "https://linear.app";
const PUBLIC_API: &str = "https://api.linear.app";
const ROUTE: &str = "/graphql";

pub struct Linear;

impl Dialect for Linear {
    /// A personal key is the whole header, without `Bearer`.
    fn authorize(&self, request: RequestBuilder, credential: &Credential) -> RequestBuilder {
        request.header(AUTHORIZATION, credential.secret.expose_secret())
    }

    fn explanation(&self, body: &Value) -> Option<String> {
        let error = &body["errors"][0];
        let parts = [&error["message"], &error["extensions"]["userPresentableMessage"]].into_iter().filter_map(text);
        parts.reduce(|first, second| format!("{first}: {second}"))
    }

    /// The kind of a GraphQL error says more than the status that it comes with, which may be 200.
    fn status(&self, reply: &Reply) -> u16 {
        let body = reply.json();
        let Some(error) = list(&body["errors"]).first() else { return reply.status };
        match error["extensions"]["type"].as_str().unwrap_or_default() {
            _ if error["extensions"]["code"] == "RATELIMITED" => 429,
            _ if error["message"].as_str().is_some_and(|said| said.starts_with("Entity not found")) => 404,
            "ratelimited" => 429,
            "authentication error" => 401,
            "forbidden" | "feature not accessible" | "usage limit exceeded" => 403,
            "lock timeout" | "internal error" => 503,
            _ => reply.status.max(400),
        }
    }

    /// There is one quota of requests and one of their complexity. Each ends at a time in milliseconds.
    fn quota_reset(&self, reply: &Reply) -> Option<Timestamp> {
        let has_requests_left = reply.number("x-ratelimit-requests-remaining").is_some_and(|left| left > 0);
        let header = if has_requests_left { "x-ratelimit-complexity-reset" } else { "x-ratelimit-requests-reset" };
        DateTime::from_timestamp_millis(reply.number(header).filter(|_| reply.status == 429)?).map(Timestamp)
    }
}

#[async_trait]
impl Service for Linear {
    fn id(&self) -> &'static str {
        "linear"
    }

    fn info(&self) -> ServiceInfo {
        let limits = vec![msg!("limit-open-only"), msg!("limit-no-sub-issues"), msg!("linear-limit-attachments")];
        ServiceInfo {
            default_site: Some(PUBLIC_SITE.to_owned()),
            ..ServiceInfo::new(self.id(), "Linear", msg!("linear-token-hint"), limits)
        }
    }

    fn hosted_site(&self, url: &Url) -> Option<String> {
        let workspace = http::segments(url).first().map(|name| format!("/{}", http::encoded(&name.to_lowercase())));
        is_on_domain(url, "linear.app").then(|| format!("{PUBLIC_SITE}{}", workspace.unwrap_or_default()))
    }

    /// Linear can't be self-hosted. Another address is taken only on this machine, for a proxy.
    async fn endpoints(&self, url: &Url, _username: Option<&str>) -> Result<Vec<Endpoint>> {
        let (site_url, api_url) = match self.hosted_site(url) {
            Some(_) => (PUBLIC_SITE.to_owned(), PUBLIC_API.to_owned()),
            None if http::is_loopback(url) => (http::origin(url), http::origin(url)),
            None => return Err(Error::invalid(msg!("linear-not-self-hosted"), msg!("leave-out-hint"))),
        };
        Ok(vec![Endpoint { site_url, api_url }])
    }

    /// A key belongs to one workspace.
    async fn identify(&self, client: &Client) -> Answered<Identity> {
        let what = msg!("action-log-in");
        let (data, _) =
            ask(client, &what, "{ viewer { id name displayName } organization { urlKey } }", json!({})).await?;
        let (account, workspace) = issue::user(&data["viewer"])
            .zip(text(&data["organization"]["urlKey"]))
            .ok_or_else(|| client.unreadable(&what))?;
        let origin = http::origin(&client.site().parse().map_err(Error::internal)?);
        let site_url = format!("{origin}/{}", http::encoded(&workspace.to_lowercase()));
        let endpoint = Some(Endpoint { site_url, api_url: client.connection().api_url.clone() });
        Ok(Identity { user_id: account.id, login: account.label, endpoint, ..Identity::default() })
    }

    fn locate(&self, path: &[&str], _url: &Url) -> Option<Location> {
        match path {
            ["team", key, ..] => Some(Location::named(key.to_uppercase(), None)),
            ["issue", id, ..] => {
                let (key, _) = id.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok())?;
                Some(Location::named(key.to_uppercase(), Some(id.to_uppercase())))
            }
            _ => None,
        }
    }

    /// Linear turns the address of a profile into a mention.
    fn active_text(&self) -> &'static [&'static str] {
        &[r"(linear\.app/[^/\s]+/)profiles/"]
    }

    fn examples(&self, site: &str) -> [String; 2] {
        [format!("{site}/team/ENG/active"), format!("{site}/issue/ENG-12")]
    }

    async fn open_tracker(&self, client: Client, location: &Location) -> Result<Box<dyn Tracker>> {
        Ok(Box::new(tracker::Team::open(client, location).await?))
    }

    async fn users(&self, client: &Client, query: &str) -> Result<Vec<Choice>> {
        let search =
            "query($filter: UserFilter) { users(first: 50, filter: $filter) { nodes { id name displayName } } }";
        let like = json!({ "containsIgnoreCase": query });
        let filter = json!({ "filter": { "or": [{ "displayName": like }, { "name": like }] } });
        let (data, _) = ask(client, &msg!("action-find-user"), search, filter).await?;
        Ok(list(&data["users"]["nodes"]).iter().filter_map(issue::user).collect())
    }
}

/// Sends a query, and returns its data and the size of the answer.
async fn ask(client: &Client, what: &Message, query: &str, variables: Value) -> Answered<(Value, usize)> {
    let body = json!({ "query": query, "variables": variables });
    let (mut answer, bytes) = client.query(what, &Request::with_body(Method::POST, ROUTE, &body)).await?;
    let data = answer.get_mut("data").filter(|data| data.is_object()).ok_or_else(|| client.unreadable(what))?;
    Ok((data.take(), bytes))
}

/// Sends a mutation, once.
async fn change(client: &Client, what: &Message, mutation: &str, variables: Value) -> Answered<()> {
    let answer: Value =
        client.write(what, Method::POST, ROUTE, &json!({ "query": mutation, "variables": variables })).await?;
    let mut results = answer["data"].as_object().into_iter().flat_map(|data| data.values());
    Ok(results.any(|result| result["success"] == true).then_some(()).ok_or_else(|| client.unreadable(what))?)
}
