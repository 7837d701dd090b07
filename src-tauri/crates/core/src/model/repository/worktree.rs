//! The checkout that holds one attempt's work.

use crate::model::{ProjectId, TicketId, Timestamp, WorktreeId};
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
    pub branch_name: String,
    pub status: WorktreeStatus,
    pub fork_commit: String,
    /// One commit on top of the fork. None while nothing differs from it.
    pub fix_commit: Option<String>,
    /// Where unsaved work went when the folder was removed.
    pub kept_ref: Option<String>,
    pub created_at: Timestamp,
    pub merged_at: Option<Timestamp>,
    pub merged_into: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
pub enum WorktreeStatus {
    Active,
    Merged,
    Deleted,
}
