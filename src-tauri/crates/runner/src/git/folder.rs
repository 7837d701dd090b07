//! A checkout of Orchai's own, which an agent may have written to.
//!
//! Git runs on it outside the sandbox, so nothing in it is trusted: its `.git` file is only ever written, no repository
//! inside it is entered, no link is followed, and no program is looked up in it.

use super::Repository;
use super::command::{Git, lossy, records};
use super::repository::resolve;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{CommitId, Workspace, Worktree, WorktreeStatus};
use crate::process::platform::remove_all;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Folder {
    pub workspace: Workspace,
    pub(super) host: Arc<Host>,
    pub(super) git: Git,
}

/// What a new folder's HEAD is.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Detached { commit: &'a str },
    NewBranch { branch: &'a str, commit: &'a str },
    Branch { branch: &'a str },
}

/// Settings that override those of the user's own checkout, which could hide files from an agent or edits from Orchai.
const SETTINGS: [&str; 7] = [
    "core.sparseCheckout=false",
    "index.sparse=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "core.ignoreStat=false",
    "core.safecrlf=false",
    "worktree.useRelativePaths=false",
];

fn plain(git: Git) -> Git {
    SETTINGS.into_iter().fold(git, Git::setting)
}

impl Folder {
    pub async fn at(host: &Arc<Host>, workspace: Workspace) -> Result<Self> {
        let mut git = plain(Git::pinned(host, &workspace.path, &workspace.git_dir));
        // A filter such as `./scripts/clean` must be the user's copy of the script, so filters run in their checkout.
        // Git LFS is not such a script, and looks at the files where they are.
        let outside = Git::new(host, &workspace.git_dir).var("GIT_DIR", &workspace.git_dir);
        let filters = outside.call(["config", "-z", "--get-regexp", r"^filter\..*\.(clean|smudge|process)$"]);
        for filter in records(filters.optional().await?.unwrap_or_default().as_bytes()).map(lossy) {
            let Some((key, line)) = filter.split_once('\n').filter(|(key, _)| !key.starts_with("filter.lfs.")) else {
                continue;
            };
            let move_out = r#"cd "$ORCHAI_CHECKOUT" || exit; unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE;"#;
            git = git.setting(if line.is_empty() { format!("{key}=") } else { format!("{key}={move_out} {line}") });
        }
        Ok(Self { git: git.var("ORCHAI_CHECKOUT", &workspace.repository), workspace, host: host.clone() })
    }

    /// Whether `path` is in a folder where Orchai puts its worktrees.
    pub fn is_own(host: &Host, path: &Path) -> bool {
        ["worktrees", "scratch"].iter().any(|home| path.starts_with(host.data_dir.join(home)))
            || path.ancestors().any(|folder| folder.ends_with(super::WORKTREES))
    }

    /// Whether a checkout exists at this path. A symbolic link or an emptied folder doesn't count.
    pub fn exists(path: &Path) -> bool {
        path.symlink_metadata().is_ok_and(|found| found.is_dir())
            && std::fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some())
    }

    /// Resolves revisions to commits. `HEAD` means this folder's HEAD.
    pub async fn resolve<const N: usize>(&self, revisions: [&str; N]) -> Result<[Option<CommitId>; N]> {
        resolve(&self.refs(), revisions).await
    }

    /// Git for commands that need no files, and so work when the folder is gone.
    pub(super) fn refs(&self) -> Git {
        Git::new(&self.host, &self.workspace.git_dir).var("GIT_DIR", &self.workspace.git_dir)
    }

    /// Writes HEAD's files into a folder that has none yet.
    pub async fn fill(&self, lock: &Lock) -> Result<()> {
        let on_every_core = self.git.clone().setting("checkout.workers=0");
        on_every_core.call(["read-tree", "--reset", "-u", "HEAD"]).holding(lock).run().await?;
        self.fill_submodules(lock).await
    }

    /// Cleans a used folder, so that it is the same as a new checkout of `commit`.
    pub async fn reuse(&self, commit: &str, lock: &Lock) -> Result<()> {
        self.switch(commit, lock).await?;
        self.git.call(["clean", "--quiet", "-ffdx"]).holding(lock).run().await?;
        self.fill_submodules(lock).await
    }

    /// Like [`Self::reuse`], for a folder that nothing has written to since git did. It looks only at the files that
    /// differ between the two commits.
    pub async fn reuse_untouched(&self, commit: &str, lock: &Lock) -> Result<()> {
        // Git reads again every file that is as recent as the index, in case it was changed in that same second.
        let index = std::fs::File::options().write(true).open(self.workspace.git_dir.join("index"));
        let _ = index.and_then(|index| index.set_modified(std::time::SystemTime::now()));
        let head = std::fs::read_to_string(self.workspace.git_dir.join("HEAD")).unwrap_or_default();
        if head.trim() != commit {
            self.git.call(["read-tree", "-m", "-u", "HEAD", commit]).holding(lock).run().await?;
            self.set_head(None, commit).await?;
        }
        if self.has_submodules() { self.reuse(commit, lock).await } else { self.fill_submodules(lock).await }
    }

    /// Changes the tracked files to those of `commit`, and leaves the others.
    pub async fn switch(&self, commit: &str, lock: &Lock) -> Result<()> {
        super::fix_limits::remove_blocking_pipes(&self.workspace.path);
        self.git.call(["checkout", "--quiet", "--force", "--detach", commit]).holding(lock).run().await
    }

    /// Lists the folders that git ignores entirely. Each path ends in a slash.
    pub async fn ignored_folders(&self) -> Result<Vec<String>> {
        let call = self.git.call(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
        Ok(records(&call.bytes().await?).filter(|path| path.ends_with(b"/")).map(lossy).collect())
    }

    /// Points HEAD at `branch`, or with none straight at `commit`. No file changes.
    pub async fn set_head(&self, branch: Option<&str>, commit: &str) -> Result<()> {
        match branch {
            Some(branch) => self.refs().call(["symbolic-ref", "HEAD", &super::head_ref(branch)]).run().await,
            None => self.refs().call(["update-ref", "--no-deref", "HEAD", commit]).run().await,
        }
    }
}

