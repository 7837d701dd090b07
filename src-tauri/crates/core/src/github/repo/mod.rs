//! One repository's routes.

mod checks;
mod issues;
mod pulls;

use super::client::Client;
use super::failure::Answered;
use super::wire::{Access, Named, Repository, User};
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::fmt::Display;

#[derive(Clone)]
pub struct Repo {
    pub client: Client,
    pub details: Repository,
    /// The server's clock when the details were read.
    pub site_time: Timestamp,
}

impl Repo {
    /// Opens a repository. `name` may be an old name of it. `id` guards against that name now belonging to another
    /// repository.
    pub async fn open(client: Client, name: &str, id: Option<i64>) -> Result<Self> {
        let page = client.get::<Repository>(&msg!("action-read", name), &format!("/repos/{name}")).await?;
        if id.is_some_and(|id| id != page.value.id) {
            return Err(Error::new(
                ErrorCode::NotFound,
                msg!("github-repository-replaced", repository = name, site = client.site()),
                msg!("github-repository-replaced-hint"),
            ));
        }
        Ok(Self { client, details: page.value, site_time: page.date })
    }

    /// The same repository, seen by another account.
    pub fn through(&self, client: Client) -> Self {
        Self { client, ..self.clone() }
    }

    /// Whether a user has write access. Also false when GitHub refuses to say, as it does to an account that can't
    /// push.
    pub async fn can_write(&self, user: Option<&User>) -> Result<bool> {
        let Some(user) = user.filter(|user| !user.login.ends_with("[bot]")) else { return Ok(false) };
        if user.id == self.client.user_id() {
            return Ok(self.can_push());
        }
        let path = self.path(format!("collaborators/{}/permission", encoded(&user.login)));
        let access: Option<Access> = self.client.get_if_allowed(&msg!("action-read-collaborators"), &path).await?;
        Ok(access.is_some_and(|access| matches!(&*access.permission, "admin" | "maintain" | "write")))
    }

    pub fn can_push(&self) -> bool {
        self.details.permissions.as_ref().is_some_and(|permissions| permissions.push)
    }

    /// Whether an agent may read what `user` wrote about an issue by `reporter`.
    pub async fn is_readable_by_agents(&self, user: Option<&User>, reporter: Option<&User>) -> Result<bool> {
        let is_reporter = user.zip(reporter).is_some_and(|(user, reporter)| user.id == reporter.id);
        Ok(is_reporter || self.can_write(user).await?)
    }

    /// None if there is no such login.
    pub async fn user(client: &Client, login: &str) -> Answered<Option<User>> {
        client.get_if_allowed(&msg!("action-find-user"), &format!("/users/{}", encoded(login))).await
    }

    pub async fn labels(&self) -> Answered<Vec<Named>> {
        self.client.list(&msg!("action-list-labels"), &self.path("labels")).await
    }

    pub async fn milestones(&self) -> Answered<Vec<Named>> {
        self.list_if_allowed(&msg!("action-list-milestones"), &self.path("milestones?state=all")).await
    }

    pub async fn assignees(&self) -> Answered<Vec<User>> {
        self.list_if_allowed(&msg!("action-list-assignees"), &self.path("assignees")).await
    }

    /// Empty for a personal account, an older server, or a token that doesn't cover the organisation.
    pub async fn issue_types(&self) -> Answered<Vec<Named>> {
        let path = format!("/orgs/{}/issue-types", self.owner());
        Ok(self.client.get_if_allowed(&msg!("action-list-issue-types"), &path).await?.unwrap_or_default())
    }

    async fn list_if_allowed<T: super::client::Cacheable>(&self, what: &Message, path: &str) -> Answered<Vec<T>> {
        Ok(self.client.unless_denied(path, self.client.list(what, path)).await?.unwrap_or_default())
    }

    fn owner(&self) -> &str {
        self.details.full_name.split('/').next().unwrap_or_default()
    }

    fn path(&self, route: impl Display) -> String {
        format!("/repos/{}/{route}", self.details.full_name)
    }
}

fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}
