//! The state of the fake GitLab, and the changes that both people and the API make to it.

use super::text::{self, QuickAction};
use crate::bare::Bare;
use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

pub const PROJECT: &str = "group/sub/shop";
pub const PROJECT_ID: u64 = 4_207;
pub const DEFAULT_BRANCH: &str = "main";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Account {
    pub id: u64,
    pub username: &'static str,
    /// 30 for a Developer and 40 for a Maintainer. None outside the project.
    pub access_level: Option<u8>,
}

/// The account that tests log Orchai in with.
pub const DEVELOPER: Account = Account { id: 811, username: "developer", access_level: Some(30) };
/// A member through the parent group, so only `members/all` lists it.
pub const TEAMMATE: Account = Account { id: 812, username: "teammate", access_level: Some(40) };
pub const STRANGER: Account = Account { id: 813, username: "stranger", access_level: None };
/// A search for the teammate finds this one first.
const NAMESAKE: Account = Account { id: 814, username: "teammate-2", access_level: None };
pub const ACCOUNTS: [Account; 4] = [NAMESAKE, STRANGER, TEAMMATE, DEVELOPER];

/// Names an issue or a merge request by its `iid`. Each kind counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Issue(u32),
    MergeRequest(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Opened,
    Closed,
    Merged,
}

/// An issue or a merge request.
#[derive(Debug, Clone)]
pub struct Item {
    pub id: u64,
    pub key: Key,
    pub author: Account,
    pub title: String,
    pub description: String,
    pub state: State,
    pub labels: BTreeSet<String>,
    pub assignees: Vec<Account>,
    pub confidential: bool,
    pub deleted: bool,
    pub notes: Vec<Note>,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
    /// Empty for an issue.
    pub change: Change,
}

/// What only a merge request has.
#[derive(Debug, Clone, Default)]
pub struct Change {
    pub source: String,
    pub target: String,
    pub head: String,
    pub target_commit: String,
    pub former_heads: Vec<String>,
    /// Whether it has been checked for conflicts since a branch last moved.
    pub is_checked: bool,
    pub conflicts: bool,
    pub is_empty: bool,
    pub reviewers: Vec<Account>,
    pub approved_by: Vec<Account>,
    pub merged: Option<Merge>,
}

#[derive(Debug, Clone)]
pub struct Merge {
    pub by: Account,
    pub commit: String,
    pub squash_commit: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Note {
    pub id: u64,
    pub author: Account,
    pub body: String,
    pub kind: NoteKind,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NoteKind {
    Comment,
    Internal,
    Diff {
        path: String,
        line: u32,
        head: String,
    },
    System,
    /// A system note about something that Orchai's account may not see. It takes a place in its page.
    Hidden,
}

#[derive(Debug, Clone)]
pub struct Pipeline {
    pub id: u64,
    pub commit: String,
    pub branch: String,
    pub passes: bool,
    pub at: DateTime<Utc>,
}

pub struct Project {
    /// The site's address, with its sub-path.
    pub base: String,
    pub bare: Bare,
    pub issues: Vec<Item>,
    pub merge_requests: Vec<Item>,
    pub labels: BTreeSet<String>,
    pub pipelines: Vec<Pipeline>,
    /// By secret and file name.
    pub uploads: HashMap<(String, String), Vec<u8>>,
    /// The branches into which a Developer may not merge.
    pub protected: Vec<String>,
    pub quick_actions_run: Vec<String>,
    pub token_expired: bool,
    pub requests: usize,
    /// How far its clock is ahead of this machine's.
    pub ahead: Duration,
    last_id: u64,
}

pub type Shared = crate::server::Shared<Project>;

impl Key {
    pub fn iid(self) -> u32 {
        match self {
            Self::Issue(iid) | Self::MergeRequest(iid) => iid,
        }
    }
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Opened => "opened",
            Self::Closed => "closed",
            Self::Merged => "merged",
        }
    }
}

impl Item {
    pub fn is_draft(&self) -> bool {
        ["draft:", "[draft]", "(draft)"].iter().any(|mark| self.title.to_lowercase().starts_with(mark))
    }

    /// A merged request stays merged.
    pub fn set_open(&mut self, open: bool) {
        if self.state != State::Merged {
            self.state = if open { State::Opened } else { State::Closed };
        }
    }

    /// The texts that people wrote, oldest first.
    pub fn comments(&self) -> Vec<String> {
        self.notes.iter().filter(|note| !note.is_system()).map(|note| note.body.clone()).collect()
    }
}

impl Note {
    pub fn is_system(&self) -> bool {
        matches!(self.kind, NoteKind::System | NoteKind::Hidden)
    }
}

impl Project {
    pub fn new(bare: Bare) -> Self {
        Self {
            base: String::new(),
            bare,
            issues: Vec::new(),
            merge_requests: Vec::new(),
            labels: ["bug", "enhancement", "help wanted"].map(String::from).into(),
            pipelines: Vec::new(),
            uploads: HashMap::new(),
            protected: Vec::new(),
            quick_actions_run: Vec::new(),
            token_expired: false,
            requests: 0,
            ahead: Duration::ZERO,
            last_id: 5_000_000_000,
        }
    }

