//! Moves one of the user's branches atomically, together with its files if it is checked out.
//!
//! The branch is locked first, the files change second, and the branch moves last. This runs in a helper process with
//! its own process group, so that it finishes even if Orchai is killed.

mod backup;
mod obstacles;
mod rollback;

use super::command::{Ended, Git, lossy};
use super::diff::{RawChange, raw_changes};
use super::{Folder, Repository, head_ref};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::{Message, WarningKeys, msg};
use crate::model::{BranchName, CommitId, name_some};
use crate::process::Environment;
use crate::process::tool::{Input, Tool};
use backup::Backup;
use rollback::Stopped;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use rollback::MoveOutcome;

const HELPER_FLAG: &str = "--orchai-move-branch";
const DEADLINE: Duration = Duration::from_secs(2 * 60 * 60);

/// A move of a branch from one commit to another. None on either side means that the branch doesn't exist on that side.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub branch: BranchName,
    pub from: Option<CommitId>,
    pub to: Option<CommitId>,
}

#[derive(Serialize, Deserialize)]
struct Job {
    data_dir: PathBuf,
    repository: PathBuf,
    movement: Move,
}

/// What the helper answers when the branch has moved.
#[derive(Serialize, Deserialize)]
struct Moved {
    #[serde(flatten, with = "WarningKeys")]
    warning: Option<Message>,
}

/// The checkout of a branch that is to move, and the paths that would change in it.
struct AffectedCheckout {
    path: PathBuf,
    git_dir: PathBuf,
    git: Git,
    changes: Vec<RawChange>,
}

impl Repository {
    /// Takes the lock that lets only one branch of a repository move at a time. The helper process inherits it, so the
    /// next process that gets it knows that no move is in progress.
    pub async fn lock_branches(&self) -> Result<Lock> {
        Lock::exclusive(&self.host, &self.shared_name("branches")?).await
    }

    /// Checks whether `branch` could move from the commit `from` to the tree of `to`. It changes nothing, and returns
    /// the error that the move would give.
    pub async fn check_move(&self, branch: &str, from: &str, to: &str) -> Result<()> {
        match self.affected_checkout(branch, from, to).await? {
            Some(checkout) => checkout.check().await,
            None => Ok(()),
        }
    }

    /// Fails if `branch` is in the middle of a rebase, a merge or the like.
    pub async fn check_idle(&self, branch: &str) -> Result<()> {
        self.home_of(branch).await.map(drop)
    }

    /// Moves the branch, and returns a warning if there is one. After an error nothing has changed, unless the code is
    /// `Interrupted`. In that case, call [`Self::recover_move`] to find out.
    pub async fn move_branch(&self, movement: &Move, lock: &Lock) -> Result<Option<Message>> {
        let job =
            Job { data_dir: self.host.data_dir.clone(), repository: self.path.clone(), movement: movement.clone() };
        let mut command = std::process::Command::new(&self.host.helper);
        command.arg(HELPER_FLAG).arg(serde_json::to_string(&job).map_err(Error::internal)?);
        command.current_dir(&self.path).env_clear().envs(&self.host.env);
        let input = Input::File(lock.share().map_err(|cause| Error::io(msg!("action-share-lock"), cause))?);
        let output = Tool { command, input, deadline: DEADLINE }.run_to_the_end().await;
        let answer = output.map_err(|cause| Message::verbatim(format!("{cause}."))).and_then(|output| {
            serde_json::from_slice::<Result<Moved>>(&output.stdout).map_err(|_| msg!("branch-move-process-ended"))
        });
        answer.unwrap_or_else(|why| Err(interrupted(&movement.branch, &why))).map(|moved| moved.warning)
    }

    async fn affected_checkout(&self, branch: &str, from: &str, to: &str) -> Result<Option<AffectedCheckout>> {
        let Some((path, git_dir)) = self.home_of(branch).await? else { return Ok(None) };
        if Folder::is_own(&self.host, &path) {
            return Err(Error::new(
                ErrorCode::BranchBusy,
                msg!("branch-in-orchai-worktree", branch, path),
                msg!("branch-in-orchai-worktree-hint"),
            ));
        }
        let git = Git::pinned(&self.host, &path, &git_dir);
        Ok(Some(AffectedCheckout { changes: raw_changes(&git, from, to).await?, path, git_dir, git }))
    }

    async fn move_here(&self, Move { branch, from, to }: &Move) -> Result<Option<Message>> {
        let name = head_ref(branch);
        let instruction = match (from, to) {
            (Some(from), Some(to)) => match self.affected_checkout(branch, from, to).await? {
                Some(checkout) => return checkout.move_checked_out(&name, from, to).await,
                None => format!("update {name} {to} {from}"),
            },
            _ if self.home_of(branch).await?.is_some() => {
                let message = msg!("branch-checked-out", branch);
                return Err(Error::new(ErrorCode::BranchBusy, message, msg!("branch-checked-out-hint")));
            }
            (None, Some(to)) => format!("create {name} {to}"),
            (Some(from), None) => format!("delete {name} {from}"),
            (None, None) => return Ok(None),
        };
        self.update_refs(&[instruction]).await.map(|()| None)
    }
}

