//! A repository's pull requests.

use super::wire::{self, Merge, ReviewComment, Unread};
use super::{Repo, ci};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, Ci, CommitId, LineComment, ReviewVerdict};
use crate::services::http::{Answered, Client, encoded};
use crate::services::{Comment, Forge, ForgeDetails, MergeAnswer, NewReview, Pull, Review, SubIssues};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::json;

#[async_trait]
impl Forge for Repo {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &ForgeDetails {
        &self.forge
    }

    async fn can_write(&self, user: &Choice) -> Result<bool> {
        self.has_write_access(user).await
    }

    async fn issue_author(&self, number: u32) -> Answered<Option<Choice>> {
        Ok(self.issue(number).await?.user.as_ref().map(Choice::from))
    }

    async fn pull(&self, number: u32) -> Answered<Pull> {
        let path = self.path(format!("pulls/{number}"));
        Ok(self.client.get::<wire::Pull>(&msg!("action-read-pull-request", number), &path).await?.into())
    }

    async fn pulls(&self, head: Option<&str>, base: Option<&str>) -> Answered<Vec<Pull>> {
        let (client, what) = (&self.client, &msg!("action-list-pull-requests"));
        let pulls: Vec<wire::Pull> = if let Some(head) = head {
            client
                .list(
                    what,
                    &self.path(format!("pulls?state=all&head={}", encoded(&format!("{}:{head}", self.owner())))),
                )
                .await?
        } else {
            let base = base.map(|base| format!("&base={}", encoded(base))).unwrap_or_default();
            // In this order, one that is merged meanwhile is in both lists rather than in neither.
            let open: Vec<_> = client.list(what, &self.path(format!("pulls?state=open{base}"))).await?;
            let closed = self.path(format!("pulls?state=closed{base}&sort=updated&direction=desc&per_page=100"));
            [client.get(what, &closed).await?, open].concat()
        };
        Ok(pulls.into_iter().map(Into::into).collect())
    }

    async fn create_pull(&self, head: &str, base: &str, title: &str, body: &str) -> Answered<Pull> {
        let (what, pull) = (
            msg!("action-open-pull-request", head),
            json!({ "head": head, "base": base, "title": title, "body": body }),
        );
        Ok(self.client.write::<wire::Pull>(&what, Method::POST, &self.path("pulls"), &pull).await?.into())
    }

    async fn close_pull(&self, number: u32) -> Answered<()> {
        let (what, path) = (msg!("action-change-pull-request", number), self.path(format!("pulls/{number}")));
        self.client.write::<Unread>(&what, Method::PATCH, &path, &json!({ "state": "closed" })).await.map(drop)
    }

    async fn request_review(&self, number: u32, login: &str) -> Answered<()> {
        let (what, path) =
            (msg!("action-request-review", login), self.path(format!("pulls/{number}/requested_reviewers")));
        self.client.write::<Unread>(&what, Method::POST, &path, &json!({ "reviewers": [login] })).await.map(drop)
    }

    async fn pull_comments(&self, number: u32) -> Answered<Vec<Comment>> {
        Ok(self.issue_comments(number).await?.into_iter().map(Into::into).collect())
    }

    async fn comment_on_pull(&self, number: u32, body: &str) -> Answered<()> {
        self.create_comment(number, body).await.map(drop)
    }

    async fn reviews(&self, Pull { number, .. }: &Pull) -> Answered<Vec<Review>> {
        let what = &msg!("action-read-reviews");
        let mut reviews: Vec<wire::Review> =
            self.client.list_comments(what, &self.path(format!("pulls/{number}/reviews"))).await?;
        reviews.retain(|review| review.state != "PENDING");
        if reviews.is_empty() {
            return Ok(Vec::new());
        }
        // Read the line comments after the reviews, so that no review lacks its comments.
        let on_lines = self.client.list_comments(what, &self.path(format!("pulls/{number}/comments"))).await?;
        Ok(reviews.into_iter().map(|found| review(found, &on_lines)).collect())
    }

    async fn post_review(&self, number: u32, review: &NewReview<'_>) -> Answered<()> {
        let placed = |comment: &LineComment| {
            let side = if comment.old_side { "LEFT" } else { "RIGHT" };
            json!({ "path": comment.path, "line": comment.line, "side": side, "body": comment.body })
        };
        let event = match review.verdict {
            Some(ReviewVerdict::Approve) => "APPROVE",
            Some(ReviewVerdict::RequestChanges) => "REQUEST_CHANGES",
            None => "COMMENT",
        };
        let comments: Vec<_> = review.comments.iter().map(placed).collect();
        let review = json!({ "commit_id": review.commit, "event": event, "body": review.body, "comments": comments });
        let (what, path) = (msg!("action-review-pull-request", number), self.path(format!("pulls/{number}/reviews")));
        self.client.write::<Unread>(&what, Method::POST, &path, &review).await.map(drop)
    }

    async fn ci(&self, pull: &Pull) -> Result<Vec<Ci>> {
        ci::on(self, &pull.head).await
    }

    async fn has_ci(&self) -> Result<bool> {
        Ok(self.has_workflow_runs().await? || !ci::on(self, &self.default_branch_tip().await?).await?.is_empty())
    }

    /// It uses a merge commit if the repository allows that, which keeps the reviewed commit in the branch's history.
    async fn merge(&self, number: u32, commit: &CommitId) -> Answered<MergeAnswer> {
        let method = match (self.settings.allow_merge_commit, self.settings.allow_squash_merge) {
            (Some(false), Some(false)) => "rebase",
            (Some(false), _) => "squash",
            _ => "merge",
        };
        let (what, path) = (msg!("action-merge-pull-request", number), self.path(format!("pulls/{number}/merge")));
        match self
            .client
            .write::<Merge>(&what, Method::PUT, &path, &json!({ "sha": commit, "merge_method": method }))
            .await
        {
            Ok(merge) => Ok(MergeAnswer::Merged(Some(merge.sha))),
            Err(failure) if failure.says("base branch was modified") => Ok(MergeAnswer::NotReady(failure.said)),
            Err(failure) if failure.is(409) => Ok(MergeAnswer::HeadMoved),
            Err(failure) if failure.is(405) || failure.is(422) => Ok(MergeAnswer::Refused(failure.said)),
            Err(failure) => Err(failure),
        }
    }

    fn sub_issues(&self) -> Option<&dyn SubIssues> {
        Some(self)
    }
}

fn review(review: wire::Review, on_lines: &[ReviewComment]) -> Review {
    let line_comment = |comment: &ReviewComment| LineComment {
        path: comment.path.clone(),
        line: comment.original_line.or(comment.line),
        start_line: None,
        old_side: comment.side.as_deref() == Some("LEFT"),
        body: comment.body.clone(),
    };
    Review {
        id: review.id.to_string(),
        author: review.user.as_ref().map(Choice::from),
        at: review.submitted_at,
        body: review.body.unwrap_or_default(),
        verdict: match &*review.state {
            "APPROVED" => Some(ReviewVerdict::Approve),
            "CHANGES_REQUESTED" => Some(ReviewVerdict::RequestChanges),
            _ => None,
        },
        is_dismissed: review.state == "DISMISSED",
        commit: review.commit_id,
        comments: on_lines.iter().filter(|it| it.pull_request_review_id == Some(review.id)).map(line_comment).collect(),
    }
}
