//! What a Jira site stores: one project, its people and its issues.

use super::{adf, wiki};
use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const PROJECT_ID: &str = "10001";
pub const TEAM_FIELD: &str = "customfield_10031";
const FIRST_ISSUE_ID: u64 = 20_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    Cloud,
    DataCenter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct User {
    pub name: &'static str,
    pub display_name: &'static str,
    pub email: &'static str,
    pub account_id: &'static str,
    pub key: &'static str,
}

pub const DEVELOPER: User = User {
    name: "developer",
    display_name: "Developer",
    email: "developer@example.com",
    account_id: "712020:0d000000-0000-4000-8000-000000000001",
    key: "JIRAUSER10100",
};
pub const TEAMMATE: User = User {
    name: "teammate",
    display_name: "Teammate",
    email: "teammate@example.com",
    account_id: "5b10a2844c20165700ede002",
    key: "JIRAUSER10101",
};
pub const CUSTOMER: User = User {
    name: "customer",
    display_name: "Customer",
    email: "customer@example.org",
    account_id: "qm:0c000000-0000-4000-8000-000000000003:0c000000-0000-4000-8000-000000000004",
    key: "JIRAUSER10102",
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Status {
    pub id: &'static str,
    pub name: &'static str,
    pub category: &'static str,
    pub category_id: u8,
    /// The id and the name of the transition that leads here. Neither is the status's own.
    pub transition: (&'static str, &'static str),
}

pub const TO_DO: Status =
    Status { id: "10000", name: "To Do", category: "new", category_id: 2, transition: ("11", "Reopen") };
pub const IN_PROGRESS: Status =
    Status { id: "3", name: "In Progress", category: "indeterminate", category_id: 4, transition: ("21", "Start") };
pub const DONE: Status =
    Status { id: "10002", name: "Done", category: "done", category_id: 3, transition: ("31", "Finish") };
pub const STATUSES: [Status; 3] = [TO_DO, IN_PROGRESS, DONE];

pub struct Issue {
    pub number: u64,
    pub summary: String,
    /// ADF on Cloud and a string of wiki markup on Data Center, like a comment's body. Null if it is empty.
    pub description: Value,
    pub reporter: User,
    pub status: Status,
    pub wanted: bool,
    pub created: DateTime<Utc>,
    pub updated: DateTime<Utc>,
    pub comments: Vec<Comment>,
    pub attachments: Vec<Attachment>,
    pub hidden_from_search: bool,
}

impl Issue {
    pub fn id(&self) -> u64 {
        FIRST_ISSUE_ID + self.number
    }
}

pub struct Comment {
    pub id: u64,
    pub author: User,
    pub body: Value,
    pub created: DateTime<Utc>,
    pub properties: Vec<Value>,
    pub visibility: Option<Value>,
}

impl Comment {
    pub fn is_internal(&self) -> bool {
        self.properties.iter().any(|it| it["key"] == "sd.public.comment" && it["value"]["internal"] == true)
    }

    pub fn text(&self) -> String {
        self.body.as_str().map_or_else(|| adf::plain_text(&self.body).trim_end().to_owned(), String::from)
    }
}

pub struct Attachment {
    pub id: u64,
    pub name: String,
    pub bytes: Vec<u8>,
    pub created: DateTime<Utc>,
}

pub struct Jira {
    pub edition: Edition,
    /// With the sub-path, if there is one.
    pub url: String,
    /// Every key that the project has had, the present one last.
    pub keys: Vec<String>,
    pub issues: BTreeMap<u64, Issue>,
    pub is_service_desk: bool,
    pub requires_resolution: bool,
    pub token_expired: bool,
    pub request_count: usize,
    /// The body of every comment that was accepted through the API.
    pub posted: Vec<Value>,
    last_number: u64,
    last_id: u64,
}

impl Jira {
    pub fn new(edition: Edition) -> Self {
        Self {
            edition,
            url: String::new(),
            keys: vec!["SHOP".to_owned()],
            issues: BTreeMap::new(),
            is_service_desk: false,
            requires_resolution: false,
            token_expired: false,
            request_count: 0,
            posted: Vec::new(),
            last_number: 0,
            last_id: 90_000,
        }
    }

    pub fn is_cloud(&self) -> bool {
        self.edition == Edition::Cloud
    }

    pub fn api(&self) -> String {
        format!("{}/rest/api/{}", self.url, if self.is_cloud() { 3 } else { 2 })
    }

    pub fn key(&self) -> &str {
        self.keys.last().expect("a project has a key")
    }

    pub fn is_project(&self, id_or_key: &str) -> bool {
        id_or_key == PROJECT_ID || self.keys.iter().any(|key| key.eq_ignore_ascii_case(id_or_key))
    }

    /// The number of the issue with this id or key, if it exists.
    pub fn find(&self, id_or_key: &str) -> Option<u64> {
        let number = match id_or_key.split_once('-') {
            Some((project, number)) => number.parse().ok().filter(|_| self.is_project(project))?,
            None => id_or_key.parse::<u64>().ok()?.checked_sub(FIRST_ISSUE_ID)?,
        };
        self.issues.contains_key(&number).then_some(number)
    }

    pub fn issue(&mut self, id_or_key: &str) -> &mut Issue {
        let issue = self.find(id_or_key).and_then(|number| self.issues.get_mut(&number));
        issue.unwrap_or_else(|| panic!("no issue {id_or_key}"))
    }

    /// Dates an issue now, and returns it to be changed.
    pub fn touch(&mut self, id_or_key: &str) -> &mut Issue {
        let issue = self.issue(id_or_key);
        issue.updated = Utc::now();
        issue
    }

    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// What the site stores when a person types `text`.
    pub fn typed(&self, text: &str) -> Value {
        match self.edition {
            _ if text.is_empty() => Value::Null,
            Edition::Cloud => adf::from_text(text),
            Edition::DataCenter => json!(text),
        }
    }

    pub fn html(&self, body: &Value) -> String {
        body.as_str().map_or_else(|| adf::html(body), |markup| wiki::html(markup, &self.url))
    }

    pub fn add_issue(&mut self, reporter: User, summary: &str, text: &str, wanted: bool, at: DateTime<Utc>) -> String {
        self.last_number += 1;
        let issue = Issue {
            number: self.last_number,
            summary: summary.to_owned(),
            description: self.typed(text),
            reporter,
            status: TO_DO,
            wanted,
            created: at,
            updated: at,
            comments: Vec::new(),
            attachments: Vec::new(),
            hidden_from_search: false,
        };
        self.issues.insert(issue.number, issue);
        format!("{}-{}", self.key(), self.last_number)
    }

    pub fn add_comment(&mut self, issue: &str, author: User, body: Value) -> &mut Comment {
        let id = self.next_id();
        let issue = self.touch(issue);
        issue.comments.push(Comment { id, author, body, created: issue.updated, properties: vec![], visibility: None });
        issue.comments.last_mut().expect("one was just added")
    }
}
