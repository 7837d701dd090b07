//! Checks out submodules in Orchai's folders. Each submodule that the user has checked out is cloned from their copy.
//! This needs no network, and doesn't change their configuration.

use super::command::{Git, lossy};
use super::folder::point_to;
use super::status::{GITLINK, index_entries};
use super::{Folder, Repository, remove_tree};
use crate::error::{Error, ErrorCode, Result};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{CommitId, Workspace};
use crate::process::platform::path_from_bytes;
use std::path::{Path, PathBuf};

struct Submodule {
    relative: PathBuf,
    commit: CommitId,
}

/// Joins `relative` to `root`. Returns None if a symbolic link leads elsewhere.
fn inside(root: &Path, relative: &Path) -> Option<PathBuf> {
    let path = root.join(relative);
    (dunce::canonicalize(&path).ok()? == path).then_some(path)
}

impl Folder {
    async fn submodules(&self) -> Result<Vec<Submodule>> {
        if !self.workspace.path.join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let entries = index_entries(&self.git).await?.into_iter();
        let submodule = |entry: super::status::Entry| {
            let commit = entry.content.strip_prefix(GITLINK)?.trim().to_owned();
            Some(Submodule { relative: path_from_bytes(&entry.path), commit: commit.into() })
        };
        // Under `.orchai` the user's checkout contains agents' folders, not submodules.
        let entries = entries.filter(|entry| !lossy(&entry.path).to_lowercase().starts_with(".orchai/"));
        Ok(entries.filter_map(submodule).collect())
    }

    /// The user's own checkout of a submodule.
    async fn users_copy(&self, relative: &Path) -> Result<Option<Repository>> {
        match inside(&self.workspace.repository, relative).filter(|path| path.join(".git").exists()) {
            Some(path) => Ok(Some(Repository::around(&self.host, &path).await?).filter(|found| found.path == path)),
            None => Ok(None),
        }
    }

    pub(super) async fn fill_submodules(&self, lock: &Lock) -> Result<()> {
        self.fill_these(self.submodules().await?, lock).await
    }

    /// Checks out again the submodules that are not at the commit recorded in the index.
    pub(super) async fn follow_submodules(&self, lock: &Lock) -> Result<()> {
        let mut stale = self.submodules().await?;
        for (Submodule { relative, commit }, folder) in self.filled_submodules().await? {
            if folder.resolve(["HEAD"]).await? == [Some(commit)] {
                stale.retain(|other| other.relative != relative);
            }
        }
        self.fill_these(stale, lock).await
    }

    pub fn has_submodules(&self) -> bool {
        self.workspace.git_dir.join("modules").exists()
    }

    async fn fill_these(&self, submodules: Vec<Submodule>, lock: &Lock) -> Result<()> {
        for Submodule { relative, commit } in submodules {
            let Some((source, path)) = self.users_copy(&relative).await?.zip(inside(&self.workspace.path, &relative))
            else {
                continue;
            };
            if source.resolve([&commit]).await? == [None] {
                source.fetch("origin", &commit).await.map_err(|error| {
                    let message = msg!("submodule-lacks-commit", path = relative, commit, error = error.message);
                    Error::new(ErrorCode::Git, message, msg!("submodule-lacks-commit-hint"))
                })?;
            }
            let git_dir = self.workspace.git_dir.join("modules").join(&relative);
            remove_tree(&path).await?;
            remove_tree(&git_dir).await?;
            std::fs::create_dir_all(git_dir.parent().unwrap_or(&git_dir))
                .map_err(|cause| Error::io(msg!("action-create", path = git_dir), cause))?;
            let clone =
                Git::new(&self.host, &source.path).call(["clone", "--quiet", "--no-checkout", "--origin=origin"]);
            clone.arg("--separate-git-dir").args([&git_dir, &source.path, &path]).holding(lock).run().await?;
            let folder = self.submodule_at(path, git_dir, source.path).await?;
            folder.set_head(None, &commit).await?;
            Box::pin(folder.fill(lock)).await?;
        }
        Ok(())
    }

