//! GitLab, on gitlab.com or self-hosted. A project is both a tracker and a forge.

mod forge;
mod pipelines;
mod tracker;
mod wire;

use super::http::{self, Answered, Client, Credential, Dialect, encoded};
use super::{
    Endpoint, Forge, ForgeDetails, Identity, Location, Service, Tracker, TrackerDetails, issues, possible_sites,
};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, DefaultTrust, ForgeFeatures, ServiceInfo};
use async_trait::async_trait;
use chrono::TimeDelta;
use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use serde_json::Value;
use std::fmt::Display;
use url::Url;

const PUBLIC_SITE: &str = "https://gitlab.com";
// GitLab's access levels.
const REPORTER: u32 = 20;
const DEVELOPER: u32 = 30;

pub struct Gitlab;

impl Dialect for Gitlab {
    fn authorize(&self, request: RequestBuilder, credential: &Credential) -> RequestBuilder {
        request.header("PRIVATE-TOKEN", credential.secret.expose_secret())
    }

    /// `message` is a text, a list, or lists by field.
    fn explanation(&self, body: &Value) -> Option<String> {
        fn words(value: &Value) -> Vec<String> {
            match value {
                Value::String(text) => vec![text.clone()],
                Value::Array(list) => list.iter().flat_map(words).collect(),
                Value::Object(fields) => {
                    fields.iter().map(|(name, said)| format!("{name} {}", words(said).join(", "))).collect()
                }
                Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
            }
        }
        let said = ["message", "error_description", "error"].map(|key| words(&body[key]));
        Some(said.into_iter().find(|words| !words.is_empty())?.join("; "))
    }

    /// GitLab also answers 401 to a merge that the account may not make.
    fn refuses_credential(&self, method: &Method) -> bool {
        method == Method::GET
    }
}

#[async_trait]
impl Service for Gitlab {
    fn id(&self) -> &'static str {
        "gitlab"
    }

    fn info(&self) -> ServiceInfo {
        let limits = vec![
            msg!("limit-status-closed-only"),
            msg!("limit-no-sub-issues"),
            msg!("gitlab-limit-reviews"),
            msg!("gitlab-limit-groups"),
        ];
        ServiceInfo {
            default_site: Some(PUBLIC_SITE.to_owned()),
            reference_prefix: "#".to_owned(),
            trusts: DefaultTrust::Writers,
            forge: Some(ForgeFeatures { approvals: true, reviews: false, sub_issues: false }),
            ..ServiceInfo::new(self.id(), "GitLab", msg!("gitlab-token-hint"), limits)
        }
    }

    fn hosted_site(&self, url: &Url) -> Option<String> {
        matches!(url.host_str()?, "gitlab.com" | "www.gitlab.com").then(|| PUBLIC_SITE.to_owned())
    }

    fn recognize(&self, url: &Url) -> Option<String> {
        let pages = ["/-/issues", "/-/work_items", "/-/merge_requests", "/-/boards"];
        pages.iter().any(|page| url.path().contains(page)).then(|| http::origin(url))
    }

    async fn endpoints(&self, url: &Url, _username: Option<&str>) -> Result<Vec<Endpoint>> {
        let sites = self
            .hosted_site(url)
            .map_or_else(|| possible_sites(url, &["-", "api", "users", "groups", "dashboard"]), |site| vec![site]);
        Ok(sites.into_iter().map(|site_url| Endpoint { api_url: format!("{site_url}/api/v4"), site_url }).collect())
    }

    async fn identify(&self, client: &Client) -> Answered<Identity> {
        let user: wire::User = client.get(&msg!("action-log-in"), "/user").await?;
        Ok(Identity { user_id: user.id.to_string(), login: user.username, ..Identity::default() })
    }

    fn locate(&self, path: &[&str], _url: &Url) -> Option<Location> {
        // Older addresses have no dash before the page.
        let end = path.iter().position(|segment| *segment == "-");
        let end = end.or_else(|| path.iter().rposition(|segment| *segment == "issues").filter(|place| *place >= 2));
        let (project, page) = path.split_at(end.unwrap_or(path.len()));
        if project.len() < 2 || project[0] == "groups" {
            return None;
        }
        let (name, page) = (project.join("/"), page.strip_prefix(&["-"]).unwrap_or(page));
        let issue = issues::number_after(&["issues", "work_items"], page);
        Some(Location::named(name.strip_suffix(".git").unwrap_or(&name).to_owned(), issue))
    }

    fn examples(&self, site: &str) -> [String; 2] {
        [format!("{site}/group/project"), format!("{site}/group/project/-/issues/12")]
    }

    async fn open_tracker(&self, client: Client, location: &Location) -> Result<Box<dyn Tracker>> {
        Ok(Box::new(Project::open(client, location.key_or_name()).await?))
    }

    async fn users(&self, client: &Client, login: &str) -> Result<Vec<Choice>> {
        let users: Vec<wire::User> =
            client.get(&msg!("action-find-user"), &format!("/users?username={}", encoded(login))).await?;
        Ok(issues::choices(&users))
    }

    async fn open_forge(&self, client: Client, repository: &str) -> Result<Box<dyn Forge>> {
        Ok(Box::new(Project::open(client, repository).await?))
    }
}

