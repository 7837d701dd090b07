//! Reads git's registry of worktrees: which branch each one has checked out, and whether a rebase, merge or similar
//! operation is in progress.

use super::command::{lossy, records};
use super::{Repository, head_ref};
use crate::error::{Error, ErrorCode, Result};
use crate::lock::Lock;
use crate::message::{Message, msg};
use crate::model::BranchName;
use crate::process::platform::path_from_bytes;
use std::path::{Path, PathBuf};

pub struct Checkout {
    pub path: PathBuf,
    /// None when HEAD is detached.
    pub branch: Option<BranchName>,
}

impl Repository {
    /// Takes the lock for reading the registry. Git can't read the registry while a worktree is being added, so readers
    /// and the writer take turns.
    pub(super) async fn read_registry(&self) -> Result<Lock> {
        Lock::shared(&self.host, &self.shared_name("registry")?).await
    }

    pub(super) async fn write_registry(&self) -> Result<Lock> {
        Lock::exclusive(&self.host, &self.shared_name("registry")?).await
    }

    /// Lists all checkouts of the repository, with the main one first.
    pub async fn checkouts(&self) -> Result<Vec<Checkout>> {
        let _registry = self.read_registry().await?;
        let listed = self.git.call(["worktree", "list", "--porcelain", "-z"]).bytes().await?;
        let mut checkouts: Vec<Checkout> = Vec::new();
        for record in records(&listed) {
            if let Some(path) = record.strip_prefix(b"worktree ") {
                checkouts.push(Checkout { path: path_from_bytes(path), branch: None });
            } else if let Some((branch, last)) = record.strip_prefix(b"branch refs/heads/").zip(checkouts.last_mut()) {
                last.branch = Some(lossy(branch).into());
            }
        }
        // Git guesses the main checkout's path, and is wrong when its git directory is elsewhere.
        if let Some(main) = checkouts.first_mut().filter(|_| self.git_dir == self.common_dir) {
            main.path.clone_from(&self.path);
        }
        if let Some(main) = checkouts.first_mut().filter(|main| main.branch.is_some())
            && self.is_main_bare().await?
        {
            main.branch = None;
        }
        Ok(checkouts)
    }

    /// Whether the main repository is bare. `git sparse-checkout` moves `core.bare` to a file that a linked worktree
    /// doesn't read. From there, a bare repository seems to have a branch checked out.
    async fn is_main_bare(&self) -> Result<bool> {
        if self.git_dir == self.common_dir || !self.common_dir.join("config.worktree").exists() {
            return Ok(false);
        }
        let git = self.git.clone().var("GIT_DIR", &self.common_dir);
        Ok(git.call(["config", "--type=bool", "core.bare"]).optional().await?.is_some_and(|bare| bare == "true"))
    }

    /// Returns the git directory of the linked worktree at `path`. It reads git's registry, and not the folder's `.git`
    /// file.
    pub fn registered(&self, path: &Path) -> Option<PathBuf> {
        // Git usually names it after the folder, and then the others need not be read.
        let usual = path.file_name().map(|name| self.common_dir.join("worktrees").join(name));
        let others = std::iter::once_with(|| self.linked_git_dirs()).flatten();
        usual.filter(|git_dir| git_dir.join("gitdir").exists()).into_iter().chain(others).find(|git_dir| {
            let recorded = std::fs::read(git_dir.join("gitdir")).unwrap_or_default();
            let recorded = git_dir.join(path_from_bytes(recorded.trim_ascii_end()));
            recorded
                .parent()
                .is_some_and(|folder| folder == path || dunce::canonicalize(folder).is_ok_and(|real| real == path))
        })
    }

    fn linked_git_dirs(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.common_dir.join("worktrees")).into_iter().flatten();
        entries.flatten().map(|entry| entry.path()).collect()
    }

    /// The folder and git directory where `branch` is checked out, if it is. Fails if the branch may not be moved now.
    pub(super) async fn home_of(&self, branch: &str) -> Result<Option<(PathBuf, PathBuf)>> {
        let busy = |message, hint| Error::new(ErrorCode::BranchBusy, message, hint);
        if let Some(operation) = self.rewriting(branch, None) {
            return Err(busy(msg!("branch-busy", branch, operation), msg!("branch-busy-hint")));
        }
        let checkouts = self.checkouts().await?;
        let mut holders = checkouts.iter().enumerate().filter(|(_, it)| it.branch.as_deref() == Some(branch));
        let Some((position, Checkout { path, .. })) = holders.next() else { return Ok(None) };
        if holders.next().is_some() {
            return Err(busy(msg!("branch-in-several-folders", branch), msg!("branch-in-several-folders-hint")));
        }
        let git_dir = if position == 0 { Some(self.common_dir.clone()) } else { self.registered(path) };
        let Some(git_dir) = git_dir.filter(|_| path.join(".git").exists()) else {
            return Err(busy(msg!("branch-folder-missing", branch, path), msg!("branch-folder-missing-hint")));
        };
        let operations = [
            ("MERGE_HEAD", msg!("operation-merge")),
            ("CHERRY_PICK_HEAD", msg!("operation-cherry-pick")),
            ("REVERT_HEAD", msg!("operation-revert")),
            ("sequencer", msg!("operation-sequence")),
            ("rebase-apply", Message::verbatim("`git am`")),
        ];
        // Under reftable, some of these are refs with no file.
        let git = super::command::Git::pinned(&self.host, path, &git_dir);
        let [picking, reverting] = super::repository::resolve(&git, ["CHERRY_PICK_HEAD", "REVERT_HEAD"]).await?;
        let operation = (operations.iter().find(|(file, _)| git_dir.join(file).exists()).map(|(_, name)| name.clone()))
            .or(picking.map(|_| msg!("operation-cherry-pick")))
            .or(reverting.map(|_| msg!("operation-revert")));
        match operation {
            Some(operation) => {
                Err(busy(msg!("branch-busy-in-folder", branch, operation, path), msg!("branch-busy-hint")))
            }
            None => Ok(Some((path.clone(), git_dir))),
        }
    }

    /// Finds a rebase or bisect of the branch that is in progress. It leaves HEAD detached, but overwrites the branch
    /// or returns to it when it ends. The worktree at `except` is not checked.
    pub fn rewriting(&self, branch: &str, except: Option<&Path>) -> Option<Message> {
        let signs = [
            ("rebase-merge/head-name", msg!("operation-rebase")),
            ("rebase-merge/update-refs", msg!("operation-rebase")),
            ("rebase-apply/head-name", msg!("operation-rebase")),
            ("BISECT_START", msg!("operation-bisect")),
        ];
        let full_name = head_ref(branch);
        let mut git_dirs = [vec![self.common_dir.clone()], self.linked_git_dirs()].concat();
        let spared = except.and_then(|path| self.registered(path));
        git_dirs.retain(|git_dir| Some(git_dir) != spared.as_ref());
        let names_branch = |file: PathBuf| {
            lossy(&std::fs::read(file).unwrap_or_default()).lines().any(|line| line == full_name || line == branch)
        };
        let found = signs.iter().find(|(file, _)| git_dirs.iter().any(|git_dir| names_branch(git_dir.join(file))));
        found.map(|(_, operation)| operation.clone())
    }
}