    pub fn now(&self) -> DateTime<Utc> {
        (Utc::now() + self.ahead).trunc_subsecs(3)
    }

    pub fn web_url(&self) -> String {
        format!("{}/{PROJECT}", self.base)
    }

    pub fn item_url(&self, key: Key) -> String {
        match key {
            Key::Issue(iid) => format!("{}/-/work_items/{iid}", self.web_url()),
            Key::MergeRequest(iid) => format!("{}/-/merge_requests/{iid}", self.web_url()),
        }
    }

    pub fn new_id(&mut self) -> u64 {
        self.last_id += 7;
        self.last_id
    }

    pub fn find(&self, key: Key) -> Option<&Item> {
        let all = if let Key::Issue(_) = key { &self.issues } else { &self.merge_requests };
        all.get((key.iid() as usize).checked_sub(1)?).filter(|item| !item.deleted)
    }

    pub fn item(&self, key: Key) -> &Item {
        self.find(key).expect("the issue or merge request exists")
    }

    pub fn item_mut(&mut self, key: Key) -> &mut Item {
        let all = if let Key::Issue(_) = key { &mut self.issues } else { &mut self.merge_requests };
        &mut all[key.iid() as usize - 1]
    }

    /// Dates an item now, for the caller to change it.
    pub fn touch(&mut self, key: Key) -> &mut Item {
        let now = self.now();
        let item = self.item_mut(key);
        item.updated_at = now;
        item
    }

    /// Adds a merge request if there is a `change`, and an issue if not. The description is still empty.
    pub fn add_item(&mut self, author: Account, title: &str, change: Option<Change>) -> Key {
        let (id, now) = (self.new_id(), self.now());
        let (key, all) = match change {
            None => (Key::Issue(self.issues.len() as u32 + 1), &mut self.issues),
            Some(_) => (Key::MergeRequest(self.merge_requests.len() as u32 + 1), &mut self.merge_requests),
        };
        all.push(Item {
            id,
            key,
            author,
            title: title.trim().to_owned(),
            description: String::new(),
            state: State::Opened,
            labels: BTreeSet::new(),
            assignees: Vec::new(),
            confidential: false,
            deleted: false,
            notes: Vec::new(),
            created_at: now,
            updated_at: now,
            change: change.unwrap_or_default(),
        });
        key
    }

    pub fn describe(&mut self, key: Key, author: Account, description: &str) {
        let description = self.run_quick_actions(key, author, description);
        self.touch(key).description = description;
    }

    /// Adds a person's note. None if it holds nothing but quick actions.
    pub fn write_note(&mut self, key: Key, author: Account, kind: NoteKind, body: &str) -> Option<Note> {
        let body = self.run_quick_actions(key, author, body);
        (!body.is_empty()).then(|| self.add_note(key, author, kind, &body))
    }

    pub fn add_note(&mut self, key: Key, author: Account, kind: NoteKind, body: &str) -> Note {
        let (id, now) = (self.new_id(), self.now());
        let note = Note { id, author, body: body.to_owned(), kind, created_at: now, updated_at: now };
        self.item_mut(key).notes.push(note.clone());
        self.touch_for_note(key);
        note
    }

    /// A note does not move `updated_at` within a minute of its last move.
    pub fn touch_for_note(&mut self, key: Key) {
        if self.now() - self.item(key).updated_at > TimeDelta::minutes(1) {
            self.touch(key);
        }
    }

    /// Returns the text without its quick actions. Those of a person outside the project are removed and not run.
    pub fn run_quick_actions(&mut self, key: Key, author: Account, text: &str) -> String {
        let (rest, actions) = text::extract_quick_actions(text);
        for action in actions.iter().filter(|_| author.access_level.is_some()) {
            self.run_quick_action(key, author, action);
            self.quick_actions_run.push(format!("/{} {}", action.name, action.argument).trim_end().to_owned());
        }
        rest
    }

    fn run_quick_action(&mut self, key: Key, author: Account, QuickAction { name, argument }: &QuickAction) {
        let words: Vec<_> = argument.split_whitespace().map(|word| word.trim_matches(['~', '@', '"'])).collect();
        let labels: Vec<_> = self.labels.iter().filter(|label| words.contains(&label.as_str())).cloned().collect();
        let is_named =
            |account: &Account| words.contains(&account.username) || (argument == "me" && *account == author);
        let is_merge_request = matches!(key, Key::MergeRequest(_));
        let item = self.touch(key);
        match name.as_str() {
            "close" | "reopen" => item.set_open(name == "reopen"),
            "label" | "labels" => item.labels.extend(labels),
            "unlabel" | "remove_label" => item.labels.retain(|label| !argument.is_empty() && !labels.contains(label)),
            "assign" => item.assignees = ACCOUNTS.into_iter().filter(is_named).collect(),
            "unassign" => item.assignees.clear(),
            "confidential" => item.confidential = true,
            "title" => item.title.clone_from(argument),
            "draft" if is_merge_request => item.title.insert_str(0, "Draft: "),
            "approve" if is_merge_request => self.approve(key, author),
            "merge" if is_merge_request && self.may_merge(key, author) && self.check(key) == "mergeable" => {
                self.merge(key, author, false);
            }
            // The fake keeps nothing that the other commands change.
            _ => {}
        }
    }
}
