//! Where an attempt's fix goes, and how far it has got. By default it goes to the user, and nothing is pushed.
//!
//! A ticket has at most one pull request, so only its chosen attempt delivers. Its delivery passes to the attempt that
//! is chosen next.

use super::{BranchName, CommitId, PullRef, ReviewId, TicketId};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// The branch that the fix starts from and is meant for. None is the project's base.
    pub branch: Option<BranchName>,
    pub wants_pull_request: bool,
    /// Set on an Architect's attempt and on all its subtasks.
    pub subtask_mode: SubtaskMode,
    /// The sibling subtasks that must land first.
    pub depends_on: Vec<TicketId>,
    /// This copy of Orchai may not work on the subtask until someone starts it.
    pub awaits_start: bool,
    /// The subtask's issue has its label.
    pub has_label: bool,
    pub landing: Landing,
    /// What was pushed, oldest first. The last may not have reached the remote yet.
    pub heads: Vec<Head>,
    pub pull_request: Option<PullRequest>,
}

/// Where an Architect's subtasks are kept, and how they reach the feature branch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SubtaskMode {
    /// The feature branch is local, and nothing is pushed.
    #[default]
    Local,
    /// The feature branch is on the forge, and each subtask is a pull request into it.
    PullRequests,
    /// Each subtask also has an issue, so that others can work on it.
    SubIssues,
}

/// How far a fix has got with being merged: a subtask's into its feature branch, or a pull request's into its base.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Landing {
    #[default]
    NotYet,
    /// Subtasks land one at a time, and it is this one's turn.
    HasTurn,
    /// The fix is merged. A subtask keeps the turn until its issue is closed.
    Merged,
    /// The subtask is merged, and its issue is closed.
    Complete,
}

/// A commit that was pushed for a fix.
///
/// A fix is always one commit on its fork, and a pushed branch only grows. So each fix is pushed as another commit,
/// with the same files, on top of what was pushed before.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Head {
    pub branch: BranchName,
    pub commit: CommitId,
    pub fix: CommitId,
    pub fork: CommitId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PullRequest {
    pub number: u32,
    pub url: String,
    /// Someone else opened it, so Orchai reviews and merges it, and never changes it.
    pub foreign: bool,
    /// The commit that it was at when last seen.
    pub head: CommitId,
    /// None until it has been polled since its head moved.
    pub last_poll: Option<PullSummary>,
    /// The ids of its comments, reviews and CI failures that have been recorded.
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

/// What one poll of a pull request showed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct PullSummary {
    pub closed: bool,
    pub conflicts: bool,
    pub ci: CiStatus,
    /// Each person whose last review is an approval, and the head that they approved.
    pub approvals: Vec<(String, CommitId)>,
    /// People whose last review is a request for changes.
    pub blockers: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum CiStatus {
    Pending,
    Passed,
    Failed,
    NoneRan,
    NeedsPerson,
}

impl Landing {
    pub fn has_turn(self) -> bool {
        matches!(self, Self::HasTurn | Self::Merged)
    }

    pub fn is_merged(self) -> bool {
        matches!(self, Self::Merged | Self::Complete)
    }
}

impl PullRequest {
    /// A pull request that Orchai has just opened.
    pub fn ours(pull: PullRef, head: CommitId) -> Self {
        Self {
            number: pull.number,
            url: pull.url,
            foreign: false,
            head,
            last_poll: None,
            imported: Vec::new(),
            posted: Vec::new(),
            held_comments: Vec::new(),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.last_poll.as_ref().is_some_and(|poll| poll.closed)
    }

    pub fn has_conflicts(&self) -> bool {
        self.last_poll.as_ref().is_some_and(|poll| poll.conflicts)
    }
}

impl Delivery {
    /// Whether the feature branch of an Architect's tree is on the forge.
    pub fn pushes_subtasks(&self) -> bool {
        self.subtask_mode != SubtaskMode::Local
    }

    pub fn has_sub_issues(&self) -> bool {
        self.subtask_mode == SubtaskMode::SubIssues
    }

    pub fn uses_forge(&self) -> bool {
        self.wants_pull_request || self.pushes_subtasks()
    }

    /// A delivery to the user, of a fix for the same branch as this one's.
    pub fn to_user(&self) -> Self {
        Self { branch: self.branch.clone(), ..Self::default() }
    }

    /// The fix that has the same files as this commit on the remote.
    pub fn fix_of(&self, head: &CommitId) -> Option<&CommitId> {
        self.heads.iter().rfind(|known| known.commit == head).map(|known| &known.fix)
    }

    pub fn head_of(&self, fix: &CommitId) -> Option<&Head> {
        self.heads.iter().rfind(|head| head.fix == fix)
    }

    /// Whether someone else has pushed to the pull request, so that its files are not yet the fix.
    pub fn has_commits_to_import(&self) -> bool {
        self.pull_request.as_ref().is_some_and(|pull| {
            let is_last_head = self.heads.last().is_some_and(|head| head.commit == pull.head);
            !is_last_head && (pull.foreign || self.fix_of(&pull.head).is_none())
        })
    }

    pub fn held_comments(&self) -> &[HeldComment] {
        self.pull_request.as_ref().map_or(&[], |pull| &pull.held_comments)
    }
}
