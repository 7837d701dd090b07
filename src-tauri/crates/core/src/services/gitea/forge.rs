//! A repository's pull requests.

use super::Repo;
use super::wire::{self, ReviewComment, Status};
use crate::error::Result;
use crate::message::msg;
use crate::model::{Choice, Ci, CommitId, LineComment, PullStatus, ReviewVerdict};
use crate::services::http::{Answered, Client, Failure, encoded};
use crate::services::{Comment, Forge, ForgeDetails, MergeAnswer, NewReview, Pull, Review, failed_job};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// How often a pull request that can't be merged is read, before that is taken for a conflict.
const CONFLICT_READINGS: usize = 3;

impl Repo {
    async fn read_pull(&self, number: u32) -> Answered<wire::Pull> {
        self.client.get(&msg!("action-read-pull-request", number), &self.path(format!("pulls/{number}"))).await
    }

    /// The latest status of each job. `commit` may be a branch's name.
    async fn statuses(&self, commit: &str) -> Answered<Vec<Status>> {
        let mut all: Vec<Status> = self
            .client
            .list(&msg!("action-read-statuses"), &self.path(format!("commits/{}/statuses", encoded(commit))))
            .await?;
        all.sort_by_key(|status| status.id);
        let by_job: BTreeMap<_, _> = all.into_iter().map(|status| (status.context.clone(), status)).collect();
        Ok(by_job.into_values().collect())
    }

    async fn with_comments(&self, number: u32, review: wire::Review) -> Answered<Review> {
        let path = self.path(format!("pulls/{number}/reviews/{}/comments", review.id));
        let comments: Vec<ReviewComment> = match review.comments_count {
            0 => Vec::new(),
            _ => self.client.get(&msg!("action-read-reviews"), &path).await?,
        };
        let on_line = |comment: ReviewComment| LineComment {
            path: comment.path,
            line: [comment.position, comment.original_position].into_iter().find(|line| *line > 0),
            start_line: None,
            old_side: comment.position == 0 && comment.original_position > 0,
            body: comment.body,
        };
        Ok(Review {
            id: review.id.to_string(),
            author: review.user.as_ref().map(Choice::from),
            at: review.submitted_at,
            body: review.body,
            verdict: match &*review.state {
                "APPROVED" => Some(ReviewVerdict::Approve),
                "REQUEST_CHANGES" => Some(ReviewVerdict::RequestChanges),
                _ => None,
            },
            is_dismissed: review.dismissed,
            commit: Some(review.commit_id).filter(|commit| !commit.is_empty()),
            comments: comments.into_iter().map(on_line).collect(),
        })
    }
}

#[async_trait]
impl Forge for Repo {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &ForgeDetails {
        &self.forge
    }

    async fn can_write(&self, user: &Choice) -> Result<bool> {
        self.is_writer(user).await
    }

    async fn issue_author(&self, number: u32) -> Answered<Option<Choice>> {
        Ok(self.issue(number).await?.and_then(|issue| issue.user).as_ref().map(Choice::from))
    }

    /// Gitea answers the same while it checks a pull request as when it has found a conflict.
    async fn pull(&self, number: u32) -> Answered<Pull> {
        let read_if_clear = || async {
            let found = pull(self.read_pull(number).await?);
            Ok::<_, Failure>((found.conflicts != Some(true)).then_some(found))
        };
        match self.client.backoff().poll(CONFLICT_READINGS, read_if_clear).await? {
            Some(clear) => Ok(clear),
            None => self.read_pull(number).await.map(pull),
        }
    }

    /// Gitea can't filter by the head branch, and its route for a pair of branches may give an old pull request.
    async fn pulls(&self, _head: Option<&str>, _base: Option<&str>) -> Answered<Vec<Pull>> {
        let what = &msg!("action-list-pull-requests");
        // A pull request whose repository can't be loaded is listed as null.
        let open: Vec<Option<_>> = self.client.list(what, &self.path("pulls?state=open")).await?;
        let closed: Vec<_> = self.client.get(what, &self.path("pulls?state=closed&sort=recentupdate&limit=50")).await?;
        Ok(closed.into_iter().chain(open).flatten().map(pull).collect())
    }

    async fn create_pull(&self, head: &str, base: &str, title: &str, body: &str) -> Answered<Pull> {
        let new = json!({ "head": head, "base": base, "title": title, "body": body });
        self.client
            .write(&msg!("action-open-pull-request", head), Method::POST, &self.path("pulls"), &new)
            .await
            .map(pull)
    }

    async fn close_pull(&self, number: u32) -> Answered<()> {
        let (what, path) = (msg!("action-change-pull-request", number), self.path(format!("pulls/{number}")));
        self.client.write::<Value>(&what, Method::PATCH, &path, &json!({ "state": "closed" })).await.map(drop)
    }

    async fn request_review(&self, number: u32, login: &str) -> Answered<()> {
        let (what, path) =
            (msg!("action-request-review", login), self.path(format!("pulls/{number}/requested_reviewers")));
        self.client.write::<Value>(&what, Method::POST, &path, &json!({ "reviewers": [login] })).await.map(drop)
    }

    async fn pull_comments(&self, number: u32) -> Answered<Vec<Comment>> {
        self.issue_comments(number).await
    }

