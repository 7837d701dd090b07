//! The parts of Gitea's answers that Orchai reads. An empty list may come as null.

use crate::model::{BranchName, Choice, CommitId, Timestamp};
use crate::services::{self, RemoteFile};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct User {
    pub id: i64,
    pub login: String,
}

impl From<&User> for Choice {
    fn from(user: &User) -> Self {
        Self::new(user.id, &user.login)
    }
}

#[derive(Serialize, Deserialize)]
pub struct RepositorySettings {
    pub has_issues: Option<bool>,
    pub allow_merge_commits: Option<bool>,
    pub allow_squash_merge: Option<bool>,
    pub allow_rebase: Option<bool>,
}

/// A label or a milestone.
#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
pub struct Issue {
    pub number: u32,
    pub html_url: String,
    pub title: String,
    pub body: Option<String>,
    pub state: String,
    pub updated_at: Timestamp,
    pub user: Option<User>,
    pub labels: Option<Vec<Named>>,
    pub assignees: Option<Vec<User>>,
    pub milestone: Option<Named>,
    pub assets: Option<Vec<Asset>>,
    pub pull_request: Option<Unread>,
}

#[derive(Serialize, Deserialize)]
pub struct Unread {}

#[derive(Serialize, Deserialize)]
pub struct Asset {
    pub id: i64,
    pub name: String,
    pub size: u64,
    pub browser_download_url: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

/// On Forgejo an external asset is only a link, to any site, so it is left out.
pub fn files(assets: Option<Vec<Asset>>) -> Vec<RemoteFile> {
    let uploaded = assets.into_iter().flatten().filter(|asset| asset.kind.as_deref() != Some("external"));
    let file = |asset: Asset| RemoteFile {
        id: asset.id.to_string(),
        name: asset.name,
        size: Some(asset.size),
        address: asset.browser_download_url,
    };
    uploaded.map(file).collect()
}

#[derive(Serialize, Deserialize)]
pub struct Comment {
    pub id: i64,
    pub user: Option<User>,
    pub body: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// Empty on a pull request.
    #[serde(default)]
    pub issue_url: String,
    pub assets: Option<Vec<Asset>>,
}

impl From<Comment> for services::Comment {
    fn from(comment: Comment) -> Self {
        Self {
            id: comment.id.to_string(),
            author: comment.user.as_ref().map(Choice::from),
            at: Some(comment.created_at),
            body: comment.body,
            files: files(comment.assets),
            ..Self::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Pull {
    pub number: u32,
    pub html_url: String,
    pub title: String,
    pub body: Option<String>,
    pub state: String,
    pub merged: bool,
    /// Also false while Gitea checks it, and for a draft.
    pub mergeable: bool,
    #[serde(default)]
    pub draft: bool,
    pub user: Option<User>,
    pub head: Tip,
    pub base: Tip,
    pub updated_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize)]
pub struct Tip {
    /// The branch's name. `ref` loses it once the branch is deleted.
    pub label: BranchName,
    pub sha: CommitId,
    pub repo_id: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Review {
    pub id: i64,
    pub user: Option<User>,
    pub body: String,
    pub state: String,
    pub commit_id: CommitId,
    pub dismissed: bool,
    pub comments_count: u32,
    pub submitted_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize)]
pub struct ReviewComment {
    pub path: String,
    pub body: String,
    /// A line of the new file, or zero.
    pub position: u32,
    /// A line of the old file, or zero.
    pub original_position: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Status {
    pub id: i64,
    pub context: String,
    pub status: String,
    pub description: Option<String>,
    pub target_url: Option<String>,
}
