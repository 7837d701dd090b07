//! Issues, with their comments, labels and links.

use super::{Repo, encoded};
use crate::message::msg;
use crate::model::Timestamp;
use crate::services::github::wire::{Comment, Identified, Issue, Named, Unread};
use crate::services::http::Answered;
use crate::services::issues::in_query;
use reqwest::Method;
use serde_json::json;

impl Repo {
    pub async fn issue(&self, number: u32) -> Answered<Issue> {
        self.client.get(&msg!("action-read-issue", number), &self.path(format!("issues/{number}"))).await
    }

    /// Lists the open issues, oldest first, so that a new issue changes only the last page.
    pub async fn open_issues(&self) -> Answered<Vec<Issue>> {
        self.issues("state=open&sort=created&direction=asc").await
    }

    pub async fn issues_since(&self, since: Timestamp) -> Answered<Vec<Issue>> {
        self.issues(&format!("state=all&sort=created&direction=asc&since={}", in_query(since))).await
    }

    pub async fn own_issues_since(&self, since: Timestamp) -> Answered<Vec<Issue>> {
        self.issues(&format!("state=all&creator={}&since={}", encoded(&self.forge.account.label), in_query(since)))
            .await
    }

    /// Lists issues in order of number, without pull requests.
    async fn issues(&self, query: &str) -> Answered<Vec<Issue>> {
        let mut issues: Vec<Issue> =
            self.client.list(&msg!("action-list-issues"), &self.path(format!("issues?{query}"))).await?;
        issues.retain(|issue| issue.pull_request.is_none());
        issues.sort_by_key(|issue| (issue.number, std::cmp::Reverse(issue.updated_at)));
        issues.dedup_by_key(|issue| issue.number);
        Ok(issues)
    }

    pub async fn create_issue(&self, title: &str, body: &str) -> Answered<Issue> {
        let issue = json!({ "title": title, "body": body });
        self.client.write(&msg!("action-create-issue"), Method::POST, &self.path("issues"), &issue).await
    }

    pub async fn close_issue(&self, number: u32, reason: &str) -> Answered<Unread> {
        let (path, change) =
            (self.path(format!("issues/{number}")), json!({ "state": "closed", "state_reason": reason }));
        self.client.write(&msg!("action-close-issue", number), Method::PATCH, &path, &change).await
    }

    /// Lists the comments of an issue or a pull request, oldest first.
    pub async fn issue_comments(&self, number: u32) -> Answered<Vec<Comment>> {
        let path = self.path(format!("issues/{number}/comments"));
        self.client.list_comments(&msg!("action-read-comments", number), &path).await
    }

    pub async fn create_comment(&self, number: u32, body: &str) -> Answered<Identified> {
        let path = self.path(format!("issues/{number}/comments"));
        self.client.write(&msg!("action-comment", number), Method::POST, &path, &json!({ "body": body })).await
    }

    pub async fn edit_comment(&self, id: i64, body: &str) -> Answered<Unread> {
        let path = self.path(format!("issues/comments/{id}"));
        self.client.write(&msg!("action-edit-comment"), Method::PATCH, &path, &json!({ "body": body })).await
    }

    pub async fn labels(&self) -> Answered<Vec<Named>> {
        self.client.list(&msg!("action-list-labels"), &self.path("labels")).await
    }

    pub async fn create_label(&self, name: &str, color: &str) -> Answered<Unread> {
        let label = json!({ "name": name, "color": color });
        self.client.write(&msg!("action-create-label", name), Method::POST, &self.path("labels"), &label).await
    }

    /// Returns the labels that the issue then has.
    pub async fn label_issue(&self, number: u32, name: &str) -> Answered<Vec<Named>> {
        let path = self.path(format!("issues/{number}/labels"));
        self.client.write(&msg!("action-label-issue", number), Method::POST, &path, &json!({ "labels": [name] })).await
    }

    pub async fn children(&self, number: u32) -> Answered<Vec<Identified>> {
        self.client.list(&msg!("action-list-sub-issues"), &self.path(format!("issues/{number}/sub_issues"))).await
    }

    pub async fn add_sub_issue(&self, number: u32, child_id: i64) -> Answered<Unread> {
        let path = self.path(format!("issues/{number}/sub_issues"));
        self.client
            .write(&msg!("action-link-sub-issue"), Method::POST, &path, &json!({ "sub_issue_id": child_id }))
            .await
    }

    pub async fn add_blocker(&self, number: u32, blocker_id: i64) -> Answered<Unread> {
        let path = self.path(format!("issues/{number}/dependencies/blocked_by"));
        self.client
            .write(&msg!("action-link-dependency"), Method::POST, &path, &json!({ "issue_id": blocker_id }))
            .await
    }
}
