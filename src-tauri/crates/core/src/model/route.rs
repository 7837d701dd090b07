//! Where a ticket's fix goes, and how far it has got. By default it goes to the user, and nothing is pushed.

use super::{ArchitectOptions, BranchChoice, PullRef, ReviewId, TicketId};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Route {
    /// The branch that the fix starts from and is meant for. None is the project's base.
    pub branch: Option<String>,
    pub wants_pull_request: bool,
    /// The siblings that must land first.
    pub depends_on: Vec<TicketId>,
    /// This copy of Orchai may not code it until someone says so.
    pub held: bool,
    /// Its sub-issue has its label.
    pub labelled: bool,
    /// It has its parent's turn to land.
    pub landing: bool,
    pub landed: bool,
    /// What was put on the remote, oldest first. The last may not have got there yet.
    pub heads: Vec<Head>,
    pub pull: Option<Pull>,
}

/// A fix is always one commit on its fork, and a pushed branch only grows. So each fix has a head: another commit with
/// the same files, on top of what was pushed before.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Head {
    pub branch: String,
    pub commit: String,
    pub fix: String,
    pub fork: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Pull {
    pub number: u32,
    pub url: String,
    /// Someone else made it, so Orchai reviews and merges it, and never changes it.
    pub foreign: bool,
    /// The commit that it was at when last seen.
    pub head: String,
    /// None until it has been looked at since its head moved.
    pub standing: Option<PullStanding>,
    /// What has been taken in from it, by the id that GitHub gave.
    pub imported: Vec<String>,
    pub posted: Vec<ReviewId>,
    /// What an untrusted reporter wrote on it. No agent gets these until the user starts the ticket.
    #[serde(default)]
    pub held_comments: Vec<HeldComment>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct HeldComment {
    pub id: String,
    pub author: String,
    pub body: String,
    /// The user has been shown it.
    pub seen: bool,
}

impl Pull {
    pub fn new(pull: PullRef, head: String, foreign: bool) -> Self {
        Self {
            number: pull.number,
            url: pull.url,
            foreign,
            head,
            standing: None,
            imported: Vec::new(),
            posted: Vec::new(),
            held_comments: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct PullStanding {
    pub closed: bool,
    pub conflicts: bool,
    pub ci: CiStanding,
    /// Each person whose last word is an approval, and the head that they approved.
    pub approvals: Vec<(String, String)>,
    /// People whose last word is a request for changes.
    pub blockers: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum CiStanding {
    Pending,
    Passed,
    Failed,
    NoneRan,
    NeedsPerson,
}

impl Route {
    /// The fix that has the same files as this commit on the remote.
    pub fn fix_of(&self, head: &str) -> Option<&str> {
        self.heads.iter().rfind(|known| known.commit == head).map(|known| known.fix.as_str())
    }

    /// Whether someone else has pushed to the pull request, so that its files are not yet the fix.
    pub fn has_news(&self) -> bool {
        self.pull.as_ref().is_some_and(|pull| {
            let latest = self.heads.last().is_some_and(|head| head.commit == pull.head);
            !latest && (pull.foreign || self.fix_of(&pull.head).is_none())
        })
    }

    /// Has the pull request looked at again before anything is decided on it.
    pub fn forget_standing(&mut self) {
        self.pull.iter_mut().for_each(|pull| pull.standing = None);
    }

    pub fn held_comments(&self) -> &[HeldComment] {
        self.pull.as_ref().map_or(&[], |pull| &pull.held_comments)
    }

    pub fn head_of(&self, fix: &str) -> Option<&Head> {
        self.heads.iter().rfind(|head| head.fix == fix)
    }
}

/// What an open ticket waits for. It holds no slot meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    #[strum(to_string = "its subtasks")]
    Subtasks,
    #[strum(to_string = "the subtasks that it depends on")]
    Dependencies,
    #[strum(to_string = "its turn to land")]
    Turn,
    #[strum(to_string = "a pull request from another Orchai, `orchai solve` or a person")]
    Worker,
    #[strum(to_string = "changes from its pull request's author")]
    Author,
    #[strum(to_string = "approvals")]
    Approvals,
    #[strum(to_string = "CI")]
    Ci,
    #[strum(to_string = "someone to approve its CI, or to run it again")]
    CiRestart,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TicketRequest {
    Typed { title: String, body: String },
    Url { url: String },
}

/// How a ticket that the user asks for is to be handled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Handling {
    Fix { branch: BranchChoice, pull_request: bool },
    Architect { options: ArchitectOptions },
}

impl Default for Handling {
    fn default() -> Self {
        Self::Fix { branch: BranchChoice::Default, pull_request: false }
    }
}
