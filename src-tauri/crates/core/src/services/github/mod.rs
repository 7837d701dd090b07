//! GitHub and GitHub Enterprise. Unknown fields and values are accepted, since they vary with the server's version.

mod address;
mod ci;
mod forge;
mod repo;
mod sub_issues;
mod token;
mod tracker;
mod uploads;
mod wire;

pub(super) use token::from_gh as token_from_gh;

use super::http::{self, Answered, Client, Credential, Dialect, Refusal, Rules, encoded};
use super::{Endpoint, Forge, Identity, Location, Service, Tracker, issues};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, DefaultTrust, ForgeFeatures, ServiceInfo};
use async_trait::async_trait;
use repo::Repo;
use reqwest::RequestBuilder;
use reqwest::header::ACCEPT;
use secrecy::ExposeSecret;
use serde_json::Value;
use url::Url;

pub struct Github;

impl Dialect for Github {
    fn rules(&self) -> Rules {
        Rules { one_at_a_time: true, uses_etags: true, ..Rules::USUAL }
    }

    fn authorize(&self, request: RequestBuilder, credential: &Credential) -> RequestBuilder {
        let request = request.bearer_auth(credential.secret.expose_secret());
        request.header(ACCEPT, "application/vnd.github+json").header("X-GitHub-Api-Version", "2022-11-28")
    }

    /// `errors` contains objects on some routes and strings on others.
    fn explanation(&self, body: &Value) -> Option<String> {
        let detail = |error: &Value| match error.as_str().or(error["message"].as_str()) {
            Some(text) => Some(text.to_owned()),
            None => Some(format!("{} {}", error["field"].as_str()?, error["code"].as_str()?)),
        };
        let details = body["errors"].as_array().into_iter().flatten().filter_map(detail);
        Some([body["message"].as_str()?.to_owned()].into_iter().chain(details).collect::<Vec<_>>().join(": "))
    }

    fn error(&self, refusal: &Refusal) -> Error {
        match refusal.reply.header("x-accepted-github-permissions").filter(|_| refusal.reply.status == 403) {
            Some(permission) => refusal.usual_error().with_hint(msg!("github-permission-hint", permission)),
            None => refusal.usual_error(),
        }
    }
}

#[async_trait]
impl Service for Github {
    fn id(&self) -> &'static str {
        "github"
    }

    fn info(&self) -> ServiceInfo {
        ServiceInfo {
            default_site: Some(address::PUBLIC_SITE.to_owned()),
            works_with_gh: true,
            reference_prefix: "#".to_owned(),
            trusts: DefaultTrust::Writers,
            forge: Some(ForgeFeatures { approvals: true, reviews: true, sub_issues: true }),
            ..ServiceInfo::new(self.id(), "GitHub", msg!("github-token-hint"), vec![msg!("limit-status-closed-only")])
        }
    }

    fn hosted_site(&self, url: &Url) -> Option<String> {
        address::hosted_site(url)
    }

    async fn endpoints(&self, url: &Url, _username: Option<&str>) -> Result<Vec<Endpoint>> {
        let site_url = self.hosted_site(url).unwrap_or_else(|| http::origin(url));
        Ok(address::apis(url).into_iter().map(|api_url| Endpoint { site_url: site_url.clone(), api_url }).collect())
    }

    /// The API may be on another host than the site, and only the account's profile says where that is.
    async fn identify(&self, client: &Client) -> Answered<Identity> {
        let what = msg!("action-log-in");
        let reply = client.send(&what, &http::Request::get("/user")).await?;
        let user: wire::User = http::parse_json(&reply.body).map_err(|_| client.refused(&what, &reply))?;
        let site_url = super::sites::parse(&user.html_url).ok().map(|profile| http::origin(&profile));
        let endpoint = site_url.map(|site_url| Endpoint { site_url, api_url: client.connection().api_url.clone() });
        Ok(Identity { user_id: user.id.to_string(), login: user.login, endpoint, ..Identity::default() })
    }

    fn locate(&self, path: &[&str], _url: &Url) -> Option<Location> {
        issues::locate(path)
    }

    fn examples(&self, site: &str) -> [String; 2] {
        [format!("{site}/owner/name"), format!("{site}/owner/name/issues/12")]
    }

    async fn open_tracker(&self, client: Client, location: &Location) -> Result<Box<dyn Tracker>> {
        Ok(Box::new(Repo::open(client, location.name.as_deref().unwrap_or_default()).await?))
    }

    async fn users(&self, client: &Client, login: &str) -> Result<Vec<Choice>> {
        let user: Option<wire::User> =
            client.get_if_allowed(&msg!("action-find-user"), &format!("/users/{}", encoded(login))).await?;
        Ok(issues::choices(&user))
    }

    async fn open_forge(&self, client: Client, repository: &str) -> Result<Box<dyn Forge>> {
        Ok(Box::new(Repo::open(client, repository).await?))
    }
}
