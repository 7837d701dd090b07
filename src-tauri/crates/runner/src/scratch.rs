//! Scratch worktrees: detached checkouts in the data folder that contain nobody's work. Each is in a numbered slot, and
//! belongs to the process that has the slot's lock.
//!
//! Bringing a checkout to another commit takes a tenth of the time of creating one, so some are kept for reuse. A file in
//! such a checkout's git directory says in which [`Condition`] it was left. The file is absent while the checkout is in
//! use, so one that a crash has left is made again.

use crate::error::Result;
use crate::git::{Folder, Repository, Start, remove_tree};
use crate::host::Host;
use crate::lock::Lock;
use crate::model::{Project, ProjectId, Workspace};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use strum::{Display, EnumString};

const REUSED: &str = "read";
const THROWAWAY: &str = "check";
const CONDITION: &str = "orchai-condition";

/// A file among the slots, which records that the project's checkouts are slow to create.
const IS_LARGE: &str = "is-large";
/// The size of the index of about 2,000 files.
const LARGE_INDEX: u64 = 160_000;
/// How many checkouts of a large project are kept ready: one becomes a worktree, and a proof needs two.
pub const MOST_READY: usize = 3;
const MOST_REUSED: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
pub enum Condition {
    /// Nothing could write to it since git did.
    Untouched,
    /// It has to be cleaned.
    Used,
}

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
        self.release_as(Some(Condition::Used)).await;
    }

    /// With no condition, it is deleted even if it could be reused.
    pub async fn release_as(self, condition: Option<Condition>) {
        if let Some(condition) = condition.filter(|_| self.is_reused) {
            let _ = fs::write(self.workspace.git_dir.join(CONDITION), condition.to_string());
        } else if let Err(error) = self.repository.destroy(&self.workspace.path).await {
            tracing::warn!(?error, "a scratch worktree is left for the next sweep");
        }
    }
}

/// Returns a clean checkout of `commit`, which may have been used before. Its files may be older than this call.
pub async fn borrow(host: &Arc<Host>, project: &Project, commit: &str) -> Result<Scratch> {
    let repository = Repository::of(host, project).await?;
    match ready(host, project, &repository, commit).await? {
        Some(scratch) => Ok(scratch),
        None => make(host, project, repository, REUSED, commit).await,
    }
}

/// Returns a new checkout of `commit`, in which nothing has run.
pub async fn throwaway(host: &Arc<Host>, project: &Project, commit: &str) -> Result<Scratch> {
    make(host, project, Repository::of(host, project).await?, THROWAWAY, commit).await
}

pub fn is_large(host: &Host, project: &ProjectId) -> bool {
    home(host, project).join(IS_LARGE).exists()
}

/// Fills a new worktree by moving a ready checkout of `commit` into its place. Returns false if that can't be done, as
/// when the data folder is on another disk.
pub async fn move_into(
    host: &Arc<Host>,
    project: &Project,
    repository: &Repository,
    commit: &str,
    to: &Workspace,
) -> Result<bool> {
    if !is_large(host, &project.id) {
        return Ok(false);
    }
    let Some(scratch) = ready(host, project, repository, commit).await? else { return Ok(false) };
    let is_moved = repository.move_files(&scratch.workspace, to)?;
    scratch.release_as((!is_moved).then_some(Condition::Untouched)).await;
    Ok(is_moved)
}

/// Makes sure that a large project has `count` checkouts for reuse. New ones are made of `commit`.
pub async fn keep_ready(host: &Arc<Host>, project: &Project, commit: &str, count: usize) -> Result<()> {
    let existing = || (1..=MOST_REUSED).filter(|number| slot_path(host, &project.id, REUSED, *number).exists()).count();
    for _ in existing()..if is_large(host, &project.id) { count } else { 0 } {
        let repository = Repository::of(host, project).await?;
        make(host, project, repository, REUSED, commit).await?.release_as(Some(Condition::Untouched)).await;
    }
    Ok(())
}

