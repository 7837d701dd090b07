//! Runs the user's own commit hooks. They are always read from the user's checkout, never from a fix.

use super::command::Git;
use super::{Folder, Repository};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::process::platform::{is_runnable_hook, path_from_bytes};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

const PRE_COMMIT: &str = "pre-commit";
const PREPARE_MESSAGE: &str = "prepare-commit-msg";
const CHECK_MESSAGE: &str = "commit-msg";
const DEADLINE: Duration = Duration::from_secs(10 * 60);

pub struct Hooks<'a> {
    repository: &'a Repository,
    folder: PathBuf,
    /// The hooks that exist and are executable, in the order in which git runs them.
    pub names: Vec<&'static str>,
}

impl Repository {
    pub async fn commit_hooks(&self) -> Result<Hooks<'_>> {
        let git = Git::with_hooks(&self.host, &self.path);
        let printed = git.call(["rev-parse", "--path-format=absolute", "--git-path", "hooks"]).bytes().await?;
        let folder = path_from_bytes(printed.trim_ascii_end());
        let mut names = vec![PRE_COMMIT, PREPARE_MESSAGE, CHECK_MESSAGE];
        names.retain(|name| is_runnable_hook(&folder.join(name)));
        Ok(Hooks { repository: self, folder, names })
    }
}

impl Hooks<'_> {
    pub fn has_pre_commit(&self) -> bool {
        self.names.contains(&PRE_COMMIT)
    }

    /// Runs `pre-commit` in a throwaway checkout of a new commit, whose change from `parent` then shows as staged.
    pub async fn pre_commit(&self, checkout: &Folder, parent: &str, tree: &str) -> Result<()> {
        checkout.set_head(None, parent).await?;
        self.run(Git::with_hooks(&self.repository.host, &checkout.workspace.path), PRE_COMMIT, &[]).await?;
        if checkout.git.call(["write-tree"]).text().await? == tree {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Rejected, msg!("hook-changes-files"), msg!("hook-changes-files-hint")))
    }

    /// Runs the hooks that edit a commit message, and returns the new message. They run in the user's checkout, where
    /// their tools are installed.
    pub async fn edit_message(&self, message: &str) -> Result<String> {
        let failed = |cause| Error::io(msg!("action-write-commit-message"), cause);
        let folder = tempfile::tempdir_in(&self.repository.host.data_dir).map_err(failed)?;
        let file = folder.path().join("COMMIT_EDITMSG");
        std::fs::write(&file, format!("{message}\n")).map_err(failed)?;
        let git = Git::with_hooks(&self.repository.host, &self.repository.path);
        self.run(git.clone(), PREPARE_MESSAGE, &[file.as_os_str(), OsStr::new("message")]).await?;
        self.run(git, CHECK_MESSAGE, &[file.as_os_str()]).await?;
        Ok(String::from_utf8_lossy(&std::fs::read(&file).map_err(failed)?).into_owned())
    }

    async fn run(&self, git: Git, name: &str, arguments: &[&OsStr]) -> Result<()> {
        if !self.names.contains(&name) {
            return Ok(());
        }
        let git = git.setting(format!("core.hooksPath={}", self.folder.display())).var("GIT_EDITOR", ":");
        let ended = git.call(["hook", "run", name, "--"]).args(arguments).deadline(DEADLINE).end().await?;
        if ended.succeeded() {
            return Ok(());
        }
        Err(Error::new(
            ErrorCode::Rejected,
            msg!("hook-refused", hook = name, reason = ended.reason()),
            msg!("hook-refused-hint"),
        ))
    }
}
