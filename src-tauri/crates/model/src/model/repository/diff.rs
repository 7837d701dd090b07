//! What differs between two commits.

use crate::model::CommitId;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Diff {
    pub from: CommitId,
    pub to: CommitId,
    pub files: Vec<ChangedFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ChangedFile {
    pub path: String,
    /// Set on a rename only.
    pub old_path: Option<String>,
    pub kind: ChangeKind,
    /// Git's id of its new content.
    pub blob: String,
    pub additions: u32,
    pub deletions: u32,
    pub binary: bool,
    /// Git's octal mode, such as `100755` for a program, `120000` for a link or `160000` for a submodule. None on the
    /// side that has no such file.
    pub old_mode: Option<String>,
    pub new_mode: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct DiffSize {
    pub files: u32,
    pub additions: u32,
    pub deletions: u32,
}

impl DiffSize {
    pub fn of(files: &[ChangedFile]) -> Self {
        Self {
            files: files.len() as u32,
            additions: files.iter().map(|file| file.additions).sum(),
            deletions: files.iter().map(|file| file.deletions).sum(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
    Renamed,
}

/// One changed file on both sides of a diff, decoded for display. A side that has no such file is None, and both are
/// when the file is binary or too large.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct FileVersions {
    pub old: Option<String>,
    pub new: Option<String>,
    pub binary: bool,
    pub too_large: bool,
    /// Each side of a picture, as a `data:` address.
    pub old_image: Option<String>,
    pub new_image: Option<String>,
    /// Each side's, when it is not UTF-8.
    pub old_encoding: Option<String>,
    pub new_encoding: Option<String>,
    /// The lines that differ, in order.
    pub hunks: Vec<Hunk>,
}

/// A run of lines that were replaced, with no context. Lines are counted from 0, and either side may be empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Hunk {
    pub old_start: u32,
    pub old_count: u32,
    pub new_start: u32,
    pub new_count: u32,
}

impl Hunk {
    pub fn old_end(&self) -> u32 {
        self.old_start + self.old_count
    }

    pub fn new_end(&self) -> u32 {
        self.new_start + self.new_count
    }
}
