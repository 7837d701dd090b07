//! A project's issues as tickets.

use super::wire::{self, Named, Note, User};
use super::{Project, REPORTER};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, TrackerStructure};
use crate::services::http::{Client, encoded};
use crate::services::issues::{self, Issue, Offered, choices, in_query};
use crate::services::{Comment, Item, Listing, NewComment, Query, RemoteFile, Tracker, TrackerDetails};
use async_trait::async_trait;
use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use reqwest::Method;
use serde_json::{Value, json};
use std::sync::LazyLock;

/// Labels are read with their ids, which survive a renaming. Only lists can do that.
const ISSUES: &str = "issues?with_labels_details=true&order_by=created_at&sort=asc";

static UPLOAD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"/uploads/(?<secret>[0-9a-f]{10,32})/(?<name>[^\s/?#()<>"'\[\]]*[^\s/?#()<>"'\[\].,])"#)
        .expect("a valid pattern")
});

impl Project {
    async fn issues(&self, criteria: &str) -> Result<Vec<Item>> {
        let listed = self.client.list(&msg!("action-list-issues"), &self.path(format!("{ISSUES}&{criteria}"))).await?;
        Ok(listed.into_iter().map(item).collect())
    }
}

#[async_trait]
impl Tracker for Project {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &TrackerDetails {
        &self.tracker
    }

    async fn structure(&self) -> Result<TrackerStructure> {
        let client = &self.client;
        let labels: Vec<Named> = client.list(&msg!("action-list-labels"), &self.path("labels")).await?;
        let people: Vec<User> =
            client.list_if_allowed(&msg!("action-list-assignees"), &self.path("members/all")).await?;
        let milestones = self.path("milestones?include_ancestors=true");
        let milestones: Vec<Named> = client.list_if_allowed(&msg!("action-list-milestones"), &milestones).await?;
        let kinds = Some(["issue", "incident", "task", "test_case"].map(Choice::text).into());
        let offered =
            Offered { labels: choices(&labels), people: choices(&people), milestones: choices(&milestones), kinds };
        Ok(issues::structure("GitLab", &self.forge.name, offered))
    }

    async fn list(&self, query: &Query<'_>) -> Result<Listing> {
        if !self.has_issues {
            return Err(issues::turned_off(&self.forge.name));
        }
        let changed = query.since.map(|since| format!("state=all&updated_after={}", in_query(since)));
        Ok(Listing::of(self.issues(changed.as_deref().unwrap_or("state=opened")).await?, query))
    }

    async fn read(&self, id: &str) -> Result<Option<Item>> {
        Ok(self.issues(&format!("state=all&iids[]={}", encoded(id))).await?.into_iter().find(|item| item.id == id))
    }

    async fn comments(&self, item: &Item) -> Result<Vec<Comment>> {
        Ok(self.notes("issues", issues::number(item)?).await?.into_iter().filter_map(Note::into_comment).collect())
    }

    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()> {
        let (what, path) = (msg!("action-comment", number = item.id), self.path(format!("issues/{}/notes", item.id)));
        Ok(self
            .client
            .write::<Value>(&what, Method::POST, &path, &json!({ "body": comment.markdown }))
            .await
            .map(drop)?)
    }

    async fn set_status(&self, item: &Item, _closed: &Choice) -> Result<()> {
        let (what, path) = (msg!("action-close-issue", number = item.id), self.path(format!("issues/{}", item.id)));
        Ok(self.client.write::<Value>(&what, Method::PUT, &path, &json!({ "state_event": "close" })).await.map(drop)?)
    }

    async fn is_member(&self, user: Option<&Choice>) -> Result<bool> {
        let Some(user) = user else { return Ok(false) };
        self.has_level(user, REPORTER).await
    }

    /// Whatever host a link names, the file is asked from this project.
    fn linked_files(&self, text: &str) -> Vec<RemoteFile> {
        let file = |link: Captures| {
            let name = percent_decode_str(&link["name"]).decode_utf8_lossy().into_owned();
            let path = self.path(format!("uploads/{}/{}", &link["secret"], encoded(&name).replace("%2E", ".")));
            let address = format!("{}{path}", self.client.connection().api_url);
            RemoteFile { id: link[0].to_owned(), name, size: None, address }
        };
        UPLOAD.captures_iter(text).map(file).filter(|file| !file.name.trim_matches('.').is_empty()).collect()
    }
}

fn item(issue: wire::Issue) -> Item {
    let common = Issue {
        number: issue.iid,
        url: issue.web_url,
        title: issue.title,
        body: issue.description,
        is_open: issue.state == "opened",
        updated_at: issue.updated_at,
        author: issue.author.as_ref().map(Choice::from),
        labels: choices(&issue.labels),
        assignees: choices(&issue.assignees),
        milestone: issue.milestone.as_ref().map(Choice::from),
        kind: issue.issue_type.as_deref().map(Choice::text),
    };
    Item { is_confidential: issue.confidential, ..common.into() }
}
