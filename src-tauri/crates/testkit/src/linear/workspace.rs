//! What a Linear workspace stores: one team, its people, its issues and their comments.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use serde_json::Value;
use std::collections::HashMap;

/// Each user's display name and full name.
pub const USERS: [(&str, &str); 2] = [("developer", "Developer"), ("teammate", "Teammate")];
pub const DEVELOPER: usize = 0;
pub const TEAMMATE: usize = 1;

/// Each state's name and type.
pub const STATES: [(&str, &str); 7] = [
    ("Backlog", "backlog"),
    ("Todo", "unstarted"),
    ("In Progress", "started"),
    ("In Review", "started"),
    ("Done", "completed"),
    ("Canceled", "canceled"),
    ("Duplicate", "duplicate"),
];
pub const TODO: usize = 1;
pub const DONE: usize = 4;

/// Bug and Feature belong to the workspace, and Backend to the team.
pub const LABELS: [&str; 3] = ["Bug", "Feature", "Backend"];
pub const BUG: usize = 0;
pub const FEATURE: usize = 1;
pub const BACKEND: usize = 2;

pub struct Issue {
    pub id: String,
    pub title: String,
    pub description: String,
    /// None if an integration made it.
    pub creator: Option<usize>,
    pub state: usize,
    pub label: usize,
    pub created: DateTime<Utc>,
    pub updated: DateTime<Utc>,
    /// A deleted issue is archived and in the trash. It can still be read.
    pub trashed: Option<DateTime<Utc>>,
}

pub struct Comment {
    pub id: String,
    pub issue: usize,
    pub user: Option<usize>,
    pub body: String,
    pub created: DateTime<Utc>,
}

#[derive(Default)]
pub struct Workspace {
    pub url: String,
    /// An issue's number is its index plus one.
    pub issues: Vec<Issue>,
    pub comments: Vec<Comment>,
    pub uploads: HashMap<String, Vec<u8>>,
    pub fetched_images: Vec<String>,
    pub key_revoked: bool,
    pub next_limit: Option<TimeDelta>,
    pub limited_until: Option<DateTime<Utc>>,
    pub request_count: usize,
    /// Each query with its variables and the data that it got.
    pub exchanges: Vec<Value>,
}

impl Workspace {
    /// The index of the issue with this UUID or identifier.
    pub fn find(&self, id: &str) -> Option<usize> {
        match id.to_uppercase().strip_prefix("ENG-") {
            Some(number) => number.parse::<usize>().ok()?.checked_sub(1).filter(|at| *at < self.issues.len()),
            None => self.issues.iter().position(|issue| issue.id == id),
        }
    }

    pub fn index(&self, id: &str) -> usize {
        self.find(id).unwrap_or_else(|| panic!("no issue {id}"))
    }

    /// Dates an issue now, and returns it to be changed.
    pub fn touch(&mut self, id: &str) -> &mut Issue {
        let at = self.index(id);
        self.issues[at].updated = Utc::now();
        &mut self.issues[at]
    }

    pub fn issue_url(&self, at: usize) -> String {
        let title = self.issues[at].title.to_lowercase();
        let words: Vec<_> = title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        format!("{}/acme/issue/ENG-{}/{}", self.url, at + 1, words.join("-"))
    }

    pub fn add_issue(&mut self, creator: Option<usize>, title: &str, text: &str, label: usize, at: DateTime<Utc>) {
        self.issues.push(Issue {
            id: random_uuid(),
            title: title.to_owned(),
            description: text.to_owned(),
            creator,
            state: TODO,
            label,
            created: at,
            updated: at,
            trashed: None,
        });
    }

    /// The issue's `updatedAt` stays, because Linear doesn't promise that a comment moves it.
    pub fn add_comment(&mut self, id: String, issue: usize, user: Option<usize>, body: String) {
        // Times stop at milliseconds and ids have no order, so two comments must not share a time.
        let earliest = self.comments.last().map(|last| last.created + TimeDelta::milliseconds(1));
        let created = Utc::now().trunc_subsecs(3).max(earliest.unwrap_or_default());
        self.comments.push(Comment { id, issue, user, body, created });
    }
}

pub fn random_uuid() -> String {
    let digits = |count| (0..count).map(|_| fastrand::digit(16)).collect::<String>();
    format!("{}-{}-4{}-a{}-{}", digits(8), digits(4), digits(3), digits(3), digits(12))
}