struct Project {
    client: Client,
    has_issues: bool,
    tracker: TrackerDetails,
    forge: ForgeDetails,
}

impl Project {
    /// `name` is the project's id or its path.
    async fn open(client: Client, name: &str) -> Result<Self> {
        let found: wire::Project =
            client.get(&msg!("action-read", name), &format!("/projects/{}", encoded(name))).await?;
        // An internal project is open to anyone who has an account.
        let (name, is_public) = (found.path_with_namespace, found.visibility.as_deref() != Some("private"));
        let levels = found.permissions.iter().flat_map(|it| [&it.project_access, &it.group_access]).flatten();
        let level = levels.map(|access| access.access_level).max();
        let url = format!("{}/{name}", client.site());
        Ok(Self {
            has_issues: found.issues_enabled != Some(false),
            tracker: TrackerDetails {
                is_public,
                // A note doesn't date an issue that was changed less than a minute before.
                date_precision: TimeDelta::seconds(61),
                ..TrackerDetails::new(&client, found.id, Some(name.clone()), url)
            },
            forge: ForgeDetails {
                key: found.id.to_string(),
                name,
                default_branch: found.default_branch.unwrap_or_default(),
                is_public,
                is_archived: found.archived,
                // An administrator has no level, and neither has someone whose group was invited.
                can_push: level.is_none_or(|level| level >= DEVELOPER),
                account: client.account(),
                git_username: "oauth2".to_owned(),
            },
            client,
        })
    }

    async fn has_level(&self, user: &Choice, wanted: u32) -> Result<bool> {
        let (what, path) = (msg!("action-read-collaborators"), self.path(format!("members/all/{}", user.id)));
        let access: Option<wire::Access> = self.client.get_if_allowed(&what, &path).await?;
        Ok(access.is_some_and(|access| access.access_level >= wanted))
    }

    /// Lists the notes of an issue or a merge request, oldest first. An owner can backdate one, so its id decides.
    async fn notes(&self, kind: &str, number: u32) -> Answered<Vec<wire::Note>> {
        let path = self.path(format!("{kind}/{number}/notes?sort=asc"));
        let mut notes: Vec<wire::Note> =
            self.client.list_comments(&msg!("action-read-comments", number), &path).await?;
        notes.sort_by_key(|note| note.id);
        notes.dedup_by_key(|note| note.id);
        Ok(notes)
    }

    fn path(&self, route: impl Display) -> String {
        format!("/projects/{}/{route}", self.forge.key)
    }
}