impl Repository {
    pub fn workspace(&self, path: &Path, git_dir: PathBuf) -> Workspace {
        Workspace { path: path.to_owned(), git_dir, common_dir: self.common_dir.clone(), repository: self.path.clone() }
    }

    /// Registers a worktree at `path`, with no files yet.
    pub async fn register(&self, path: &Path, start: Start<'_>) -> Result<Workspace> {
        let registry = self.write_registry().await?;
        let add = plain(self.git.clone()).call(["worktree", "add", "--quiet", "--no-checkout"]);
        let add = match start {
            Start::Detached { commit } => add.arg("--detach").arg(path).arg(commit),
            Start::NewBranch { branch, commit } => add.args(["--no-track", "-b", branch]).arg(path).arg(commit),
            Start::Branch { branch } => add.arg(path).arg(branch),
        };
        add.holding(&registry).run().await?;
        let real = dunce::canonicalize(path).map_err(|cause| Error::io(msg!("action-find", path), cause))?;
        let git_dir = self.registered(&real).ok_or_else(|| Error::internal("git did not register a new worktree"))?;
        Ok(self.workspace(path, git_dir))
    }

    /// Registers a folder that is already there, leaving its files alone.
    pub async fn adopt(&self, path: &Path, start: Start<'_>) -> Result<Workspace> {
        let failed = |cause| Error::io(msg!("action-make-temporary-folder"), cause);
        let stand_in = tempfile::tempdir_in(&self.host.data_dir).map_err(failed)?;
        let registered = self.register(&stand_in.path().join(path.file_name().unwrap_or_default()), start).await?;
        let workspace = Workspace { path: path.to_owned(), ..registered };
        self.link(&workspace)?;
        Folder::at(&self.host, workspace.clone()).await?.git.call(["read-tree", "HEAD"]).run().await?;
        Ok(workspace)
    }

    /// Moves the files and the index of one worktree to another that has none yet. Returns false, with both as they were,
    /// if the system can't rename the folder.
    pub fn move_files(&self, from: &Workspace, to: &Workspace) -> Result<bool> {
        let failed = |cause| Error::io(msg!("action-create", path = to.path), cause);
        if from.path.join(".gitmodules").exists() {
            return Ok(false);
        }
        std::fs::remove_file(to.path.join(".git")).and_then(|()| std::fs::remove_dir(&to.path)).map_err(failed)?;
        let is_moved = std::fs::rename(&from.path, &to.path).is_ok();
        std::fs::create_dir_all(&to.path).map_err(failed)?;
        point_to(&to.path, &to.git_dir)?;
        if is_moved {
            std::fs::rename(from.git_dir.join("index"), to.git_dir.join("index")).map_err(failed)?;
        }
        Ok(is_moved)
    }

    /// Makes the folder and its git directory point to each other. `git worktree repair` is not used, because it trusts
    /// the folder's `.git` file.
    pub fn link(&self, workspace: &Workspace) -> Result<()> {
        let back = [workspace.path.join(".git").as_os_str().as_encoded_bytes(), b"\n"].concat();
        rewrite(&workspace.git_dir.join("gitdir"), &back)?;
        if Folder::exists(&workspace.path) { point_to(&workspace.path, &workspace.git_dir) } else { Ok(()) }
    }

    /// Deletes the folder at `path` and only its entry in git's registry. `git worktree prune` is not used, because it
    /// would also drop a worktree of the user's that is on an unplugged disk.
    pub async fn destroy(&self, path: &Path) -> Result<()> {
        let git_dir = self.registered(path);
        remove_tree(path).await?;
        if let Some(git_dir) = git_dir {
            let _registry = self.write_registry().await?;
            remove_tree(&git_dir).await?;
        }
        Ok(())
    }
}

/// Writes the `.git` file of `folder`.
pub(super) fn point_to(folder: &Path, git_dir: &Path) -> Result<()> {
    rewrite(&folder.join(".git"), &[b"gitdir: ", git_dir.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

/// Gives `file` this content, in place of whatever is there, without writing through a link.
fn rewrite(file: &Path, content: &[u8]) -> Result<()> {
    let found = file.symlink_metadata().ok();
    let may_match = found.as_ref().is_some_and(|found| found.is_file() && found.len() == content.len() as u64);
    if may_match && std::fs::read(file).is_ok_and(|current| current == content) {
        return Ok(());
    }
    let replace = || {
        if found.is_some_and(|found| found.is_dir()) {
            remove_all(file)?;
        }
        let mut fresh = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
        io::Write::write_all(&mut fresh, content)?;
        fresh.persist(file).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|cause| Error::io(msg!("action-write", path = file), cause))
}

/// Deletes whatever is at `path`, following no link.
pub async fn remove_tree(path: &Path) -> Result<()> {
    let owned = path.to_owned();
    let removed = tokio::task::spawn_blocking(move || remove_all(&owned)).await?;
    removed.map_err(|cause| Error::io(msg!("action-delete", path), cause))
}

/// Whether a worktree's folder is on the disk and complete.
pub fn is_checked_out(worktree: &Worktree) -> bool {
    worktree.status != WorktreeStatus::Deleted && worktree.git_dir.is_some() && Folder::exists(&worktree.path)
}
