//! The parts of GitHub's answers that Orchai reads.

use crate::model::{BranchName, Choice, CommitId, PullStatus, Timestamp};
use crate::services;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct User {
    pub id: i64,
    pub login: String,
    #[serde(default, skip_serializing)]
    pub html_url: String,
}

impl From<&User> for Choice {
    fn from(user: &User) -> Self {
        Self::new(user.id, &user.login)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RepositorySettings {
    pub has_issues: Option<bool>,
    pub allow_merge_commit: Option<bool>,
    pub allow_squash_merge: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Access {
    pub permission: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Issue {
    pub id: i64,
    pub number: u32,
    pub html_url: String,
    pub title: String,
    pub body: Option<String>,
    pub state: String,
    pub user: Option<User>,
    #[serde(default)]
    pub labels: Vec<Named>,
    pub assignees: Option<Vec<User>>,
    pub milestone: Option<Named>,
    #[serde(rename = "type")]
    pub kind: Option<Named>,
    pub updated_at: Timestamp,
    /// Lists of issues contain the pull requests too.
    pub pull_request: Option<Unread>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unread {}

/// A label, a milestone or a type of issue.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Named {
    pub id: i64,
    #[serde(alias = "title")]
    pub name: String,
}

impl From<&Named> for Choice {
    fn from(named: &Named) -> Self {
        Self::new(named.id, &named.name)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Comment {
    pub id: i64,
    pub user: Option<User>,
    pub body: Option<String>,
    pub created_at: Timestamp,
}

impl From<Comment> for services::Comment {
    fn from(comment: Comment) -> Self {
        Self {
            id: comment.id.to_string(),
            author: comment.user.as_ref().map(Choice::from),
            at: Some(comment.created_at),
            body: comment.body.unwrap_or_default().trim().to_owned(),
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pull {
    pub number: u32,
    pub html_url: String,
    pub state: String,
    pub title: String,
    pub body: Option<String>,
    pub user: Option<User>,
    pub head: Tip,
    pub base: Tip,
    pub merged_at: Option<Timestamp>,
    pub updated_at: Timestamp,
    /// None in a list, and while GitHub works it out.
    pub mergeable: Option<bool>,
}

impl From<Pull> for services::Pull {
    fn from(pull: Pull) -> Self {
        Self {
            number: pull.number,
            url: pull.html_url,
            title: pull.title,
            body: pull.body.unwrap_or_default(),
            author: pull.user.as_ref().map(Choice::from),
            status: match (pull.merged_at, &*pull.state) {
                (Some(_), _) => PullStatus::Merged,
                (None, "open") => PullStatus::Open,
                (None, _) => PullStatus::Closed,
            },
            is_from_fork: pull.head.repo != pull.base.repo,
            head: pull.head.sha,
            head_branch: pull.head.branch,
            base_branch: pull.base.branch,
            conflicts: pull.mergeable.map(|mergeable| !mergeable),
            updated_at: Some(pull.updated_at),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tip {
    #[serde(rename = "ref")]
    pub branch: BranchName,
    pub sha: CommitId,
    /// None once a fork is deleted.
    pub repo: Option<Identified>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identified {
    pub id: i64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Review {
    pub id: i64,
    pub user: Option<User>,
    pub body: Option<String>,
    pub state: String,
    pub commit_id: Option<CommitId>,
    /// None while it is a draft.
    pub submitted_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReviewComment {
    pub pull_request_review_id: Option<i64>,
    pub path: String,
    /// In the commit that was reviewed.
    pub original_line: Option<u32>,
    pub line: Option<u32>,
    pub side: Option<String>,
    pub body: String,
}

#[derive(Deserialize)]
pub struct Merge {
    pub sha: CommitId,
}

/// A check run or a workflow run.
#[derive(Serialize, Deserialize)]
pub struct Run {
    /// A later run has a higher id.
    pub id: i64,
    /// Set on a check run.
    pub check_suite: Option<Identified>,
    pub app: Option<Identified>,
    /// Set on a workflow run.
    pub workflow_id: Option<i64>,
    pub check_suite_id: Option<i64>,
    pub name: Option<String>,
    pub status: Option<String>,
    pub conclusion: Option<String>,
    pub html_url: Option<String>,
    pub output: Option<RunOutput>,
}

#[derive(Serialize, Deserialize)]
pub struct RunOutput {
    pub title: Option<String>,
    pub summary: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Status {
    pub context: String,
    pub state: String,
    pub description: Option<String>,
    pub target_url: Option<String>,
}

/// The combined status of a branch, which names the commit at its tip.
#[derive(Serialize, Deserialize)]
pub struct BranchStatus {
    pub sha: CommitId,
}

#[derive(Serialize, Deserialize)]
pub struct Counted {
    pub total_count: u64,
}

/// A list that comes inside an object.
#[derive(Serialize, Deserialize)]
pub struct Wrapped<T> {
    #[serde(alias = "check_runs", alias = "workflow_runs", alias = "statuses")]
    items: Vec<T>,
}

impl<T> AsRef<[T]> for Wrapped<T> {
    fn as_ref(&self) -> &[T] {
        &self.items
    }
}

impl<T> From<Wrapped<T>> for Vec<T> {
    fn from(wrapped: Wrapped<T>) -> Self {
        wrapped.items
    }
}
