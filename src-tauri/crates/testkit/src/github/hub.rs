//! The state of the fake GitHub.

use super::faults::{Call, Fault};
use crate::bare::Bare;
use chrono::{DateTime, SubsecRound, Utc};
use std::collections::HashMap;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Account {
    pub login: &'static str,
    pub id: u64,
    pub token: &'static str,
    /// It has write access to the repository.
    pub writes: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub private: bool,
    pub archived: bool,
    pub squash_only: bool,
    /// As on Enterprise Server.
    pub no_sub_issues: bool,
    /// As with a fine-grained token.
    pub checks_unreadable: bool,
    pub actions_unreadable: bool,
    /// Every token is refused.
    pub revoked: bool,
    /// The most items on a page.
    pub page_size: usize,
    /// A new issue, comment or review is missing from this many readings of its list.
    pub list_lag: u32,
    /// So many more readings of a pull request have no `mergeable`.
    pub mergeable_unknown: u32,
    /// The CI of every commit that has none set.
    pub ci: Option<Ci>,
    /// Links to further pages lead to this origin.
    pub links_to: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ci {
    Running,
    Passes,
    /// A check run, with its summary.
    Fails(String),
    /// A commit status in this state, and no check run.
    Status(&'static str),
    /// Finished runs of jobs that are all named `tests`, oldest first: each one's workflow and conclusion.
    Runs(Vec<(u32, &'static str)>),
}

/// An issue or a pull request.
#[derive(Debug, Clone)]
pub struct Issue {
    pub number: u32,
    pub author: Account,
    pub title: String,
    pub body: String,
    /// `completed` or `not_planned`.
    pub closed: Option<String>,
    pub deleted: bool,
    pub labels: Vec<String>,
    pub assignees: Vec<Account>,
    pub milestone: Option<String>,
    pub kind: Option<String>,
    pub parent: Option<u32>,
    pub blocked_by: Vec<u32>,
    pub comments: Vec<Comment>,
    pub pull: Option<Pull>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Debug, Clone)]
pub struct Comment {
    pub id: u64,
    pub author: Account,
    pub body: String,
    pub at: DateTime<Utc>,
}

#[derive(Debug, Clone, Default)]
pub struct Pull {
    pub head: String,
    pub base: String,
    pub head_commit: String,
    pub base_commit: String,
    pub conflicts: bool,
    pub from_fork: bool,
    /// The commit that merged it.
    pub merged: Option<String>,
    pub reviewers: Vec<String>,
    pub reviews: Vec<Review>,
}

#[derive(Debug, Clone)]
pub struct Review {
    pub id: u64,
    pub author: Account,
    pub state: String,
    pub body: String,
    pub commit: String,
    /// A path, a line and a text each.
    pub comments: Vec<(String, u32, String)>,
    pub at: DateTime<Utc>,
}

type Chooser = Box<dyn FnMut(&Call) -> bool + Send>;

pub struct Hub {
    pub site: String,
    /// The present one last.
    pub names: Vec<String>,
    pub settings: Settings,
    pub bare: Bare,
    pub issues: Vec<Issue>,
    pub labels: Vec<String>,
    pub ci: HashMap<String, Ci>,
    /// The branches into which no request to the API may merge.
    pub protected: Vec<String>,
    /// By path on the site.
    pub uploads: HashMap<String, Vec<u8>>,
    /// By object id.
    pub lfs: HashMap<String, Vec<u8>>,
    pub ahead: Duration,
    pub pushes: u64,
    /// For how many more readings each id is missing from its list.
    pub lagging: HashMap<u64, u32>,
    pub limit: Option<(Fault, DateTime<Utc>)>,
    pub faults: Vec<(Chooser, Fault)>,
    pub calls: Vec<Call>,
    pub taken: usize,
    last_id: u64,
}

pub type Shared = crate::server::Shared<Hub>;

impl Issue {
    pub fn id(&self) -> u64 {
        7_000_000_000 + u64::from(self.number) * 13
    }
}

impl Hub {
    pub fn new(bare: Bare) -> Self {
        Self {
            site: String::new(),
            names: vec!["acme/shop".to_owned()],
            settings: Settings { page_size: 5, ..Settings::default() },
            bare,
            issues: Vec::new(),
            labels: ["bug", "enhancement", "help wanted"].map(String::from).into(),
            ci: HashMap::new(),
            protected: Vec::new(),
            uploads: HashMap::new(),
            lfs: HashMap::new(),
            ahead: Duration::ZERO,
            pushes: 0,
            lagging: HashMap::new(),
            limit: None,
            faults: Vec::new(),
            calls: Vec::new(),
            taken: 0,
            last_id: 8_000_000_000,
        }
    }

    pub fn now(&self) -> DateTime<Utc> {
        (Utc::now() + self.ahead).trunc_subsecs(0)
    }

    pub fn name(&self) -> &str {
        &self.names[self.names.len() - 1]
    }

    pub fn api(&self) -> String {
        format!("{}/api/v3", self.site)
    }

    pub fn page(&self) -> String {
        format!("{}/{}", self.site, self.name())
    }

    pub fn find(&self, number: &str) -> Option<&Issue> {
        self.issues.get(number.parse::<usize>().ok()?.checked_sub(1)?)
    }

    pub fn touch(&mut self, number: u32) -> &mut Issue {
        let now = self.now();
        let issue = &mut self.issues[number as usize - 1];
        issue.updated_at = now;
        issue
    }

    pub fn touch_pull(&mut self, number: u32) -> &mut Pull {
        self.touch(number).pull.as_mut().expect("it is a pull request")
    }

    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.lagging.insert(self.last_id, self.settings.list_lag);
        self.last_id
    }

    pub fn add_issue(&mut self, author: Account, title: &str, body: &str) -> &mut Issue {
        let issue = Issue {
            number: self.issues.len() as u32 + 1,
            author,
            title: title.to_owned(),
            body: body.to_owned(),
            closed: None,
            deleted: false,
            labels: Vec::new(),
            assignees: Vec::new(),
            milestone: None,
            kind: None,
            parent: None,
            blocked_by: Vec::new(),
            comments: Vec::new(),
            pull: None,
            updated_at: self.now(),
        };
        self.lagging.insert(issue.id(), self.settings.list_lag);
        self.issues.push(issue);
        self.touch(self.issues.len() as u32)
    }

    pub fn add_comment(&mut self, number: u32, author: Account, body: &str) -> Comment {
        let comment = Comment { id: self.new_id(), author, body: body.to_owned(), at: self.now() };
        self.touch(number).comments.push(comment.clone());
        comment
    }
}
