//! Detached worktrees in the data folder, which hold nobody's work. Each sits in a numbered slot, and belongs to
//! whoever holds that slot's lock.

use crate::context::Context;
use crate::error::Result;
use crate::git::{Folder, Repository, Start, remove_tree};
use crate::lock::Lock;
use crate::model::{Project, Workspace};
use std::path::PathBuf;

const REUSED: &str = "read";
const THROWAWAY: &str = "check";

pub struct Scratch {
    pub workspace: Workspace,
    repository: Repository,
    is_reused: bool,
    _lock: Lock,
}

impl Scratch {
    /// Makes each of `files` what it is in `commit`.
    pub async fn overlay(&self, cx: &Context, commit: &str, files: &[String]) -> Result<()> {
        Folder::at(&cx.host, self.workspace.clone()).await?.overlay(commit, files).await
    }

    pub async fn release(self) {
        if !self.is_reused
            && let Err(error) = self.repository.destroy(&self.workspace.path).await
        {
            tracing::warn!(%error, "a scratch worktree is left for the next sweep");
        }
    }
}

/// A clean checkout of `commit` for agents that only read. Reusing it costs a tenth of making it.
pub async fn borrow(cx: &Context, project: &Project, commit: &str) -> Result<Scratch> {
    let repository = Repository::of(&cx.host, project).await?;
    let (lock, path) = free_slot(cx, project, REUSED)?;
    if let Some(git_dir) = repository.registered(&path).filter(|_| Folder::exists(&path)) {
        let workspace = repository.workspace(&path, git_dir);
        repository.link(&workspace)?;
        match Folder::at(&cx.host, workspace.clone()).await?.reuse(commit, &lock).await {
            Ok(()) => return Ok(Scratch { workspace, repository, is_reused: true, _lock: lock }),
            Err(error) => tracing::warn!(%error, "a scratch worktree is made anew"),
        }
    }
    make(cx, repository, (lock, path), commit, true).await
}

/// A checkout of `commit` that nothing has run in.
pub async fn throwaway(cx: &Context, project: &Project, commit: &str) -> Result<Scratch> {
    let repository = Repository::of(&cx.host, project).await?;
    make(cx, repository, free_slot(cx, project, THROWAWAY)?, commit, false).await
}

async fn make(
    cx: &Context,
    repository: Repository,
    (lock, path): (Lock, PathBuf),
    commit: &str,
    is_reused: bool,
) -> Result<Scratch> {
    repository.destroy(&path).await?;
    let workspace = repository.register(&path, Start::Detached { commit }).await?;
    if let Err(error) = Folder::at(&cx.host, workspace.clone()).await?.fill(&lock).await {
        repository.destroy(&path).await?;
        return Err(error);
    }
    Ok(Scratch { workspace, repository, is_reused, _lock: lock })
}

fn home(cx: &Context, project: &Project) -> PathBuf {
    cx.host.data_dir.join("scratch").join(&project.id.0)
}

fn claim(cx: &Context, project: &Project, slot: &str) -> Result<Option<Lock>> {
    Lock::if_free(&cx.host, &format!("scratch-{}-{slot}", project.id))
}

fn free_slot(cx: &Context, project: &Project, kind: &str) -> Result<(Lock, PathBuf)> {
    let mut number = 0;
    loop {
        number += 1;
        let slot = format!("{kind}-{number}");
        if let Some(lock) = claim(cx, project, &slot)? {
            return Ok((lock, home(cx, project).join(slot)));
        }
    }
}

/// Removes the throwaway worktrees that nobody holds, and with `all` the reusable ones too.
pub(super) async fn sweep(cx: &Context, project: &Project, repository: Option<&Repository>, all: bool) -> Result<()> {
    let home = home(cx, project);
    for entry in std::fs::read_dir(&home).into_iter().flatten().flatten() {
        let slot = entry.file_name().to_string_lossy().into_owned();
        if (all || slot.starts_with(THROWAWAY))
            && let Some(_lock) = claim(cx, project, &slot)?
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
