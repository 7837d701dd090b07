//! What a Sentry site stores: one project's issues, each with its latest event and its notes.

use chrono::{DateTime, Utc};
use std::collections::BTreeMap;

pub const PROJECT_ID: u64 = 4_500_000_000_000_007;
pub const ORGANIZATION_ID: &str = "4500000000000001";
const FIRST_ISSUE_ID: u64 = 5_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Developer,
    Teammate,
    Integration,
}

pub struct Note {
    pub id: u64,
    pub author: Author,
    pub text: String,
    pub created: DateTime<Utc>,
}

pub struct Issue {
    pub id: u64,
    pub title: String,
    /// The value of the latest event's exception, before personal data is added to it.
    pub value: String,
    pub level: &'static str,
    pub status: &'static str,
    pub substatus: Option<&'static str>,
    pub first_seen: DateTime<Utc>,
    pub last_seen: DateTime<Utc>,
    pub count: u64,
    /// How far the code has moved down in its files since the first event.
    pub line_shift: u64,
    pub events_expired: bool,
    pub notes: Vec<Note>,
}

impl Issue {
    /// The project's slug and a counter in base 32.
    pub fn short_id(&self) -> String {
        let (mut rest, mut digits) = (self.id - FIRST_ISSUE_ID, String::new());
        while rest > 0 {
            digits.insert(0, b"0123456789ABCDEFGHJKMNPQRSTVWXYZ"[(rest % 32) as usize].into());
            rest /= 32;
        }
        format!("SHOP-{digits}")
    }

    pub fn count_event(&mut self) {
        self.last_seen = Utc::now();
        self.count += 1;
        self.events_expired = false;
    }

    pub fn set_status(&mut self, status: &'static str) {
        self.status = status;
        self.substatus = match status {
            "unresolved" => Some("ongoing"),
            "ignored" => Some("archived_forever"),
            _ => None,
        };
    }
}

#[derive(Default)]
pub struct Project {
    pub url: String,
    pub issues: BTreeMap<u64, Issue>,
    pub token_expired: bool,
    pub request_count: usize,
    /// The requests that would have changed or deleted many issues at once.
    pub bulk_changes: Vec<String>,
    issue_count: u64,
    note_count: u64,
}

impl Project {
    /// The id of the issue with this id or short id, if it exists.
    pub fn find(&self, id: &str) -> Option<u64> {
        match id.parse() {
            Ok(id) => self.issues.get(&id),
            Err(_) => self.issues.values().find(|issue| issue.short_id().eq_ignore_ascii_case(id)),
        }
        .map(|issue| issue.id)
    }

    pub fn issue(&mut self, id: &str) -> &mut Issue {
        self.find(id).and_then(|id| self.issues.get_mut(&id)).unwrap_or_else(|| panic!("no issue {id}"))
    }

    pub fn add_issue(&mut self, title: &str, value: &str, level: &'static str, at: DateTime<Utc>) -> u64 {
        self.issue_count += 1;
        let id = FIRST_ISSUE_ID + self.issue_count;
        let issue = Issue {
            id,
            title: title.to_owned(),
            value: value.to_owned(),
            level,
            status: "unresolved",
            substatus: Some("new"),
            first_seen: at,
            last_seen: at,
            count: 1,
            line_shift: 0,
            events_expired: false,
            notes: Vec::new(),
        };
        self.issues.insert(id, issue);
        id
    }

    /// A note changes none of the issue's times.
    pub fn add_note(&mut self, issue: &str, author: Author, text: &str) -> &Note {
        self.note_count += 1;
        let note = Note { id: 7_000_000_000 + self.note_count, author, text: text.to_owned(), created: Utc::now() };
        let notes = &mut self.issue(issue).notes;
        notes.push(note);
        &notes[notes.len() - 1]
    }
}