/// Brings a checkout that is waiting for reuse to `commit`.
async fn ready(host: &Arc<Host>, project: &Project, repository: &Repository, commit: &str) -> Result<Option<Scratch>> {
    for number in 1..=MOST_REUSED {
        let path = slot_path(host, &project.id, REUSED, number);
        if Folder::exists(&path)
            && let Some(lock) = lock_slot(host, &project.id, &format!("{REUSED}-{number}"))?
            && let Some(git_dir) = repository.registered(&path)
            && let Some(condition) = read_condition(&git_dir)
            && fs::remove_file(git_dir.join(CONDITION)).is_ok()
        {
            let workspace = repository.workspace(&path, git_dir);
            repository.link(&workspace)?;
            let folder = Folder::at(host, workspace.clone()).await?;
            let reused = match condition {
                Condition::Untouched => folder.reuse_untouched(commit, &lock).await,
                Condition::Used => folder.reuse(commit, &lock).await,
            };
            match reused {
                Ok(()) => {
                    return Ok(Some(Scratch { workspace, repository: repository.clone(), is_reused: true, lock }));
                }
                Err(error) => tracing::warn!(?error, "a scratch worktree is made anew"),
            }
        }
    }
    Ok(None)
}

fn read_condition(git_dir: &Path) -> Option<Condition> {
    fs::read_to_string(git_dir.join(CONDITION)).ok()?.parse().ok()
}

async fn make(
    host: &Arc<Host>,
    project: &Project,
    repository: Repository,
    kind: &str,
    commit: &str,
) -> Result<Scratch> {
    let mut number = 0;
    let (lock, path) = loop {
        number += 1;
        let path = slot_path(host, &project.id, kind, number);
        let is_ready =
            || Folder::exists(&path) && repository.registered(&path).is_some_and(|it| read_condition(&it).is_some());
        if let Some(lock) = lock_slot(host, &project.id, &format!("{kind}-{number}"))?.filter(|_| !is_ready()) {
            break (lock, path);
        }
    };
    repository.destroy(&path).await?;
    let workspace = repository.register(&path, Start::Detached { commit }).await?;
    if let Err(error) = Folder::at(host, workspace.clone()).await?.fill(&lock).await {
        repository.destroy(&path).await?;
        return Err(error);
    }
    // Submodules are cloned again for each use, and can't be moved.
    let has_many_files = workspace.git_dir.join("index").metadata().is_ok_and(|found| found.len() > LARGE_INDEX);
    let marker = home(host, &project.id).join(IS_LARGE);
    let _ = if has_many_files && !path.join(".gitmodules").exists() {
        fs::write(marker, "")
    } else {
        fs::remove_file(marker)
    };
    Ok(Scratch { workspace, repository, is_reused: kind == REUSED && number <= MOST_REUSED, lock })
}

fn slot_path(host: &Host, project: &ProjectId, kind: &str, number: usize) -> PathBuf {
    home(host, project).join(format!("{kind}-{number}"))
}

pub fn home(host: &Host, project: &ProjectId) -> PathBuf {
    host.data_dir.join("scratch").join(&project.0)
}

/// Locks a scratch slot. Returns None if the slot is in use.
pub fn lock_slot(host: &Host, project: &ProjectId, slot: &str) -> Result<Option<Lock>> {
    Lock::if_free(host, &format!("scratch-{project}-{slot}"))
}

/// Removes the worktrees that are neither in use nor ready for reuse. With `all`, it removes the reusable ones too.
pub async fn sweep(host: &Arc<Host>, project: &ProjectId, repository: Option<&Repository>, all: bool) -> Result<()> {
    let home = home(host, project);
    for entry in std::fs::read_dir(&home).into_iter().flatten().flatten() {
        let slot = entry.file_name().to_string_lossy().into_owned();
        let is_ready = || {
            let git_dir = repository.and_then(|repository| repository.registered(&entry.path()));
            slot == IS_LARGE || git_dir.is_some_and(|git_dir| read_condition(&git_dir).is_some())
        };
        if (all || !is_ready())
            && let Some(_lock) = lock_slot(host, project, &slot)?
            && (all || !is_ready())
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
