//! The user's repository: finding it, and reading and writing its refs.

use super::command::{Git, lossy, records, text};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::{CommitId, Project, TreeId};
use crate::process::platform::path_from_bytes;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Repository {
    /// The top of the user's checkout, which may itself be a linked worktree.
    pub path: PathBuf,
    pub(super) git_dir: PathBuf,
    pub(super) common_dir: PathBuf,
    pub(super) host: Arc<Host>,
    pub(super) git: Git,
}

pub fn head_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

/// Turns a branch name into a single part of a ref name. Otherwise the private ref of a deleted branch `a` would block
/// that of a later branch `a/b`.
pub fn flat_name(name: &str) -> String {
    name.replace('%', "%25").replace('/', "%2F")
}

pub fn is_branch_name(name: &str) -> bool {
    let reserved = name.starts_with('-') || name.contains('\0') || ["HEAD", "@"].contains(&name);
    !reserved && git2::Reference::is_valid_name(&head_ref(name))
}

impl Repository {
    pub async fn of(host: &Arc<Host>, project: &Project) -> Result<Self> {
        let path = project.stand_in.as_ref().map_or(&project.path, |stand_in| &stand_in.repository);
        match Self::around(host, path).await {
            Ok(repository) if repository.path == *path => Ok(repository),
            Err(error) if error.code != ErrorCode::UnusableRepository => Err(error),
            // A repository in a parent folder is not this project's.
            Ok(_) | Err(_) => Err(Error::new(
                ErrorCode::RepositoryMissing,
                msg!("repository-missing", project = project.name, path = project.path),
                msg!("repository-missing-hint"),
            )),
        }
    }

    /// Finds the repository whose checkout contains `folder`.
    pub async fn around(host: &Arc<Host>, folder: &Path) -> Result<Self> {
        let unusable = |message, hint| Error::new(ErrorCode::UnusableRepository, message, hint);
        if !folder.is_dir() {
            let why = if folder.exists() { msg!("folder-is-file", folder) } else { msg!("folder-missing", folder) };
            return Err(unusable(why, msg!("repository-expected-hint")));
        }
        let ended = Git::new(host, folder)
            .call(["rev-parse", "--is-bare-repository", "--path-format=absolute"])
            .args(["--git-dir", "--git-common-dir", "--show-toplevel"])
            .end()
            .await?;
        let lines: Vec<_> = ended.output.stdout.split(|byte| *byte == b'\n').collect();
        let real = |line: &[u8]| {
            dunce::canonicalize(path_from_bytes(line)).map_err(|e| Error::io(msg!("action-locate-git-folders"), e))
        };
        match lines[..] {
            [b"false", git_dir, common_dir, top, b""] if ended.succeeded() => {
                let path = real(top)?;
                let git = Git::new(host, &path);
                Ok(Self { path, git_dir: real(git_dir)?, common_dir: real(common_dir)?, host: host.clone(), git })
            }
            [b"true", ..] => Err(unusable(msg!("repository-bare", folder), msg!("repository-bare-hint"))),
            [b"false", ..] => Err(unusable(msg!("repository-git-folder", folder), msg!("repository-git-folder-hint"))),
            _ => Err(unusable(
                msg!("repository-unusable", folder, reason = ended.reason()),
                msg!("repository-expected-hint"),
            )),
        }
    }

    /// A name that all checkouts of this repository have in common, and that is safe as a file name.
    pub fn shared_name(&self, purpose: &str) -> Result<String> {
        let id = git2::Oid::hash_object(git2::ObjectType::Blob, self.common_dir.as_os_str().as_encoded_bytes());
        Ok(format!("{purpose}-{}", id.map_err(Error::internal)?))
    }

    /// Resolves revisions to commits, with one run of git.
    pub async fn resolve<const N: usize>(&self, revisions: [&str; N]) -> Result<[Option<CommitId>; N]> {
        resolve(&self.git, revisions).await
    }

    /// The full id of each tree, in one run of git.
    pub async fn resolve_trees<const N: usize>(&self, trees: [&TreeId; N]) -> Result<[Option<TreeId>; N]> {
        Ok(self.resolve(trees.map(TreeId::as_str)).await?.map(|id| id.map(|id| id.as_str().into())))
    }

    pub async fn tip(&self, branch: &str) -> Result<Option<CommitId>> {
        if !is_branch_name(branch) {
            return Ok(None);
        }
        let [tip] = self.resolve([&head_ref(branch)]).await?;
        Ok(tip)
    }

    /// Lists the local branches, most recently changed first. Symbolic refs to other branches are skipped.
    pub async fn branches(&self) -> Result<Vec<String>> {
        self.names_under("refs/heads/").await
    }

    /// The remote's branches, as of the user's last fetch.
    pub async fn remote_branches(&self, remote: &str) -> Result<Vec<String>> {
        self.names_under(&format!("refs/remotes/{remote}/")).await
    }

