//! Gives an agent's worktree what a kept setup made.
//!
//! Large folders of dependencies are overlays, which exist only inside the sandbox. The rest is copied, since an
//! agent's work could go there, and a build must be able to delete it.

use super::{Setup, home};
use crate::disk::entries;
use crate::host::Host;
use crate::model::{Project, ProjectId, Workspace, WorktreeId};
use crate::process::platform::{copy_all, remove_all};
use crate::process::{self, Caches, Overlay, SandboxPolicy};
use std::path::{Path, PathBuf};
use std::{fs, io};

const LARGEST_COPIED: u64 = 1 << 20;
const OVERLAYS: &str = "overlays.json";

pub fn worktree_folder(host: &Host, project: &ProjectId, id: &WorktreeId) -> PathBuf {
    home(host, project).join("worktrees").join(&id.0)
}

impl Setup {
    /// Makes a kept setup available in a worktree. `folder` is the worktree's [`worktree_folder`].
    pub fn attach(&self, workspace: &Path, folder: &Path) -> io::Result<()> {
        let mut overlays = Vec::new();
        for path in self.record.made() {
            let (source, target) = (self.files().join(path), workspace.join(path));
            remove_all(&target)?;
            if self.is_worth_an_overlay(path) {
                fs::create_dir(target)?;
                let changes = folder.join(format!("changes-{}", overlays.len()));
                overlays.push(Overlay { at: path.clone(), layers: vec![source], changes });
            } else {
                copy_all(&source, &target)?;
            }
        }
        self.delete_from(workspace)?;
        fs::create_dir_all(folder)?;
        fs::write(folder.join(OVERLAYS), serde_json::to_vec(&overlays)?)
    }

    fn is_worth_an_overlay(&self, path: &Path) -> bool {
        let source = self.files().join(path);
        let is_ignored = !self.record.generated.iter().any(|item| Path::new(item.path()).starts_with(path));
        let holds_dependencies = ["node_modules", "vendor", "target"].iter().any(|name| path.ends_with(name))
            || source.join("pyvenv.cfg").exists();
        let mut sizes = walkdir::WalkDir::new(&source).into_iter().flatten().filter_map(|entry| entry.metadata().ok());
        let is_small =
            sizes.try_fold(0, |sum, found| Some(sum + found.len()).filter(|sum| *sum <= LARGEST_COPIED)).is_some();
        source.symlink_metadata().is_ok_and(|found| found.is_dir()) && (is_ignored || holds_dependencies) && !is_small
    }
}

/// Forgets a worktree's overlays, before it is set up again.
pub fn detach(folder: &Path) -> io::Result<()> {
    remove_all(folder)
}

fn overlays(folder: &Path) -> Vec<Overlay> {
    fs::read(folder.join(OVERLAYS)).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

pub(super) fn is_attached(home: &Path, setup: &Path) -> bool {
    let all = entries(&home.join("worktrees")).into_iter().flat_map(|folder| overlays(&folder));
    all.flat_map(|overlay| overlay.layers).any(|layer| layer.starts_with(setup))
}

/// The sandbox policy for a run that changes the worktree. Its writes to the setup and the package caches stay with
/// that worktree.
pub async fn sandbox_policy_for_worktree(
    host: &Host,
    project: &Project,
    id: &WorktreeId,
    workspace: &Workspace,
) -> crate::error::Result<SandboxPolicy> {
    let folder = worktree_folder(host, &project.id, id);
    let mut overlays = if process::overlays_work(host, project).await? { overlays(&folder) } else { Vec::new() };
    overlays.retain(|overlay| overlay.layers.iter().all(|layer| layer.is_dir()));
    Ok(SandboxPolicy {
        overlays,
        caches: Caches::KeptIn(folder.join("caches")),
        ..SandboxPolicy::new(project, workspace)
    })
}
