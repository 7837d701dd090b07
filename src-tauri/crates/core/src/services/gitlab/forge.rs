//! A project's merge requests.

use super::wire::{Approvals, Authored, MergeRequest, Note, User};
use super::{DEVELOPER, Gitlab, Project};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, Ci, CommitId, PullStatus, ReviewVerdict};
use crate::services::http::{Answered, Client, encoded};
use crate::services::{Comment, Forge, ForgeDetails, MergeAnswer, Pull, Review, Service};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};

/// The values of `detailed_merge_status` while GitLab has yet to find out whether there is a conflict.
const CHECKING: [&str; 3] = ["unchecked", "checking", "preparing"];
/// The others that end by themselves.
const WAITING: [&str; 2] = ["approvals_syncing", "ci_still_running"];

impl Project {
    async fn merge_request(&self, number: u32) -> Answered<MergeRequest> {
        self.client.get(&msg!("action-read-pull-request", number), &self.path(format!("merge_requests/{number}"))).await
    }

    async fn change_merge_request(&self, number: u32, change: Value) -> Answered<MergeRequest> {
        let (what, path) = (msg!("action-change-pull-request", number), self.path(format!("merge_requests/{number}")));
        self.client.write(&what, Method::PUT, &path, &change).await
    }
}

#[async_trait]
impl Forge for Project {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &ForgeDetails {
        &self.forge
    }

    fn pull_ref(&self, number: u32) -> String {
        format!("refs/merge-requests/{number}/head")
    }

    async fn can_write(&self, user: &Choice) -> Result<bool> {
        Ok(user.id == self.forge.account.id || self.has_level(user, DEVELOPER).await?)
    }

    async fn issue_author(&self, number: u32) -> Answered<Option<Choice>> {
        let issue: Authored =
            self.client.get(&msg!("action-read-issue", number), &self.path(format!("issues/{number}"))).await?;
        Ok(issue.author.as_ref().map(Choice::from))
    }

    async fn pull(&self, number: u32) -> Answered<Pull> {
        self.merge_request(number).await.map(pull)
    }

    async fn pulls(&self, head: Option<&str>, base: Option<&str>) -> Answered<Vec<Pull>> {
        let branches = [("source_branch", head), ("target_branch", base)];
        let branches: String =
            branches.iter().filter_map(|(name, branch)| Some(format!("&{name}={}", encoded((*branch)?)))).collect();
        let what = &msg!("action-list-pull-requests");
        let open: Vec<_> = self.client.list(what, &self.path(format!("merge_requests?state=opened{branches}"))).await?;
        let recent = self.path(format!("merge_requests?state=all&order_by=updated_at&per_page=100{branches}"));
        Ok(self.client.get::<Vec<_>>(what, &recent).await?.into_iter().chain(open).map(pull).collect())
    }

    async fn create_pull(&self, head: &str, base: &str, title: &str, body: &str) -> Answered<Pull> {
        let new = json!({ "source_branch": head, "target_branch": base, "title": title, "description": body });
        self.client
            .write(&msg!("action-open-pull-request", head), Method::POST, &self.path("merge_requests"), &new)
            .await
            .map(pull)
    }

    async fn close_pull(&self, number: u32) -> Answered<()> {
        self.change_merge_request(number, json!({ "state_event": "close" })).await.map(drop)
    }

    /// The route replaces the whole list, and silently leaves out those who can't review.
    async fn request_review(&self, number: u32, login: &str) -> Answered<()> {
        let refused = || Error::invalid(msg!("reviewer-not-taken", login), msg!("user-unknown-hint"));
        let user = Gitlab.users(&self.client, login).await?.pop().ok_or_else(refused)?;
        let id: i64 = user.id.parse().map_err(Error::internal)?;
        let ids = |reviewers: Option<Vec<User>>| reviewers.into_iter().flatten().map(|user| user.id);
        let wanted: Vec<_> =
            ids(self.merge_request(number).await?.reviewers).filter(|other| *other != id).chain([id]).collect();
        let changed = self.change_merge_request(number, json!({ "reviewer_ids": wanted })).await?;
        Ok(ids(changed.reviewers).find(|taken| *taken == id).map(drop).ok_or_else(refused)?)
    }

    async fn pull_comments(&self, number: u32) -> Answered<Vec<Comment>> {
        Ok(self.notes("merge_requests", number).await?.into_iter().filter_map(Note::into_comment).collect())
    }

