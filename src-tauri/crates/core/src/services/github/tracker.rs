//! A repository's issues as tickets.

use super::Repo;
use super::uploads::upload;
use super::wire::{self, Named, User};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, TrackerStructure};
use crate::services::http::{Client, Token};
use crate::services::issues::{self, Issue, Offered, choices};
use crate::services::{Comment, Item, Listing, NewComment, Query, RemoteFile, Tracker, TrackerDetails, text};
use async_trait::async_trait;

#[async_trait]
impl Tracker for Repo {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &TrackerDetails {
        &self.tracker
    }

    async fn structure(&self) -> Result<TrackerStructure> {
        let client = &self.client;
        let people: Vec<User> = client.list_if_allowed(&msg!("action-list-assignees"), &self.path("assignees")).await?;
        let milestones: Vec<Named> =
            client.list_if_allowed(&msg!("action-list-milestones"), &self.path("milestones?state=all")).await?;
        // There are none for a personal account, on an older server, or if the token doesn't cover the organisation.
        let kinds = format!("/orgs/{}/issue-types", self.owner());
        let kinds: Vec<Named> =
            client.get_if_allowed(&msg!("action-list-issue-types"), &kinds).await?.unwrap_or_default();
        let offered = Offered {
            labels: choices(&self.labels().await?),
            people: choices(&people),
            milestones: choices(&milestones),
            kinds: Some(choices(&kinds)),
        };
        Ok(issues::structure("GitHub", &self.forge.name, offered))
    }

    async fn list(&self, query: &Query<'_>) -> Result<Listing> {
        if self.settings.has_issues == Some(false) {
            return Err(issues::turned_off(&self.forge.name));
        }
        let listed = match query.since {
            Some(since) => self.issues_since(since).await?,
            None => self.open_issues().await?,
        };
        Ok(Listing::of(listed.into_iter().map(item).collect(), query))
    }

    async fn read(&self, id: &str) -> Result<Option<Item>> {
        let Ok(number) = id.parse() else { return Ok(None) };
        let issue = match self.issue(number).await {
            Err(failure) if failure.is_gone() => return Ok(None),
            issue => issue?,
        };
        if issue.pull_request.is_some() {
            return Err(issues::is_a_pull_request(number, &self.forge.name));
        }
        // GitHub answers for an issue that was transferred with a redirect to its new repository.
        let is_here =
            issue.html_url.to_lowercase().ends_with(&format!("/{}/issues/{number}", self.forge.name.to_lowercase()));
        Ok(Some(Item { has_moved: !is_here, ..item(issue) }))
    }

    async fn comments(&self, item: &Item) -> Result<Vec<Comment>> {
        Ok(self.issue_comments(issues::number(item)?).await?.into_iter().map(Into::into).collect())
    }

    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()> {
        Ok(self.create_comment(issues::number(item)?, comment.markdown).await.map(drop)?)
    }

    async fn set_status(&self, item: &Item, _closed: &Choice) -> Result<()> {
        Ok(self.close_issue(issues::number(item)?, "completed").await.map(drop)?)
    }

    async fn is_member(&self, user: Option<&Choice>) -> Result<bool> {
        let Some(user) = user else { return Ok(false) };
        self.has_write_access(user).await
    }

    fn linked_files(&self, words: &str) -> Vec<RemoteFile> {
        text::links(words).filter_map(|link| upload(link, self.client.site(), &self.forge.name)).collect()
    }

    async fn download(&self, file: &RemoteFile, most: u64) -> Result<Option<Vec<u8>>> {
        // A public repository's uploads need no token. With one, a stranger could link to a private repository's.
        let token = if self.forge.is_public { Token::Withhold } else { Token::OnSite };
        self.client.download(&file.address, token, most).await
    }
}

fn item(issue: wire::Issue) -> Item {
    Item::from(Issue {
        number: issue.number,
        url: issue.html_url,
        title: issue.title,
        body: issue.body,
        is_open: issue.state == "open",
        updated_at: issue.updated_at,
        author: issue.user.as_ref().map(Choice::from),
        labels: choices(&issue.labels),
        assignees: choices(issue.assignees.iter().flatten()),
        milestone: issue.milestone.as_ref().map(Choice::from),
        kind: issue.kind.as_ref().map(Choice::from),
    })
}
