//! Scratch worktrees: detached checkouts in the data folder that contain nobody's work. Each is in a numbered slot, and
//! belongs to the process that has the slot's lock.

use crate::error::Result;
use crate::git::{Folder, Repository, Start, remove_tree};
use crate::host::Host;
use crate::lock::Lock;
use crate::model::{Project, ProjectId, Workspace};
use std::path::PathBuf;
use std::sync::Arc;

const REUSED: &str = "read";
const THROWAWAY: &str = "check";

pub struct Scratch {
    pub workspace: Workspace,
    repository: Repository,
    is_reused: bool,
    lock: Lock,
}

impl Scratch {
    /// Changes the tracked files to those of `commit`, and leaves the others.
    pub async fn switch(&self, host: &Arc<Host>, commit: &str) -> Result<()> {
        Folder::at(host, self.workspace.clone()).await?.switch(commit, &self.lock).await
    }

    pub async fn release(self) {
        if !self.is_reused
            && let Err(error) = self.repository.destroy(&self.workspace.path).await
        {
            tracing::warn!(?error, "a scratch worktree is left for the next sweep");
        }
    }
}

/// Returns a clean, reusable checkout of `commit`, for agents that only read. Reusing one takes a tenth of the time of
/// creating one.
pub async fn borrow(host: &Arc<Host>, project: &Project, commit: &str) -> Result<Scratch> {
    let repository = Repository::of(host, project).await?;
    let (lock, path) = free_slot(host, project, REUSED)?;
    if let Some(git_dir) = repository.registered(&path).filter(|_| Folder::exists(&path)) {
        let workspace = repository.workspace(&path, git_dir);
        repository.link(&workspace)?;
        match Folder::at(host, workspace.clone()).await?.reuse(commit, &lock).await {
            Ok(()) => return Ok(Scratch { workspace, repository, is_reused: true, lock }),
            Err(error) => tracing::warn!(?error, "a scratch worktree is made anew"),
        }
    }
    make(host, repository, (lock, path), commit, true).await
}

/// Returns a new checkout of `commit`, in which nothing has run.
pub async fn throwaway(host: &Arc<Host>, project: &Project, commit: &str) -> Result<Scratch> {
    let repository = Repository::of(host, project).await?;
    make(host, repository, free_slot(host, project, THROWAWAY)?, commit, false).await
}

async fn make(
    host: &Arc<Host>,
    repository: Repository,
    (lock, path): (Lock, PathBuf),
    commit: &str,
    is_reused: bool,
) -> Result<Scratch> {
    repository.destroy(&path).await?;
    let workspace = repository.register(&path, Start::Detached { commit }).await?;
    if let Err(error) = Folder::at(host, workspace.clone()).await?.fill(&lock).await {
        repository.destroy(&path).await?;
        return Err(error);
    }
    Ok(Scratch { workspace, repository, is_reused, lock })
}

pub fn home(host: &Host, project: &ProjectId) -> PathBuf {
    host.data_dir.join("scratch").join(&project.0)
}

/// Locks a scratch slot. Returns None if the slot is in use.
pub fn lock_slot(host: &Host, project: &ProjectId, slot: &str) -> Result<Option<Lock>> {
    Lock::if_free(host, &format!("scratch-{project}-{slot}"))
}

fn free_slot(host: &Arc<Host>, project: &Project, kind: &str) -> Result<(Lock, PathBuf)> {
    let mut number = 0;
    loop {
        number += 1;
        let slot = format!("{kind}-{number}");
        if let Some(lock) = lock_slot(host, &project.id, &slot)? {
            return Ok((lock, home(host, &project.id).join(slot)));
        }
    }
}

/// Removes the throwaway worktrees that are not in use. With `all`, it removes the reusable ones too.
pub async fn sweep(host: &Arc<Host>, project: &ProjectId, repository: Option<&Repository>, all: bool) -> Result<()> {
    let home = home(host, project);
    for entry in std::fs::read_dir(&home).into_iter().flatten().flatten() {
        let slot = entry.file_name().to_string_lossy().into_owned();
        if (all || slot.starts_with(THROWAWAY))
            && let Some(_lock) = lock_slot(host, project, &slot)?
        {
            match repository {
                Some(repository) => repository.destroy(&entry.path()).await?,
                None => remove_tree(&entry.path()).await?,
            }
        }
    }
    if all {
        // It stays if a slot is still in use.
        let _ = std::fs::remove_dir(home);
    }
    Ok(())
}
