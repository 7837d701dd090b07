//! Gitea and Forgejo, which share this part of their API. A repository is both a tracker and a forge.

mod forge;
mod tracker;
mod wire;

use super::http::{Answered, Client, Dialect, Rules, encoded};
use super::{
    Comment, Endpoint, Forge, ForgeDetails, Identity, Location, Service, Tracker, TrackerDetails, issues,
    possible_sites,
};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, DefaultTrust, ForgeFeatures, ServiceInfo};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};
use std::fmt::Display;
use tokio::sync::OnceCell;
use url::Url;

pub struct Gitea;

impl Dialect for Gitea {
    fn rules(&self) -> Rules {
        Rules { page_size: ("limit", 50), ..Rules::USUAL }
    }

    fn explanation(&self, body: &Value) -> Option<String> {
        let details = body["errors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        Some([body["message"].as_str()?].into_iter().chain(details).collect::<Vec<_>>().join(": "))
    }
}

#[async_trait]
impl Service for Gitea {
    fn id(&self) -> &'static str {
        "gitea"
    }

    fn info(&self) -> ServiceInfo {
        let limits = vec![msg!("limit-status-closed-only"), msg!("limit-no-sub-issues")];
        ServiceInfo {
            reference_prefix: "#".to_owned(),
            trusts: DefaultTrust::Writers,
            forge: Some(ForgeFeatures { approvals: true, reviews: true, sub_issues: false }),
            ..ServiceInfo::new(self.id(), "Gitea / Forgejo", msg!("gitea-token-hint"), limits)
        }
    }

    fn hosted_site(&self, url: &Url) -> Option<String> {
        url.host_str()
            .filter(|host| matches!(*host, "codeberg.org" | "gitea.com"))
            .map(|host| format!("https://{host}"))
    }

    async fn endpoints(&self, url: &Url, _username: Option<&str>) -> Result<Vec<Endpoint>> {
        let sites = self
            .hosted_site(url)
            .map_or_else(|| possible_sites(url, &["api", "user", "explore", "issues", "pulls"]), |site| vec![site]);
        Ok(sites.into_iter().map(|site_url| Endpoint { api_url: format!("{site_url}/api/v1"), site_url }).collect())
    }

    async fn identify(&self, client: &Client) -> Answered<Identity> {
        let user: wire::User = client.get(&msg!("action-log-in"), "/user").await?;
        Ok(Identity { user_id: user.id.to_string(), login: user.login, ..Identity::default() })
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
            client.find(&msg!("action-find-user"), &format!("/users/{}", encoded(login))).await?;
        Ok(issues::choices(&user))
    }

    async fn open_forge(&self, client: Client, repository: &str) -> Result<Box<dyn Forge>> {
        Ok(Box::new(Repo::open(client, repository).await?))
    }
}

struct Repo {
    client: Client,
    settings: wire::RepositorySettings,
    tracker: TrackerDetails,
    forge: ForgeDetails,
    writers: OnceCell<Vec<Choice>>,
}

impl Repo {
    /// `name` may be an old name of the repository.
    async fn open(client: Client, name: &str) -> Result<Self> {
        let (tracker, forge, settings) = super::repository::read(&client, name).await?;
        Ok(Self { client, settings, tracker, forge, writers: OnceCell::new() })
    }

    /// The people with write access. Only an administrator may ask for someone's rights, but those who can be assigned
    /// are the same people.
    async fn writers(&self) -> Answered<&Vec<Choice>> {
        let read = || async {
            let users: Option<Vec<wire::User>> =
                self.client.get_if_allowed(&msg!("action-read-collaborators"), &self.path("assignees")).await?;
            Ok(issues::choices(users.iter().flatten()))
        };
        self.writers.get_or_try_init(read).await
    }

    async fn is_writer(&self, user: &Choice) -> Result<bool> {
        Ok(self.writers().await?.iter().any(|writer| writer.id == user.id))
    }

    async fn issue(&self, number: u32) -> Answered<Option<wire::Issue>> {
        self.client.find(&msg!("action-read-issue", number), &self.path(format!("issues/{number}"))).await
    }

    /// Lists the comments of an issue or a pull request. They come all at once. Forgejo lets an owner backdate one, so
    /// its id decides the order.
    async fn issue_comments(&self, number: u32) -> Answered<Vec<Comment>> {
        let path = self.path(format!("issues/{number}/comments"));
        let mut comments: Vec<wire::Comment> = self.client.get(&msg!("action-read-comments", number), &path).await?;
        comments.sort_by_key(|comment| comment.id);
        Ok(comments.into_iter().map(Into::into).collect())
    }

    async fn create_comment(&self, number: u32, body: &str) -> Answered<()> {
        let (what, path) = (msg!("action-comment", number), self.path(format!("issues/{number}/comments")));
        self.client.write::<Value>(&what, Method::POST, &path, &json!({ "body": body })).await.map(drop)
    }

    fn path(&self, route: impl Display) -> String {
        format!("/repos/{}/{route}", self.forge.name)
    }
}
