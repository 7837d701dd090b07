//! The git plugin: the hosted repository, the state of its pull requests, and git over HTTP.
//!
//! A pull request's head and merge status are stored values. A push to either branch refreshes them.

use super::site::Shared;
use super::{ACCESS_KEY, LOGIN, Mode, PASSWORD};
use crate::bare::{Bare, basic_credential};
use crate::repository::Repository;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use chrono::{DateTime, Utc};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

pub const REPOSITORY: u32 = 77;
pub const PATH: &str = "billing/shop.git";
/// Ids are site-wide, so they don't start at 1.
const FIRST_PULL_REQUEST: u32 = 301;

pub struct Hosting {
    pub bare: Bare,
    pub clone_url: String,
    pub pulls: BTreeMap<u32, Pull>,
    /// The last status that was posted for each commit.
    pub builds: HashMap<String, &'static str>,
    /// The branches to which Orchai's account may not write.
    pub protected: Vec<String>,
    pub push_during_merge: Option<Vec<(String, String)>>,
    /// How far its clock is ahead of this machine's.
    pub ahead: Duration,
    last_entry: u32,
    _folder: tempfile::TempDir,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Review,
    Merged,
    Abandoned,
}

#[derive(Clone)]
pub struct Pull {
    pub id: u32,
    pub title: String,
    pub description: String,
    pub format: String,
    pub source: String,
    pub target: String,
    pub head: String,
    pub target_commit: String,
    pub merge_status: &'static str,
    pub status: Status,
    pub reviewers: Vec<&'static str>,
    pub timeline: Vec<Entry>,
    pub created: DateTime<Utc>,
}

#[derive(Clone)]
pub struct Entry {
    pub id: u32,
    pub author: &'static str,
    pub at: DateTime<Utc>,
    pub kind: EntryKind,
}

#[derive(Clone)]
pub enum EntryKind {
    Comment(String),
    InlineComment { path: String, text: String },
    Event(&'static str),
}

impl Hosting {
    pub fn new(local: &Repository, clone_url: String) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            bare: Bare::copy(local, folder.path()),
            clone_url,
            pulls: BTreeMap::new(),
            builds: HashMap::new(),
            protected: Vec::new(),
            push_during_merge: None,
            ahead: Duration::ZERO,
            last_entry: 900,
            _folder: folder,
        }
    }

    pub fn pull_mut(&mut self, id: u32) -> &mut Pull {
        self.pulls.get_mut(&id).expect("the pull request exists")
    }

    /// Opens a pull request as Orchai's account. Its texts come from the message of `head`.
    pub fn open(&mut self, source: &str, target: &str, head: String) -> u32 {
        let id = FIRST_PULL_REQUEST + self.pulls.len() as u32;
        let message = self.bare.repository.git(&["log", "-1", "--format=%B", &head]);
        let (title, description) = message.split_once('\n').unwrap_or((&message, ""));
        let pull = Pull {
            id,
            title: title.to_owned(),
            description: description.trim().to_owned(),
            format: "commonmark".to_owned(),
            source: source.to_owned(),
            target: target.to_owned(),
            head,
            target_commit: String::new(),
            merge_status: "unknown-merge-status",
            status: Status::Review,
            reviewers: Vec::new(),
            timeline: Vec::new(),
            created: Utc::now() + self.ahead,
        };
        self.pulls.insert(id, pull);
        self.follow_branches(LOGIN);
        id
    }

    pub fn add_entry(&mut self, id: u32, author: &'static str, kind: EntryKind) -> Entry {
        self.last_entry += 1;
        let entry = Entry { id: self.last_entry, author, at: Utc::now() + self.ahead, kind };
        self.pull_mut(id).timeline.push(entry.clone());
        entry
    }

    pub fn set_status(&mut self, id: u32, author: &'static str, status: Status) {
        self.pull_mut(id).status = status;
        let event = match status {
            Status::Review => "reopen",
            Status::Merged => "merge",
            Status::Abandoned => "abandon",
        };
        self.add_entry(id, author, EntryKind::Event(event));
    }

    pub fn push(&mut self, author: &'static str, branch: &str, files: &[(&str, &str)]) -> String {
        let commit = self.bare.commit(branch, "main", files);
        self.follow_branches(author);
        commit
    }

    /// Merges the stored head as a plain `git merge` does, so by fast-forward if it can. None on a conflict.
    pub fn merge(&mut self, id: u32, author: &'static str) -> Option<()> {
        let Pull { head, target, target_commit, source, .. } = self.pulls[&id].clone();
        let commit = if self.bare.holds(&head, &target_commit) {
            head
        } else if self.bare.holds(&target_commit, &head) {
            target_commit
        } else {
            let tree = self.bare.merged_tree(&target_commit, &head)?;
            self.bare.commit_tree(&tree, &format!("Merge {source} into {target}"), &[&target_commit, &head])
        };
        self.bare.set(&format!("refs/heads/{target}"), &commit);
        self.set_status(id, author, Status::Merged);
        self.follow_branches(author);
        Some(())
    }

    pub fn follow_branches(&mut self, pusher: &'static str) {
        let mut updated = Vec::new();
        for pull in self.pulls.values_mut().filter(|pull| pull.status == Status::Review) {
            let (Some(head), Some(target)) = (self.bare.tip(&pull.source), self.bare.tip(&pull.target)) else {
                continue;
            };
            if head != pull.head {
                updated.push(pull.id);
            } else if target == pull.target_commit {
                continue;
            }
            self.bare.set(&format!("refs/tlpr/{}/head", pull.id), &head);
            pull.merge_status = if self.bare.holds(&head, &target) {
                "fastforward"
            } else if self.bare.merged_tree(&target, &head).is_some() {
                "no_fastforward"
            } else {
                "conflict"
            };
            (pull.head, pull.target_commit) = (head, target);
        }
        for id in updated {
            self.add_entry(id, pusher, EntryKind::Event("update"));
        }
    }
}

pub fn routes(site: Shared) -> Router {
    let route = format!("/plugins/git/{PATH}/{{*route}}");
    Router::new().route(&route, any(serve)).layer(DefaultBodyLimit::disable()).with_state(site)
}

/// Git takes Basic only, and the user name must be the exact login of the key's owner.
async fn serve(State(site): State<Shared>, method: Method, uri: Uri, headers: HeaderMap, body: Bytes) -> Response {
    let mut site = site.lock();
    let accepted = [ACCESS_KEY, PASSWORD].map(|secret| Some(format!("{LOGIN}:{secret}")));
    if site.mode == Mode::Revoked || !accepted.contains(&basic_credential(&headers)) {
        let challenge = [("WWW-Authenticate", "Basic realm=\"Tuleap git authentication\"")];
        return (StatusCode::UNAUTHORIZED, challenge).into_response();
    }
    let Some(git) = &mut site.git else { return StatusCode::NOT_FOUND.into_response() };
    let response = git.bare.serve(&method, &uri, &headers, &body);
    if uri.path().ends_with("git-receive-pack") {
        git.follow_branches(LOGIN);
    }
    response
}