impl AffectedCheckout {
    async fn move_checked_out(&self, name: &str, from: &str, to: &str) -> Result<Option<Message>> {
        let failed = |cause| Error::io(msg!("action-update-ref"), cause);
        // Update through HEAD, so that git locks both HEAD and the branch. If git's input is closed, it unlocks them
        // unchanged.
        let mut transaction = self.git.call(["update-ref", "-m", "orchai", "--stdin"]).converse().map_err(failed)?;
        let prepare = format!("start\nupdate HEAD {to} {from}\nprepare\n");
        let locked = transaction.ask(&prepare, "prepare: ok").await.map_err(failed)?;
        let backup = Backup::of(self, from, to);
        let moved = if locked { self.move_files(name, from, to, &backup).await } else { Ok(()) };
        let committed = locked && moved.is_ok() && transaction.ask("commit\n", "commit: ok").await.unwrap_or(false);
        let ended = transaction.end().await.map(|output| Ended {
            verb: "update-ref".to_owned(),
            output,
            folders: vec![self.git_dir.clone()],
        });
        moved?;
        if committed {
            backup.discard();
            return Ok(self.warning(name).await.unwrap_or_else(|error| Some(error.message)));
        }
        let error = ended.map_err(failed)?.error();
        if locked {
            let restored = async {
                backup.restore_index()?;
                self.roll_back(from, &backup, Stopped::JustNow).await
            };
            restored.await.map_err(|cause| interrupted(name, &error.message).with_cause(cause))?;
        }
        Err(error)
    }

    async fn move_files(&self, name: &str, from: &str, to: &str, backup: &Backup) -> Result<()> {
        if !self.is_on(name).await? {
            let message = msg!("checkout-switched", path = self.path);
            return Err(Error::new(ErrorCode::BranchBusy, message, msg!("checkout-switched-hint")));
        }
        self.wait_for_index().await?;
        self.check().await?;
        self.prepare(from, to, backup).await.inspect_err(|_| backup.discard())?;
        let moved = self.git.call(["read-tree", "-m", "-u", from, to]).holding_inherited().run().await;
        if let Err(error) = &moved {
            self.roll_back(from, backup, Stopped::JustNow)
                .await
                .map_err(|cause| interrupted(name, &error.message).with_cause(cause))?;
        }
        moved
    }

    /// Makes the backup, and asks git whether it would change the files.
    async fn prepare(&self, from: &str, to: &str, backup: &Backup) -> Result<()> {
        // After a new hard link, git thinks that the file has changed, until the index is refreshed.
        backup.keep_files(self)?;
        self.git.call(["update-index", "--ignore-submodules", "--refresh"]).optional().await?;
        let rehearsal = self.git.call(["read-tree", "--dry-run", "-m", "-u", from, to]).end().await?;
        if rehearsal.succeeded() {
            return backup.keep_index();
        }
        let message = msg!("checkout-update-refused", path = self.path, reason = rehearsal.reason());
        Err(match rehearsal.error() {
            full @ Error { code: ErrorCode::DiskFull, .. } => full,
            _ => Error::new(ErrorCode::LocalChanges, message, msg!("local-changes-hint")),
        })
    }

    /// Waits until the index is unlocked. An editor locks it for a moment whenever it refreshes its view.
    async fn wait_for_index(&self) -> Result<()> {
        let lock = self.git_dir.join("index.lock");
        for _ in 0..40 {
            if !lock.exists() {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Err(Error::new(ErrorCode::BranchBusy, msg!("git-locked", path = self.path), msg!("git-locked-hint", lock)))
    }

    async fn is_on(&self, name: &str) -> Result<bool> {
        Ok(self.git.call(["symbolic-ref", "--quiet", "HEAD"]).optional().await?.as_deref() == Some(name))
    }

    /// Returns a warning if the checkout changed branch during the move. A `git switch` at that moment can take the new
    /// files to the other branch.
    async fn warning(&self, name: &str) -> Result<Option<Message>> {
        if self.is_on(name).await? {
            return Ok(None);
        }
        let files: Vec<_> = self.changes.iter().map(|change| lossy(&change.path)).collect();
        Ok(Some(msg!("checkout-switched-during-move", path = self.path, files = name_some(&files))))
    }
}

fn interrupted(branch: &str, why: &Message) -> Error {
    Error::new(
        ErrorCode::Interrupted,
        msg!("branch-move-interrupted", branch = branch.trim_start_matches("refs/heads/"), reason = why),
        msg!("branch-move-interrupted-hint"),
    )
}

/// Does the helper's job and exits, if this process was started as one.
pub fn run_helper_if_asked() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_none_or(|flag| flag != HELPER_FLAG) {
        return;
    }
    let answer = help(&args.next().unwrap_or_default().to_string_lossy()).map(|warning| Moved { warning });
    // The parent process may be gone, so a failed write is ignored.
    let _ = serde_json::to_writer(std::io::stdout(), &answer);
    let _ = std::io::stdout().flush();
    std::process::exit(0);
}

fn help(job: &str) -> Result<Option<Message>> {
    let Job { data_dir, repository, movement } = serde_json::from_str(job).map_err(Error::internal)?;
    let host = Arc::new(Host { data_dir, env: Environment::of_this_process(), helper: PathBuf::new() });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
    runtime.block_on(async { Repository::around(&host, &repository).await?.move_here(&movement).await })
}
