//! Pull requests and their reviews.

use super::{Repo, encoded};
use crate::github::failure::Answered;
use crate::github::wire::{Identified, Merge, Pull, Review, ReviewComment, Unread};
use crate::message::msg;
use crate::model::{LineComment, Timestamp};
use reqwest::Method;
use serde_json::json;

impl Repo {
    /// Reads a pull request. Also returns the server's time.
    pub async fn pull(&self, number: u32) -> Answered<(Pull, Timestamp)> {
        let path = self.path(format!("pulls/{number}"));
        let page = self.client.get(&msg!("action-read-pull-request", number), &path).await?;
        Ok((page.value, page.date))
    }

    /// Lists the pull requests between two branches, in any state.
    pub async fn pulls_between(&self, head: &str, base: &str) -> Answered<Vec<Pull>> {
        let path = self.path(format!("pulls?state=all&head={}", encoded(&format!("{}:{head}", self.owner()))));
        let mut pulls: Vec<Pull> = self.client.list(&msg!("action-list-pull-requests"), &path).await?;
        pulls.retain(|pull| pull.head.branch == head && pull.base.branch == base && !pull.is_from_fork());
        Ok(pulls)
    }

    /// Lists all open pull requests and the hundred most recently changed closed ones, in order of number.
    pub async fn recent_pulls(&self, base: Option<&str>) -> Answered<Vec<Pull>> {
        let (what, base) = (
            &msg!("action-list-pull-requests"),
            base.map(|base| format!("&base={}", encoded(base))).unwrap_or_default(),
        );
        // In this order, one that is merged meanwhile is in both lists rather than in neither.
        let open: Vec<Pull> = self.client.list(what, &self.path(format!("pulls?state=open{base}"))).await?;
        let closed = self.path(format!("pulls?state=closed{base}&sort=updated&direction=desc&per_page=100"));
        let mut pulls: Vec<Pull> = self.client.get(what, &closed).await?.value;
        pulls.extend(open);
        pulls.sort_by_key(|pull| pull.number);
        pulls.dedup_by_key(|pull| pull.number);
        Ok(pulls)
    }

    pub async fn create_pull(&self, head: &str, base: &str, title: &str, body: &str) -> Answered<Pull> {
        let pull = json!({ "head": head, "base": base, "title": title, "body": body });
        self.client.write(&msg!("action-open-pull-request", head), Method::POST, &self.path("pulls"), &pull).await
    }

    pub async fn close_pull(&self, number: u32) -> Answered<Unread> {
        let path = self.path(format!("pulls/{number}"));
        self.client
            .write(&msg!("action-change-pull-request", number), Method::PATCH, &path, &json!({ "state": "closed" }))
            .await
    }

    pub async fn request_review(&self, number: u32, login: &str) -> Answered<Unread> {
        let path = self.path(format!("pulls/{number}/requested_reviewers"));
        self.client
            .write(&msg!("action-request-review", login), Method::POST, &path, &json!({ "reviewers": [login] }))
            .await
    }

    /// Lists a pull request's reviews, oldest first.
    pub async fn reviews(&self, number: u32) -> Answered<Vec<Review>> {
        self.client.list_comments(&msg!("action-read-reviews"), &self.path(format!("pulls/{number}/reviews"))).await
    }

    pub async fn review_comments(&self, number: u32) -> Answered<Vec<ReviewComment>> {
        self.client.list_comments(&msg!("action-read-reviews"), &self.path(format!("pulls/{number}/comments"))).await
    }

    /// Posts a review. Each of `comments` is about a line of the diff.
    pub async fn create_review(
        &self,
        number: u32,
        commit: &str,
        event: &str,
        body: &str,
        comments: &[LineComment],
    ) -> Answered<Identified> {
        let placed = |comment: &LineComment| {
            let side = if comment.old_side { "LEFT" } else { "RIGHT" };
            json!({ "path": comment.path, "line": comment.line, "side": side, "body": comment.body })
        };
        let comments: Vec<_> = comments.iter().map(placed).collect();
        let review = json!({ "commit_id": commit, "event": event, "body": body, "comments": comments });
        let path = self.path(format!("pulls/{number}/reviews"));
        self.client.write(&msg!("action-review-pull-request", number), Method::POST, &path, &review).await
    }

    /// Merges a pull request. It uses a merge commit if the repository allows that, which keeps the reviewed commit in
    /// the branch's history.
    pub async fn merge(&self, number: u32, sha: &str) -> Answered<Merge> {
        let method = match (self.details.allow_merge_commit, self.details.allow_squash_merge) {
            (Some(false), Some(false)) => "rebase",
            (Some(false), _) => "squash",
            _ => "merge",
        };
        let (path, merge) = (self.path(format!("pulls/{number}/merge")), json!({ "sha": sha, "merge_method": method }));
        self.client.write(&msg!("action-merge-pull-request", number), Method::PUT, &path, &merge).await
    }
}
