//! Issues and pull requests on a forge, with only the fields that delivery needs.

use super::{BranchName, CommitId, ForgeFeatures, LineComment, ReviewVerdict, ServiceId, Timestamp, TrackerRef};
use crate::message::Message;
use serde::{Deserialize, Serialize};
use specta::Type;

/// The repository on a forge that a project's remote leads to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ForgeRef {
    pub service: ServiceId,
    pub site_url: String,
    /// Its path on the site, such as `owner/name`.
    pub repository: String,
    pub features: ForgeFeatures,
}

impl ForgeRef {
    /// Whether `tracker` is this repository's own list of issues.
    pub fn hosts(&self, tracker: &TrackerRef) -> bool {
        self.site_url == tracker.site_url
            && tracker.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&self.repository))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Preflight {
    pub default_branch: BranchName,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoteIssue {
    pub number: u32,
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullRef {
    pub number: u32,
    pub url: String,
    pub head_branch: BranchName,
}

/// A pull request, open or merged, that is meant to solve an issue.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IssuePull {
    pub pull: PullRef,
    pub base_branch: BranchName,
    pub author: String,
    /// Its author has write access.
    pub trusted: bool,
    /// Its branch is in another repository, so its name means nothing in this one.
    pub from_fork: bool,
    pub merged: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullState {
    pub state: PullStatus,
    pub head: CommitId,
    pub conflicts: bool,
    pub ci: Ci,
    /// From the issue's author and people with write access, oldest first. Never what this database posted.
    pub feedback: Vec<Feedback>,
    /// People with write access whose latest review is an approval.
    pub approvers: Vec<Approval>,
    /// People with write access whose latest review is a request for changes.
    pub blockers: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PullStatus {
    Open,
    Merged,
    Closed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ci {
    /// Nothing ran, and nothing is expected to.
    None,
    Pending,
    Passed,
    /// A run was cancelled, or waits for approval. No change to the code would help.
    NeedsPerson,
    Failed {
        summary: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Feedback {
    pub id: String,
    pub author: String,
    pub trust: Trust,
    /// None for a plain comment.
    pub verdict: Option<ReviewVerdict>,
    /// Written by the reviewer agent of another copy of Orchai.
    pub from_orchai: bool,
    pub commit: Option<CommitId>,
    pub body: String,
    pub comments: Vec<LineComment>,
    pub at: Timestamp,
}

/// How far the author of feedback is trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// They have write access, so their feedback counts as the user's.
    Writer,
    /// The issue's reporter, whose words an agent gets as a quotation.
    TrustedReporter,
    /// The issue's reporter, whose words wait until the user has read them.
    UntrustedReporter,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Approval {
    pub login: String,
    pub commit: CommitId,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MergeOutcome {
    /// It was merged. `commit` is on the base branch, and contains the pull request's work.
    Merged {
        commit: CommitId,
    },
    /// It was merged at this other commit than the one that was reviewed.
    MergedAnother {
        merged: CommitId,
    },
    HeadMoved,
    Conflict,
    /// A person has to act.
    Blocked {
        reason: Message,
    },
}
