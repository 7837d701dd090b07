//! What a run of untrusted code may read and change.

use super::platform;
use crate::host::Host;
use crate::model::{NetworkSettings, Project, Workspace};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SandboxPolicy {
    pub workspace: Workspace,
    /// Use the sandbox, if this machine has one.
    pub sandbox: bool,
    /// Whether the run may change the workspace.
    pub writable: bool,
    /// More paths that the run may change. Each is absolute, starts with `~`, or is relative to the user's checkout.
    pub extra_writable: Vec<String>,
    /// Paths inside the hidden data folder that the run may read.
    pub readable: Vec<PathBuf>,
    /// Folders inside the hidden data folder that the run may change.
    pub opened: Vec<PathBuf>,
    /// The overlays to mount. Set these only if [`super::overlays_work`].
    pub overlays: Vec<Overlay>,
    pub caches: Caches,
    /// Set in a trial, where the run must not see the user's history: the folders outside their checkout that contain it.
    pub hidden_history: Option<Vec<PathBuf>>,
    /// Paths and variable names that contain a credential, but that the run may still read.
    pub exposed: Vec<String>,
    pub network: NetworkSettings,
    /// A setup command gets the tokens of package registries, and a git directory of its own. It doesn't see an
    /// environment that the user installed in their own checkout, since it is there to make one.
    pub is_setup: bool,
}

/// Read-only folders shown as one writable folder of the workspace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overlay {
    /// Where to mount it, relative to the workspace. Empty means the whole workspace.
    pub at: PathBuf,
    /// A later one covers an earlier one.
    pub layers: Vec<PathBuf>,
    /// Where the run's writes go. It is inside the data folder.
    pub changes: PathBuf,
}

/// What happens to a run's writes to the package caches. Where overlays don't work, they are always shared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Caches {
    /// They reach the user's own caches. This is for code that no agent has touched.
    Shared,
    /// They go away with the run.
    Discarded,
    /// They go to this folder inside the data folder, for later runs that name it.
    KeptIn(PathBuf),
}

impl SandboxPolicy {
    /// A run that may change `workspace`, under the project's settings.
    pub fn new(project: &Project, workspace: &Workspace) -> Self {
        Self {
            sandbox: project.settings.sandbox,
            extra_writable: project.settings.writable_paths.clone(),
            exposed: project.settings.exposed.clone(),
            network: project.settings.network.clone(),
            hidden_history: project.stand_in.as_ref().map(|stand_in| stand_in.hidden.clone()),
            ..Self::of_workspace(Workspace { repository: project.path.clone(), ..workspace.clone() })
        }
    }

    /// A sandboxed run that may change `workspace` and nothing else.
    pub fn of_workspace(workspace: Workspace) -> Self {
        Self {
            workspace,
            sandbox: true,
            writable: true,
            extra_writable: Vec::new(),
            readable: Vec::new(),
            opened: Vec::new(),
            overlays: Vec::new(),
            caches: Caches::Discarded,
            hidden_history: None,
            exposed: Vec::new(),
            network: NetworkSettings::default(),
            is_setup: false,
        }
    }

    pub fn extra_paths(&self, host: &Host) -> impl Iterator<Item = PathBuf> {
        let named = self.extra_writable.iter().filter(|path| !path.trim().is_empty());
        named.map(|path| self.workspace.repository.join(platform::expand_home(host, path)))
    }
}
