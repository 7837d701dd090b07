//! An application: the record of applying a fix to one of the user's branches.

use crate::error::Error;
use crate::message::{Message, WarningKeys};
use crate::model::{ApplicationId, BatchId, BranchName, CommandRun, CommitId, Ticket, Timestamp, WorktreeId, fold};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;
use strum::{Display, EnumString};

/// One of the user's local branches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Branch {
    pub name: String,
    /// Checked out in the project's own folder.
    pub current: bool,
    pub checked_out_at: Option<PathBuf>,
}

/// A branch's name as it was typed or pasted, without spaces, `refs/heads/` or a final slash.
pub fn tidy_branch_name(typed: &str) -> &str {
    let typed = typed.trim().trim_end_matches('/');
    typed.strip_prefix("refs/heads/").unwrap_or(typed)
}

/// Whether `typed` names `branch`, whatever its case and accents.
pub fn means_branch(typed: &str, branch: &str) -> bool {
    fold(tidy_branch_name(typed)) == fold(branch)
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ApplyRequest {
    /// As it was typed.
    pub branch: String,
    /// Makes the branch, at the commit that the fix started from.
    pub create: bool,
    /// The commit message. None means the project's template.
    pub message: Option<String>,
    /// The commit that the user reviewed. The request is refused if the fix is now another.
    pub commit: Option<String>,
    /// Goes ahead although the worktree has edits that are not part of the fix.
    pub without_edits: bool,
}

/// The predicted result of applying a fix to a branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum ApplyPreview {
    Clean,
    Conflict { files: Vec<String> },
    AlreadyApplied,
    Blocked { error: Error },
}

/// A conflict that applying a fix to a branch would cause.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FoundConflict {
    pub branch: BranchName,
    /// The commit that the branch is at.
    pub tip: CommitId,
    pub files: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Application {
    pub id: ApplicationId,
    pub worktree_id: WorktreeId,
    pub branch: BranchName,
    pub created_branch: bool,
    pub fix_commit: CommitId,
    /// Where the branch was before, and the commit that was put on it.
    pub old_commit: CommitId,
    pub new_commit: CommitId,
    pub state: ApplicationState,
    /// The project's commands, if they were run on the branch first.
    pub checks: Vec<CommandRun>,
    /// Something for the user to look at, noticed while the branch moved. It is given once, and not stored.
    #[serde(flatten, with = "WarningKeys")]
    #[specta(type = WarningKeys)]
    pub warning: Option<Message>,
    pub applied_at: Timestamp,
    pub undone_at: Option<Timestamp>,
    /// Set if several fixes were applied together.
    pub batch_id: Option<BatchId>,
}

/// Several fixes to apply to one branch, in order. Each becomes a commit of its own.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
pub struct BatchRequest {
    /// As it was typed.
    pub branch: String,
    pub fixes: Vec<BatchFix>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
pub struct BatchFix {
    pub worktree_id: WorktreeId,
    /// The commit that the user reviewed. The batch is refused if the fix is now another.
    pub commit: Option<String>,
}

/// Either every fix of a batch is applied, or none is and `error` says why.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BatchResult {
    pub applications: Vec<Application>,
    /// The project's commands on the branch with all the fixes.
    pub checks: Vec<CommandRun>,
    pub error: Option<Error>,
}

/// What an undo does to the branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum UndoMethod {
    /// The branch goes back to where it was.
    Remove,
    /// A new commit reverts the fix, because the branch has later commits.
    RevertAfterCommits,
    /// A new commit reverts the fix, because it has been pushed.
    RevertAfterPush,
}

/// A fix that is on a local branch and on no remote one.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct UnpushedFix {
    pub ticket: Ticket,
    pub application: Application,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ApplicationState {
    Applying,
    Applied,
    Undoing,
    Undone,
}