    async fn comment_on_pull(&self, number: u32, body: &str) -> Answered<()> {
        let (what, path) = (msg!("action-comment", number), self.path(format!("merge_requests/{number}/notes")));
        self.client.write::<Value>(&what, Method::POST, &path, &json!({ "body": body })).await.map(drop)
    }

    /// An approval names no commit, and can outlive a push. So it counts for the head only if GitLab recorded it after
    /// the last push.
    async fn reviews(&self, pull: &Pull) -> Answered<Vec<Review>> {
        let path = self.path(format!("merge_requests/{}/approvals", pull.number));
        let approvals: Option<Approvals> = self.client.get_if_allowed(&msg!("action-read-reviews"), &path).await?;
        let Some(approvers) = approvals.map(|it| it.approved_by).filter(|list| !list.is_empty()) else {
            return Ok(Vec::new());
        };
        let notes = self.notes("merge_requests", pull.number).await?;
        let is_push = |note: &&Note| {
            note.body.starts_with("added ") && note.body.lines().next().is_some_and(|line| line.contains(" commit"))
        };
        let since_push: Vec<_> =
            notes.iter().rev().filter(|note| note.system).take_while(|note| !is_push(note)).collect();
        let review = |user: &User| {
            let is_it = |note: &&&Note| {
                note.body.starts_with("approved") && note.author.as_ref().is_some_and(|author| author.id == user.id)
            };
            let note = since_push.iter().find(is_it);
            Review {
                id: format!("approval-{}", user.id),
                author: Some(user.into()),
                at: note.map(|note| note.created_at),
                body: String::new(),
                verdict: Some(ReviewVerdict::Approve),
                is_dismissed: false,
                commit: note.map(|_| pull.head.clone()),
                comments: Vec::new(),
            }
        };
        Ok(approvers.iter().map(|approver| review(&approver.user)).collect())
    }

    async fn ci(&self, pull: &Pull) -> Result<Vec<Ci>> {
        self.pipeline_results(pull).await
    }

    async fn has_ci(&self) -> Result<bool> {
        self.has_pipelines().await
    }

    async fn merge(&self, number: u32, commit: &CommitId) -> Answered<MergeAnswer> {
        let (what, path) =
            (msg!("action-merge-pull-request", number), self.path(format!("merge_requests/{number}/merge")));
        let failure =
            match self.client.write::<MergeRequest>(&what, Method::PUT, &path, &json!({ "sha": commit })).await {
                Ok(merged) => return Ok(MergeAnswer::Merged(merged.merge_commit_sha)),
                Err(failure) => failure,
            };
        match failure.status {
            Some(409) => Ok(MergeAnswer::HeadMoved),
            // If the token still works, it is only this merge that is refused.
            Some(401) => Gitlab
                .identify(&self.client)
                .await
                .map(|_| MergeAnswer::Refused("this account may not merge into that branch".to_owned())),
            Some(405 | 406 | 422) => {
                let status = self.merge_request(number).await?.detailed_merge_status.unwrap_or_default();
                let reason = format!("{} ({status})", failure.said);
                let ends_by_itself =
                    status == "mergeable" || CHECKING.iter().chain(&WAITING).any(|known| *known == status);
                Ok(if ends_by_itself { MergeAnswer::NotReady(reason) } else { MergeAnswer::Refused(reason) })
            }
            _ => Err(failure),
        }
    }
}

fn pull(request: MergeRequest) -> Pull {
    let status = request.detailed_merge_status.as_deref().unwrap_or_default();
    let conflicts = request.has_conflicts == Some(true) || matches!(status, "conflict" | "need_rebase");
    Pull {
        number: request.iid,
        url: request.web_url,
        title: request.title,
        body: request.description.unwrap_or_default(),
        author: request.author.as_ref().map(Choice::from),
        status: match &*request.state {
            "merged" => PullStatus::Merged,
            "closed" => PullStatus::Closed,
            _ => PullStatus::Open,
        },
        head: request.sha.unwrap_or_default(),
        head_branch: request.source_branch,
        base_branch: request.target_branch,
        is_from_fork: request.source_project_id != request.target_project_id,
        conflicts: (!CHECKING.contains(&status)).then_some(conflicts),
        updated_at: Some(request.updated_at),
    }
}
