//! Where a project's repository comes from.

use crate::model::ProjectSettings;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;

/// A request to add a project. It has no `Debug`, because the URL may contain a token.
#[derive(Clone, Default, Deserialize, Type)]
pub struct NewProject {
    /// The project's name. None means the folder's name.
    pub name: Option<String>,
    pub path_or_url: String,
    /// The base branch. None means the remote's default branch, or else a likely local one.
    pub base_branch: Option<String>,
    /// The folder that a clone is made inside. None is `repositories` in the data folder.
    pub clone_into: Option<PathBuf>,
    /// If they have no command, the suggested setup and check are saved. An empty command counts as one.
    pub settings: Option<ProjectSettings>,
    /// The user chose where worktrees go. Otherwise a Jest or Vitest project keeps them outside.
    #[serde(default)]
    pub worktrees_chosen: bool,
}

/// Changes to a project. None leaves a field as it is.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Type)]
pub struct ProjectChanges {
    pub name: Option<String>,
    /// Where the repository has moved to.
    pub path: Option<String>,
    pub base_branch: Option<String>,
    pub settings: Option<ProjectSettings>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct CloneProgress {
    /// Git's name for it, such as "Receiving objects".
    pub phase: String,
    /// Of that phase.
    pub percent: u32,
}
