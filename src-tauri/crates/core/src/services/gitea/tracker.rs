//! A repository's issues as tickets.

use super::Repo;
use super::wire::{self, Named};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, TrackerStructure};
use crate::services::http::Client;
use crate::services::issues::{self, Issue, Offered, choices, in_query};
use crate::services::{Comment, Item, Listing, NewComment, Query, Tracker, TrackerDetails};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};

#[async_trait]
impl Tracker for Repo {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &TrackerDetails {
        &self.tracker
    }

    async fn structure(&self) -> Result<TrackerStructure> {
        let (client, owner) = (&self.client, self.forge.name.split('/').next().unwrap_or_default());
        let mut labels: Vec<Named> = client.list(&msg!("action-list-labels"), &self.path("labels")).await?;
        labels.extend(client.list_if_allowed(&msg!("action-list-labels"), &format!("/orgs/{owner}/labels")).await?);
        let milestones: Vec<Named> =
            client.list_if_allowed(&msg!("action-list-milestones"), &self.path("milestones?state=all")).await?;
        let people = self.writers().await?.clone();
        let offered = Offered { labels: choices(&labels), people, milestones: choices(&milestones), kinds: None };
        Ok(issues::structure("Gitea", &self.forge.name, offered))
    }

    async fn list(&self, query: &Query<'_>) -> Result<Listing> {
        if self.settings.has_issues == Some(false) {
            return Err(issues::turned_off(&self.forge.name));
        }
        let (what, since) = (&msg!("action-list-issues"), query.since.map(in_query));
        let criteria =
            since.as_ref().map_or_else(|| "state=open".to_owned(), |since| format!("state=all&since={since}"));
        let listed = self.client.list(what, &self.path(format!("issues?type=issues&{criteria}"))).await?;
        let mut listing = Listing::of(listed.into_iter().map(item).collect(), query);
        let Some(since) = since else { return Ok(listing) };
        // Editing a comment doesn't date its issue.
        let comments: Vec<wire::Comment> =
            self.client.list(what, &self.path(format!("issues/comments?since={since}"))).await?;
        for edited in comments.iter().filter(|comment| comment.updated_at != comment.created_at) {
            listing.add_comment(edited.issue_url.rsplit('/').next().unwrap_or_default().to_owned(), edited.updated_at);
        }
        Ok(listing)
    }

    async fn read(&self, id: &str) -> Result<Option<Item>> {
        let Ok(number) = id.parse() else { return Ok(None) };
        match self.issue(number).await? {
            Some(issue) if issue.pull_request.is_some() => Err(issues::is_a_pull_request(number, &self.forge.name)),
            issue => Ok(issue.map(item)),
        }
    }

    async fn comments(&self, item: &Item) -> Result<Vec<Comment>> {
        Ok(self.issue_comments(issues::number(item)?).await?)
    }

    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()> {
        Ok(self.create_comment(issues::number(item)?, comment.markdown).await?)
    }

    async fn set_status(&self, item: &Item, _closed: &Choice) -> Result<()> {
        let (what, path) = (msg!("action-close-issue", number = item.id), self.path(format!("issues/{}", item.id)));
        Ok(self.client.write::<Value>(&what, Method::PATCH, &path, &json!({ "state": "closed" })).await.map(drop)?)
    }

    async fn is_member(&self, user: Option<&Choice>) -> Result<bool> {
        let Some(user) = user else { return Ok(false) };
        self.is_writer(user).await
    }
}

fn item(issue: wire::Issue) -> Item {
    let common = Issue {
        number: issue.number,
        url: issue.html_url,
        title: issue.title,
        body: issue.body,
        is_open: issue.state == "open",
        updated_at: issue.updated_at,
        author: issue.user.as_ref().map(Choice::from),
        labels: choices(issue.labels.iter().flatten()),
        assignees: choices(issue.assignees.iter().flatten()),
        milestone: issue.milestone.as_ref().map(Choice::from),
        kind: None,
    };
    Item { files: wire::files(issue.assets), ..common.into() }
}
