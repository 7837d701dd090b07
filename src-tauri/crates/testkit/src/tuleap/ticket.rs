//! A ticket of the sample tracker, in a test's words. Lists are named by label, and users by login.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ticket {
    /// None takes the next number.
    pub id: Option<u32>,
    pub title: Option<String>,
    pub description: String,
    /// `text`, `html` or `commonmark`.
    pub format: String,
    /// Open: `Nouveau`, `A traiter`, `En cours`. Closed: `Résolu`, `Rejeté`.
    pub status: Option<String>,
    /// Groups: `Team Maintenance`, `Team Produit`, `Project members`.
    pub assigned_to: Vec<String>,
    /// Users: `developer`, `reporter`, `visitor`, `impostor`.
    pub owner: Option<String>,
    pub reporter: String,
    /// `Mineure`, `Majeure` or `Critique`.
    pub severity: Option<String>,
    /// An open list, with `facturation` set up and `urgent` typed in by a user.
    pub tags: Vec<String>,
    pub version: Option<String>,
    pub effort: Option<f64>,
    /// Tuleap works them out at each reading, as in `git #billing/1a2b`.
    pub references: Vec<String>,
    pub comments: Vec<Comment>,
    pub files: Vec<File>,
    /// The account may not see it, but totals still count it.
    pub hidden: bool,
    /// None dates it now.
    pub modified: Option<DateTime<Utc>>,
}

/// Open, and assigned to Team Maintenance.
impl Default for Ticket {
    fn default() -> Self {
        Self {
            id: None,
            title: None,
            description: String::new(),
            format: "commonmark".to_owned(),
            status: Some("Nouveau".to_owned()),
            assigned_to: vec!["Team Maintenance".to_owned()],
            owner: None,
            reporter: "reporter".to_owned(),
            severity: None,
            tags: Vec::new(),
            version: None,
            effort: None,
            references: Vec::new(),
            comments: Vec::new(),
            files: Vec::new(),
            hidden: false,
            modified: None,
        }
    }
}

impl Ticket {
    pub fn new(title: &str) -> Self {
        Self { title: Some(title.to_owned()), ..Self::default() }
    }

    pub fn described(self, description: &str) -> Self {
        Self { description: description.to_owned(), ..self }
    }

    pub fn with_status(self, status: &str) -> Self {
        Self { status: Some(status.to_owned()), ..self }
    }

    pub fn assigned_to(self, group: &str) -> Self {
        Self { assigned_to: vec![group.to_owned()], ..self }
    }

    /// Dates what has no date yet.
    pub(super) fn date(&mut self, now: DateTime<Utc>) {
        let modified = *self.modified.get_or_insert(now);
        for comment in &mut self.comments {
            comment.at.get_or_insert(modified);
        }
    }

    pub fn hours_old(self, hours: i64) -> Self {
        Self { modified: Some(Utc::now() - TimeDelta::hours(hours)), ..self }
    }
}

/// With an empty body it stands for a change of fields, which takes a place in the history and shows nothing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Comment {
    pub body: String,
    pub private: bool,
    /// A private comment whose groups are gone. Only an administrator sees it, and it then looks public.
    pub has_no_group: bool,
    /// None stands for the reporter.
    pub author: Option<String>,
    pub at: Option<DateTime<Utc>>,
}

impl Comment {
    pub fn new(body: &str) -> Self {
        Self { body: body.to_owned(), ..Self::default() }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct File {
    pub name: String,
    /// None if the server has lost it.
    pub bytes: Option<Vec<u8>>,
    /// The size that the ticket announces, if not the true one.
    pub claimed_size: Option<usize>,
}

impl File {
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: Some(bytes.into()), claimed_size: None }
    }
}