    async fn names_under(&self, prefix: &str) -> Result<Vec<String>> {
        let format = "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)";
        let listed = self.git.call(["for-each-ref", "--sort=-committerdate", format, prefix]).text().await?;
        Ok(listed.lines().filter_map(|name| name.strip_prefix(prefix)).map(String::from).collect())
    }

    /// What a symbolic ref such as `HEAD` points to.
    pub async fn symbolic(&self, name: &str) -> Result<Option<String>> {
        self.git.call(["symbolic-ref", "--quiet", name]).optional().await
    }

    pub async fn is_ancestor(&self, ancestor: &str, of: &str) -> Result<bool> {
        Ok(self.git.call(["merge-base", "--is-ancestor", ancestor, of]).optional().await?.is_some())
    }

    /// The latest commit that `commit` shares with any of `others`.
    pub async fn merge_base(&self, commit: &str, others: &[CommitId]) -> Result<Option<CommitId>> {
        Ok(self.git.call(["merge-base", commit]).args(others).optional().await?.map(Into::into))
    }

    /// Whether a remote is known to have `commit`.
    pub async fn is_published(&self, commit: &str) -> Result<bool> {
        let holders = self.git.call(["for-each-ref", "--count=1", "--contains", commit, "refs/remotes"]).bytes();
        Ok(!holders.await?.is_empty())
    }

    /// Runs instructions of `git update-ref --stdin`, all or none.
    pub async fn update_refs(&self, instructions: &[String]) -> Result<()> {
        let input: String = instructions.iter().map(|line| format!("{line}\n")).collect();
        self.git.call(["update-ref", "--no-deref", "-m", "orchai", "--stdin"]).input(input).run().await
    }

    pub async fn delete_refs_under(&self, prefix: &str) -> Result<()> {
        let names = self.names_under(prefix).await?;
        self.update_refs(&names.iter().map(|name| format!("delete {prefix}{name}")).collect::<Vec<_>>()).await
    }

    /// The paths of all the files in a commit.
    pub async fn files_in(&self, commit: &str) -> Result<Vec<String>> {
        let listing = self.git.call(["ls-tree", "-r", "-z", "--name-only", "--end-of-options", commit]).bytes().await?;
        Ok(super::command::records(&listing).map(super::command::lossy).collect())
    }

    pub async fn tracks_something_in(&self, folder: &Path) -> Result<bool> {
        Ok(!Git::new(&self.host, folder).call(["ls-files", "-z"]).bytes().await?.is_empty())
    }

    /// The files of the checkout that git doesn't track and that match one of `globs`, or are in a folder that does.
    pub async fn untracked(&self, globs: &[String], only_ignored: bool) -> Result<Vec<String>> {
        let listed = self
            .git
            .call(["ls-files", "-z", "--others"])
            .args(only_ignored.then_some(["--ignored", "--exclude-standard"]).into_iter().flatten())
            .args(["--", ":(exclude).orchai"])
            .args(globs.iter().map(|glob| format!(":(glob){glob}")))
            .bytes()
            .await?;
        // A name that ends in a slash is a repository of its own.
        Ok(records(&listed).filter(|path| !path.ends_with(b"/")).map(lossy).collect())
    }

    /// Keeps `.orchai` out of `git status`, without touching a tracked file.
    pub fn hide_own_folder(&self) -> Result<()> {
        const RULE: &str = "/.orchai/";
        let info = self.common_dir.join("info");
        let file = info.join("exclude");
        let rules = std::fs::read(&file).unwrap_or_default();
        if text(&rules).lines().any(|line| line == RULE) {
            return Ok(());
        }
        let gap = if rules.is_empty() || rules.ends_with(b"\n") { "" } else { "\n" };
        std::fs::create_dir_all(&info)
            .and_then(|()| std::fs::File::options().append(true).create(true).open(&file))
            .and_then(|mut file| {
                let length = file.metadata()?.len();
                // A full disk must not leave half a rule, which would hide other files.
                file.write_all(format!("{gap}{RULE}\n").as_bytes()).inspect_err(|_| _ = file.set_len(length))
            })
            .map_err(|cause| Error::io(msg!("action-write", path = file), cause))
    }
}

pub(super) async fn resolve<const N: usize>(git: &Git, revisions: [&str; N]) -> Result<[Option<CommitId>; N]> {
    let input: String = revisions.iter().map(|revision| format!("{}\n", revision.replace('\n', " "))).collect();
    let answers = git.call(["cat-file", "--batch-check=%(objectname)"]).input(input).text().await?;
    let mut lines = answers.lines();
    // For an unknown revision, git prints a message instead of an id.
    Ok(revisions.map(|_| lines.next().filter(|line| !line.contains(' ')).map(CommitId::from)))
}
