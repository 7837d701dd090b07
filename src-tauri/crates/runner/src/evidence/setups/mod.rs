//! Caches the output of a project's setup command, so that the command runs only once. Runs see a kept setup through an
//! overlay, so none of them can change it.
//!
//! A setup that was made from an agent's commit is reused only for other such commits with the same inputs, and never
//! for a base or a worktree. A project's folder under `setups` in the data folder contains:
//! - `kept/ID/files`, what the setup made; `kept/ID/build`, Cargo's output on the base; `kept/ID/caches`, what an
//!   agent's commit downloaded; and `kept/ID/setup.json`;
//! - `worktrees/ID`, what agents have written over a kept setup and over the package caches in that worktree;
//! - `runs/SLOT`, the same for a throwaway checkout, with its hooks and reports.

mod inputs;
mod worktree;

pub use inputs::{Inputs, Listing, Output};
pub use worktree::{detach, sandbox_policy_for_worktree, worktree_folder};

use crate::disk::entries;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{CommandRun, Generated, Project, ProjectId, WorktreeId};
use crate::process::platform::{copy_all, remove_all};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

/// How many unused setups are kept for each kind of author.
const MOST_KEPT: usize = 2;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Who wrote a commit.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// The commit is a base. Its setup may write to the user's package caches.
    User,
    Agent,
}

impl Author {
    pub fn of_base(is_untrusted: bool) -> Self {
        if is_untrusted { Self::Agent } else { Self::User }
    }

    /// How the ids of its setups begin.
    fn prefix(self) -> &'static str {
        match self {
            Self::User => "base-",
            Self::Agent => "fix-",
        }
    }

    /// How long a setup stays after its last use.
    fn keep_for(self) -> Duration {
        match self {
            Self::User => 30 * DAY,
            Self::Agent => DAY,
        }
    }

    /// The folders of its setups, starting with the one that was used last.
    fn kept(self, home: &Path) -> Vec<PathBuf> {
        let mut kept = entries(&home.join("kept"));
        kept.retain(|folder| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(self.prefix())));
        kept.sort_by_cached_key(|folder| std::cmp::Reverse(last_use(folder)));
        kept
    }
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    conditions: String,
    inputs: Inputs,
    /// Relative paths of what is under `files`: the new entries, and the tracked files that the setup changed.
    new: Vec<PathBuf>,
    changed: Vec<PathBuf>,
    deleted: Vec<PathBuf>,
    /// Those of the new and changed paths that git doesn't ignore.
    pub generated: Vec<Generated>,
    /// None for a project with no setup command.
    pub run: Option<CommandRun>,
}

/// A kept setup, which can't be pruned while this value lives.
pub struct Setup {
    folder: PathBuf,
    pub record: Record,
    _lock: Lock,
}

pub fn home(host: &Host, project: &ProjectId) -> PathBuf {
    host.data_dir.join("setups").join(&project.0)
}

/// The settings that could change what a setup makes.
fn conditions(project: &Project) -> String {
    let line = project.settings.commands.setup.as_ref().map(|setup| &setup.line);
    serde_json::json!([line, project.path.to_string_lossy(), project.settings.writable_paths]).to_string()
}

fn lock_name(folder: &Path) -> String {
    format!("setup-{}", folder.file_name().unwrap_or_default().display())
}

impl Setup {
    /// The kept setup that suits a checkout, if there is one.
    pub async fn find(host: &Host, project: &Project, listing: &Listing, author: Author) -> Result<Option<Self>> {
        let home = home(host, &project.id);
        let of_agents = if author == Author::Agent { Author::Agent.kept(&home) } else { Vec::new() };
        let suits =
            |record: &Record| !record.new.iter().any(|path| listing.has(path)) && record.inputs.are_those_of(listing);
        Self::first(host, project, [Author::User.kept(&home), of_agents].concat(), suits).await
    }

    /// Finds the latest setup of a base that has cached build output.
    pub async fn with_build(host: &Host, project: &Project) -> Result<Option<Self>> {
        let mut folders = Author::User.kept(&home(host, &project.id));
        folders.retain(|folder| folder.join("build").exists());
        Self::first(host, project, folders, |_| true).await
    }

    async fn first(
        host: &Host,
        project: &Project,
        folders: Vec<PathBuf>,
        suits: impl Fn(&Record) -> bool,
    ) -> Result<Option<Self>> {
        for folder in folders {
            let lock = Lock::shared(host, &lock_name(&folder)).await?;
            let file = folder.join("setup.json");
            let Some(record) = fs::read(&file).ok().and_then(|json| serde_json::from_slice::<Record>(&json).ok())
            else {
                continue;
            };
            if record.conditions == conditions(project) && suits(&record) {
                let _ = fs::File::open(file).and_then(|file| file.set_modified(SystemTime::now()));
                return Ok(Some(Self { folder, record, _lock: lock }));
            }
        }
        Ok(None)
    }

    /// Moves `output` out of the checkout at `root`, into a new kept setup. `caches` is where the setup of an agent's
    /// commit wrote in place of the package caches.
    pub async fn keep(
        host: &Host,
        project: &Project,
        (root, caches): (&Path, Option<&Path>),
        (inputs, output): (Inputs, Output),
        generated: Vec<Generated>,
        run: Option<CommandRun>,
    ) -> Result<Self> {
        let author = if caches.is_some() { Author::Agent } else { Author::User };
        let folder = home(host, &project.id).join("kept").join(format!("{}{}", author.prefix(), uuid::Uuid::new_v4()));
        let lock = Lock::shared(host, &lock_name(&folder)).await?;
        let Output { new, changed, deleted } = output;
        let record = Record { conditions: conditions(project), inputs, new, changed, deleted, generated, run };
        let setup = Self { folder, record, _lock: lock };
        let save = || {
            fs::create_dir_all(setup.files())?;
            setup.record.made().try_for_each(|path| move_into(root, path, &setup.files()))?;
            caches.filter(|it| it.exists()).map(|caches| copy_all(caches, &setup.folder.join("caches"))).transpose()?;
            // It is written last, since a setup without it is never used.
            fs::write(setup.folder.join("setup.json"), serde_json::to_vec(&setup.record)?)
        };
        save().map_err(|cause| Error::io(msg!("action-keep-setup"), cause))?;
        Ok(setup)
    }

