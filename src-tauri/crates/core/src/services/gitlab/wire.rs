//! The parts of GitLab's answers that Orchai reads.

use crate::model::{BranchName, Choice, CommitId, LineComment, Timestamp};
use crate::services::{Audience, Comment};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct User {
    pub id: i64,
    pub username: String,
}

impl From<&User> for Choice {
    fn from(user: &User) -> Self {
        Self::new(user.id, &user.username)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Project {
    pub id: i64,
    pub path_with_namespace: String,
    pub default_branch: Option<BranchName>,
    pub visibility: Option<String>,
    #[serde(default)]
    pub archived: bool,
    pub issues_enabled: Option<bool>,
    pub permissions: Option<Permissions>,
}

#[derive(Serialize, Deserialize)]
pub struct Permissions {
    pub project_access: Option<Access>,
    pub group_access: Option<Access>,
}

#[derive(Serialize, Deserialize)]
pub struct Access {
    pub access_level: u32,
}

/// A label or a milestone.
#[derive(Serialize, Deserialize)]
pub struct Named {
    pub id: i64,
    pub name: Option<String>,
    pub title: Option<String>,
}

impl From<&Named> for Choice {
    fn from(named: &Named) -> Self {
        Self::new(named.id, named.name.as_ref().or(named.title.as_ref()).map_or("", |name| name))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Issue {
    pub iid: u32,
    pub web_url: String,
    pub title: String,
    pub description: Option<String>,
    pub state: String,
    pub updated_at: Timestamp,
    pub author: Option<User>,
    #[serde(default)]
    pub labels: Vec<Named>,
    #[serde(default)]
    pub assignees: Vec<User>,
    pub milestone: Option<Named>,
    pub issue_type: Option<String>,
    #[serde(default)]
    pub confidential: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Authored {
    pub author: Option<User>,
}

#[derive(Serialize, Deserialize)]
pub struct Note {
    pub id: i64,
    pub author: Option<User>,
    pub body: String,
    pub created_at: Timestamp,
    /// GitLab wrote it, to record an event.
    #[serde(default)]
    pub system: bool,
    pub internal: Option<bool>,
    /// The older name of `internal`.
    pub confidential: Option<bool>,
    pub position: Option<Position>,
}

#[derive(Serialize, Deserialize)]
pub struct Position {
    pub new_path: Option<String>,
    pub new_line: Option<u32>,
    pub old_line: Option<u32>,
}

impl Note {
    /// None for an event.
    pub fn into_comment(self) -> Option<Comment> {
        let on_line = |place: Position| {
            let (line, old_side) =
                (place.new_line.or(place.old_line), place.new_line.is_none() && place.old_line.is_some());
            Some(LineComment { path: place.new_path?, line, start_line: None, old_side, body: self.body.clone() })
        };
        let is_internal = self.internal.or(self.confidential) == Some(true);
        let comment = Comment {
            id: self.id.to_string(),
            author: self.author.as_ref().map(Choice::from),
            at: Some(self.created_at),
            audience: if is_internal { Audience::Restricted } else { Audience::Everyone },
            on_line: self.position.and_then(on_line),
            body: self.body,
            ..Comment::default()
        };
        (!self.system).then_some(comment)
    }
}

#[derive(Serialize, Deserialize)]
pub struct MergeRequest {
    pub iid: u32,
    pub web_url: String,
    pub title: String,
    pub description: Option<String>,
    pub state: String,
    pub author: Option<User>,
    pub updated_at: Timestamp,
    /// None until GitLab has prepared a new request.
    pub sha: Option<CommitId>,
    pub source_branch: BranchName,
    pub target_branch: BranchName,
    pub source_project_id: Option<i64>,
    pub target_project_id: Option<i64>,
    pub detailed_merge_status: Option<String>,
    pub has_conflicts: Option<bool>,
    pub reviewers: Option<Vec<User>>,
    pub merge_commit_sha: Option<CommitId>,
}

#[derive(Serialize, Deserialize)]
pub struct Approvals {
    #[serde(default)]
    pub approved_by: Vec<Approver>,
}

#[derive(Serialize, Deserialize)]
pub struct Approver {
    pub user: User,
}

#[derive(Serialize, Deserialize)]
pub struct Pipeline {
    pub sha: CommitId,
    #[serde(rename = "ref")]
    pub name: Option<String>,
    pub status: String,
    pub web_url: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Commit {
    pub parent_ids: Vec<CommitId>,
}

/// A job of a pipeline, or a result from another CI.
#[derive(Serialize, Deserialize)]
pub struct Status {
    pub name: Option<String>,
    pub status: String,
    pub description: Option<String>,
    pub target_url: Option<String>,
    pub allow_failure: Option<bool>,
}