    async fn comment_on_pull(&self, number: u32, body: &str) -> Answered<()> {
        self.create_comment(number, body).await
    }

    /// The list also has drafts and requests for a review. It has no `Link` header, so pages are counted.
    async fn reviews(&self, Pull { number, .. }: &Pull) -> Answered<Vec<Review>> {
        const MOST_PAGES: u32 = 40;
        let mut listed = BTreeMap::new();
        for page in 1..=MOST_PAGES {
            let path = self.path(format!("pulls/{number}/reviews?limit=50&page={page}"));
            let (found, before) =
                (self.client.get::<Vec<wire::Review>>(&msg!("action-read-reviews"), &path).await?, listed.len());
            listed.extend(found.into_iter().map(|review| (review.id, review)));
            if listed.len() == before {
                break;
            }
        }
        let mut reviews = Vec::new();
        for review in listed.into_values().filter(|it| matches!(&*it.state, "APPROVED" | "REQUEST_CHANGES" | "COMMENT"))
        {
            reviews.push(self.with_comments(*number, review).await?);
        }
        Ok(reviews)
    }

    async fn post_review(&self, number: u32, review: &NewReview<'_>) -> Answered<()> {
        let placed = |comment: &LineComment| {
            let side = if comment.old_side { "old_position" } else { "new_position" };
            json!({ "path": comment.path, side: comment.line, "body": comment.body })
        };
        let event = match review.verdict {
            Some(ReviewVerdict::Approve) => "APPROVED",
            Some(ReviewVerdict::RequestChanges) => "REQUEST_CHANGES",
            None => "COMMENT",
        };
        let comments: Vec<_> = review.comments.iter().map(placed).collect();
        let review = json!({ "commit_id": review.commit, "event": event, "body": review.body, "comments": comments });
        let (what, path) = (msg!("action-review-pull-request", number), self.path(format!("pulls/{number}/reviews")));
        self.client.write::<Value>(&what, Method::POST, &path, &review).await.map(drop)
    }

    async fn ci(&self, pull: &Pull) -> Result<Vec<Ci>> {
        let result = |status: &Status| match &*status.status {
            "success" | "warning" | "skipped" => Ci::Passed,
            "pending" => Ci::Pending,
            how => failed_job(&status.context, how, [&status.description, &status.target_url]),
        };
        Ok(self.statuses(&pull.head).await?.iter().map(result).collect())
    }

    /// CI that runs on pull requests only leaves no status on the trunk, so the latest of those are looked at too.
    async fn has_ci(&self) -> Result<bool> {
        let path = self.path("pulls?state=all&sort=recentupdate&limit=3");
        let recent: Vec<Option<wire::Pull>> = self.client.get(&msg!("action-list-pull-requests"), &path).await?;
        for commit in
            recent.iter().flatten().map(|pull| pull.head.sha.as_str()).chain([self.forge.default_branch.as_str()])
        {
            match self.statuses(commit).await {
                Ok(statuses) if !statuses.is_empty() => return Ok(true),
                Err(failure) if failure.is_transient() => return Err(failure.into()),
                Ok(_) | Err(_) => {}
            }
        }
        Ok(false)
    }

    async fn merge(&self, number: u32, commit: &CommitId) -> Answered<MergeAnswer> {
        let wire::RepositorySettings { allow_merge_commits, allow_squash_merge, allow_rebase, .. } = self.settings;
        let methods = [("merge", allow_merge_commits), ("squash", allow_squash_merge), ("rebase", allow_rebase)];
        let method = methods
            .iter()
            .find(|(_, is_allowed)| *is_allowed != Some(false))
            .map_or("fast-forward-only", |(method, _)| method);
        let (what, path) = (msg!("action-merge-pull-request", number), self.path(format!("pulls/{number}/merge")));
        match self
            .client
            .write::<Value>(&what, Method::POST, &path, &json!({ "Do": method, "head_commit_id": commit }))
            .await
        {
            Ok(_) => Ok(MergeAnswer::Merged(None)),
            Err(failure) if failure.says("head out of date") => Ok(MergeAnswer::HeadMoved),
            Err(failure) if failure.says("try again later") || failure.is(409) => {
                Ok(MergeAnswer::NotReady(failure.said))
            }
            Err(failure) if failure.is(405) => Ok(MergeAnswer::Refused(failure.said)),
            Err(failure) => Err(failure),
        }
    }
}

fn pull(pull: wire::Pull) -> Pull {
    let status = match (pull.merged, &*pull.state) {
        (true, _) => PullStatus::Merged,
        (false, "open") => PullStatus::Open,
        (false, _) => PullStatus::Closed,
    };
    Pull {
        number: pull.number,
        url: pull.html_url,
        title: pull.title,
        body: pull.body.unwrap_or_default(),
        author: pull.user.as_ref().map(Choice::from),
        status,
        is_from_fork: pull.head.repo_id != pull.base.repo_id,
        head: pull.head.sha,
        head_branch: pull.head.label,
        base_branch: pull.base.label,
        conflicts: Some(status == PullStatus::Open && !pull.mergeable && !pull.draft),
        updated_at: pull.updated_at,
    }
}
