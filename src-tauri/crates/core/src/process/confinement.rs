//! What a run of untrusted code may read and change.

use super::platform;
use crate::host::Host;
use crate::model::Workspace;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confinement {
    pub workspace: Workspace,
    /// Use the sandbox, if this machine has one.
    pub sandbox: bool,
    /// Whether the run may change the workspace.
    pub writable: bool,
    /// Absolute, or from `~`, or from the user's checkout.
    pub extra_writable: Vec<String>,
    /// Paths inside the hidden data folder that the run may read.
    pub readable: Vec<PathBuf>,
}

impl Confinement {
    pub fn extra_paths(&self, host: &Host) -> impl Iterator<Item = PathBuf> {
        let named = self.extra_writable.iter().filter(|path| !path.trim().is_empty());
        named.map(|path| self.workspace.repository.join(platform::expand_home(host, path)))
    }
}
