//! Finds the repository and its base branch from what the user typed.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Folder, Repository};
use crate::host::Host;
use crate::message::msg;
use crate::model::name_some;
use crate::model::{ProjectSettings, fold};
use crate::process::platform::expand_home;
use std::path::{Path, PathBuf};

/// File managers and shells copy paths with quotes around them.
pub fn unquote(typed: &str) -> &str {
    let typed = typed.trim();
    ['"', '\''].into_iter().find_map(|quote| typed.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(typed)
}

pub fn path(host: &Host, typed: &str) -> PathBuf {
    if Path::new(typed).exists() { typed.into() } else { expand_home(host, unquote(typed)) }
}

/// The repository at the folder, or the one that tracks it.
pub async fn repository(cx: &Context, typed: &str) -> Result<Repository> {
    if typed.trim().is_empty() || typed.contains("://") {
        return Err(Error::invalid(msg!("folder-not-given"), msg!("folder-not-given-hint")));
    }
    let folder = path(&cx.host, typed);
    let mut folder = dunce::canonicalize(&folder).unwrap_or(folder);
    if folder.ends_with(".git") {
        folder.pop();
    }
    let unusable = |message, hint| Err(Error::new(ErrorCode::UnusableRepository, message, hint));
    if Folder::is_own(&cx.host, &folder) {
        return unusable(msg!("folder-is-worktree", folder), msg!("folder-is-worktree-hint"));
    }
    let repository = Repository::around(&cx.host, &folder).await?;
    if repository.path.to_str().is_none() {
        return unusable(msg!("folder-not-unicode", folder), msg!("folder-not-unicode-hint"));
    }
    // Any folder is in a repository if the home folder is one.
    if repository.path != folder && !repository.tracks_something_in(&folder).await? {
        return unusable(
            msg!("folder-not-tracked", folder, repository = repository.path),
            msg!("folder-not-tracked-hint"),
        );
    }
    Ok(repository)
}

/// Checks that the remote exists. The default name is always accepted, because a repository may have no remote.
pub async fn check_remote(repository: &Repository, remote: &str) -> Result<()> {
    if remote == ProjectSettings::default().remote || repository.has_remote(remote).await? {
        return Ok(());
    }
    Err(Error::invalid(msg!("remote-unknown", remote = format!("{:?}", remote)), msg!("remote-unknown-hint")))
}

/// Finds the branch that the user typed, locally or on the remote. If they typed none, it picks the most likely one.
pub async fn base_branch(repository: &Repository, remote: &str, typed: Option<&str>) -> Result<String> {
    let mut branches = repository.branches().await?;
    for name in repository.remote_branches(remote).await? {
        if !branches.contains(&name) {
            branches.push(name);
        }
    }
    if branches.is_empty() {
        return Err(Error::new(ErrorCode::UnusableRepository, msg!("repository-empty"), msg!("repository-empty-hint")));
    }
    let exactly = |name: &str| branches.iter().find(|branch| *branch == name).cloned();
    let Some(typed) = typed.map(|typed| typed.trim().trim_end_matches('/')) else {
        let remote_refs = format!("refs/remotes/{remote}/");
        let default = repository.symbolic(&format!("{remote_refs}HEAD")).await?.unwrap_or_default();
        let current = repository.symbolic("HEAD").await?.unwrap_or_default();
        let likely =
            [default.trim_start_matches(&remote_refs), "main", "master", current.trim_start_matches("refs/heads/")];
        return Ok(likely.into_iter().find_map(exactly).unwrap_or_else(|| branches[0].clone()));
    };
    let short = typed.strip_prefix("refs/heads/").or(typed.strip_prefix(&format!("{remote}/"))).unwrap_or(typed);
    let loosely = || match branches.iter().filter(|branch| fold(branch) == fold(short)).collect::<Vec<_>>()[..] {
        [only] => Some(only.clone()),
        _ => None,
    };
    exactly(typed).or_else(|| exactly(short)).or_else(loosely).ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            msg!("branch-unknown", typed = format!("{:?}", typed)),
            msg!("branch-unknown-hint", branches = name_some(&branches)),
        )
    })
}
