//! The checkout that contains one attempt's work.

use crate::error::{Error, Result};
use crate::message::Message;
use crate::message::msg;
use crate::model::{BranchName, CommitId, ProjectId, TicketId, Timestamp, WorktreeId};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;
use strum::{Display, EnumString};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Worktree {
    pub id: WorktreeId,
    pub project_id: Option<ProjectId>,
    pub ticket_id: Option<TicketId>,
    pub path: PathBuf,
    /// None until the folder has been checked out.
    pub git_dir: Option<PathBuf>,
    pub branch_name: BranchName,
    pub status: WorktreeStatus,
    pub fork_commit: CommitId,
    /// One commit on top of the fork. None while nothing differs from it.
    pub fix_commit: Option<CommitId>,
    /// Where unsaved work went when the folder was removed.
    pub kept_ref: Option<String>,
    pub created_at: Timestamp,
    pub merged_at: Option<Timestamp>,
    pub merged_into: Option<BranchName>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
pub enum WorktreeStatus {
    Active,
    Merged,
    Deleted,
}

/// A worktree that has not been removed, as the dashboard lists it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct KeptWorktree {
    pub id: WorktreeId,
    pub ticket_id: Option<TicketId>,
    pub title: Option<String>,
    pub branch_name: BranchName,
    /// Every branch that has its fix.
    pub applied_to: Vec<String>,
    pub created_at: Timestamp,
}

/// What is on the disk now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct WorktreeState {
    pub missing: bool,
    /// The folder differs from the fix that is up for review.
    pub has_edits: bool,
    pub disk_bytes: f64,
}

/// The commit that new work starts from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Base {
    pub commit: CommitId,
    /// What the user should know about it, such as that the remote could not be reached.
    pub note: Option<Message>,
}

/// Something in a worktree that is not part of the fix.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Generated {
    /// A new file or folder. It stays out of the fix, whatever its content is later.
    New { path: String },
    /// A tracked file that a command changed. While its content is `blob`, the fix gets `original` instead. Each is a
    /// mode and an object id, and None means a deleted file.
    Changed { path: String, blob: Option<String>, original: String },
}

impl Generated {
    pub fn path(&self) -> &str {
        match self {
            Self::New { path } | Self::Changed { path, .. } => path,
        }
    }
}

impl Worktree {
    /// The commit that the folder should be at.
    pub fn tip(&self) -> &CommitId {
        self.fix_commit.as_ref().unwrap_or(&self.fork_commit)
    }

    /// Sets the fork and fix commits. If the fix changes, the worktree no longer counts as applied.
    pub fn set_commits(&mut self, fork: &CommitId, fix: Option<&CommitId>) {
        if self.fix_commit.as_ref() != fix {
            (self.status, self.merged_at, self.merged_into) = (WorktreeStatus::Active, None, None);
        }
        (self.fork_commit, self.fix_commit) = (fork.to_owned(), fix.cloned());
    }

    pub fn fix(&self) -> Result<&CommitId> {
        self.fix_commit
            .as_ref()
            .ok_or_else(|| Error::wrong_state(msg!("no-fix", branch = self.branch_name), msg!("no-fix-hint")))
    }
}