    pub fn files(&self) -> PathBuf {
        self.folder.join("files")
    }

    /// Copies to `caches` what the setup downloaded, if that is not in the user's own caches.
    pub fn restore_caches(&self, caches: &Path) -> io::Result<()> {
        let own = self.folder.join("caches");
        if own.exists() { copy_all(&own, caches) } else { Ok(()) }
    }

    pub fn deletes_files(&self) -> bool {
        !self.record.deleted.is_empty()
    }

    /// Takes out of a checkout the tracked files that the setup deleted.
    pub fn delete_from(&self, root: &Path) -> io::Result<()> {
        self.record.deleted.iter().try_for_each(|path| remove_all(&root.join(path)))
    }

    /// Returns the cached build output if it is older than `time`, after which all the checkout's files were written.
    /// Cargo rebuilds whatever is newer than its output, so it then rebuilds every source of the project, but no
    /// dependency.
    pub fn build_older_than(&self, time: SystemTime) -> Option<PathBuf> {
        let build = self.folder.join("build");
        build.metadata().and_then(|found| found.modified()).is_ok_and(|made| made < time).then_some(build)
    }

    /// Keeps these folders of `changes` as the cached build output, unless there already is some.
    pub fn keep_build(&self, changes: &Path, folders: &[PathBuf]) -> io::Result<()> {
        let build = self.folder.join("build");
        if folders.is_empty() || build.exists() {
            return Ok(());
        }
        let unfinished = tempfile::tempdir_in(&self.folder)?;
        folders.iter().try_for_each(|folder| move_into(changes, folder, unfinished.path()))?;
        fs::rename(unfinished.path(), build)
    }

    /// Whether it was made so recently that running the setup command again would give the same.
    pub fn is_new(&self) -> bool {
        let made = self.files().metadata().and_then(|found| found.modified());
        made.is_ok_and(|made| made.elapsed().unwrap_or_default() < Duration::from_secs(10 * 60))
    }

    /// Marks the setup so that it is not used again.
    pub fn retire(&self) {
        let _ = fs::remove_file(self.folder.join("setup.json"));
    }
}

impl Record {
    fn made(&self) -> impl Iterator<Item = &PathBuf> {
        self.new.iter().chain(&self.changed)
    }
}

pub fn move_into(from: &Path, relative: &Path, to: &Path) -> io::Result<()> {
    let target = to.join(relative);
    fs::create_dir_all(target.parent().unwrap_or(to))?;
    fs::rename(from.join(relative), target)
}

/// Marks every setup of the project so that it is not used again.
pub fn retire_all(host: &Host, project: &ProjectId) {
    entries(&home(host, project).join("kept")).iter().for_each(|folder| _ = fs::remove_file(folder.join("setup.json")));
}

/// Removes old and unused setups. `worktrees` lists those that the project still has, if the caller knows them.
pub fn prune(host: &Host, project: &ProjectId, worktrees: Option<&[WorktreeId]>) -> Result<()> {
    let home = home(host, project);
    let is_gone = |folder: &&PathBuf| {
        // A worktree may have been made since the caller listed them.
        let age = folder.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
        age > Some(Duration::from_secs(60))
            && worktrees.is_some_and(|ids| !ids.iter().any(|id| folder.ends_with(&id.0)))
    };
    entries(&home.join("worktrees")).iter().filter(is_gone).try_for_each(|folder| remove(folder))?;
    for folder in entries(&home.join("runs")) {
        let slot = folder.file_name().unwrap_or_default().to_string_lossy();
        if let Some(_lock) = crate::scratch::lock_slot(host, project, &slot)? {
            remove(&folder)?;
        }
    }

    let ranked = |author: Author| author.kept(&home).into_iter().enumerate().map(move |(rank, it)| (author, rank, it));
    for (author, rank, folder) in [Author::User, Author::Agent].into_iter().flat_map(ranked) {
        let is_recent = last_use(&folder).is_some_and(|time| time.elapsed().unwrap_or_default() < author.keep_for());
        if rank >= MOST_KEPT || !is_recent {
            remove_if_unused(host, project, &folder)?;
        }
    }
    Ok(())
}

/// The folders of the project's kept setups, the last used first.
pub fn kept(host: &Host, project: &ProjectId) -> Vec<PathBuf> {
    let mut kept = entries(&home(host, project).join("kept"));
    kept.sort_by_cached_key(|folder| std::cmp::Reverse(last_use(folder)));
    kept
}

/// Removes a kept setup, unless a run or a worktree uses it. Says whether it did.
pub fn remove_if_unused(host: &Host, project: &ProjectId, folder: &Path) -> Result<bool> {
    let lock = Lock::if_free(host, &lock_name(folder))?;
    if lock.is_none() || worktree::is_attached(&home(host, project), folder) {
        return Ok(false);
    }
    remove(&folder.join("setup.json")).and_then(|()| remove(folder)).map(|()| true)
}

fn last_use(folder: &Path) -> Option<SystemTime> {
    folder.join("setup.json").metadata().and_then(|found| found.modified()).ok()
}

fn remove(path: &Path) -> Result<()> {
    remove_all(path).map_err(|cause| Error::io(msg!("action-remove", path), cause))
}