    async fn submodule_at(&self, path: PathBuf, git_dir: PathBuf, repository: PathBuf) -> Result<Self> {
        Self::at(&self.host, Workspace { path, common_dir: git_dir.clone(), git_dir, repository }).await
    }

    /// The submodules that have a git directory of Orchai's, or one that `git submodule update` made.
    async fn filled_submodules(&self) -> Result<Vec<(Submodule, Self)>> {
        let modules = self.workspace.git_dir.join("modules");
        if !self.has_submodules() {
            return Ok(Vec::new());
        }
        let mut filled = Vec::new();
        for submodule in self.submodules().await? {
            let Some(path) = inside(&self.workspace.path, &submodule.relative) else { continue };
            let git_dirs = [Some(modules.join(&submodule.relative)), named_git_dir(&path)].into_iter().flatten();
            let mut trusted = git_dirs.filter(|git_dir| git_dir.starts_with(&modules));
            if let Some(git_dir) = trusted.find(|git_dir| git_dir.join("HEAD").exists()) {
                let users = inside(&self.workspace.repository, &submodule.relative);
                let folder =
                    self.submodule_at(path, git_dir, users.unwrap_or(self.workspace.repository.clone())).await?;
                filled.push((submodule, folder));
            }
        }
        Ok(filled)
    }

    /// Points each submodule at its git directory again, after the repository has moved.
    pub async fn link_submodules(&self) -> Result<()> {
        for (_, folder) in self.filled_submodules().await? {
            point_to(&folder.workspace.path, &folder.workspace.git_dir)?;
            Box::pin(folder.link_submodules()).await?;
        }
        Ok(())
    }

    /// Copies the commits and edits made inside submodules to the user's own copy of each, under the ref `name`. If the
    /// user has no copy, they go to `repository`. Returns whether there were any.
    pub async fn rescue_submodules(&self, repository: &Repository, name: &str) -> Result<bool> {
        let mut rescued = false;
        for (number, (submodule, folder)) in self.filled_submodules().await?.into_iter().enumerate() {
            let own_ref = format!("{name}-submodule-{number}");
            rescued |= Box::pin(folder.rescue_submodules(repository, &own_ref)).await?;
            let refs = folder.refs();
            let unshared = refs.call(["rev-list", "--branches", "--not", "--remotes"]).text().await?;
            let branches = refs.call(["rev-parse", "--branches"]).text().await?;
            let tips: Vec<_> = branches.lines().filter(|tip| unshared.contains(tip)).map(CommitId::from).collect();
            let users = self.users_copy(&submodule.relative).await?;
            let (target, target_ref) = users.as_ref().map_or((repository, own_ref.as_str()), |users| (users, name));
            // The index may name a commit that was made here, and that nobody else has.
            let [shared] = target.resolve([&submodule.commit]).await?;
            let saved = shared.as_deref().unwrap_or("refs/remotes/origin/HEAD");
            if let Some(commit) = folder.rescue(saved, &tips, &[], &[], "Work left in a submodule").await? {
                refs.call(["update-ref", "refs/orchai/rescued", &commit]).run().await?;
                let source = folder.workspace.git_dir.to_string_lossy();
                target.fetch(&source, &format!("+refs/orchai/rescued:{target_ref}")).await?;
                rescued = true;
            }
        }
        Ok(rescued)
    }
}

/// Reads the path in the folder's `.git` file. The caller must not trust it.
fn named_git_dir(folder: &Path) -> Option<PathBuf> {
    let file = folder.join(".git");
    file.symlink_metadata().ok().filter(|found| found.is_file() && found.len() < 4096)?;
    let content = std::fs::read(file).ok()?;
    dunce::canonicalize(folder.join(path_from_bytes(content.strip_prefix(b"gitdir: ")?.trim_ascii_end()))).ok()
}
