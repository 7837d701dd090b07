//! A checkout that an agent or a project command runs in.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspace {
    pub path: PathBuf,
    /// This worktree's own git directory, as recorded. Its `.git` file may say something else.
    pub git_dir: PathBuf,
    /// The git directory that it shares with the user's checkout.
    pub common_dir: PathBuf,
    /// The user's checkout.
    pub repository: PathBuf,
}
