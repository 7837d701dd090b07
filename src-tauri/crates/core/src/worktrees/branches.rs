//! The user's local branches, which a fix can be applied to.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Repository, head_ref, is_branch_name};
use crate::message::msg;
use crate::model::{Branch, Project, WorktreeStatus, means_branch, tidy_branch_name};
use crate::model::{BranchName, CommitId, name_some};
use crate::store::worktrees;

/// Lists the local branches, except Orchai's own. The current branch is first, then the most recently changed.
pub async fn local_branches(cx: &Context, project: &Project) -> Result<Vec<Branch>> {
    let repository = Repository::of(&cx.host, project).await?;
    let checkouts = repository.checkouts().await?;
    let describe = |name: String| {
        let checkout = checkouts.iter().find(|checkout| checkout.branch.as_deref() == Some(&name));
        let checked_out_at = checkout.map(|checkout| checkout.path.clone());
        Branch { name, current: checked_out_at.as_ref() == Some(&project.path), checked_out_at }
    };
    let mut branches: Vec<_> = users_branches(cx, project, &repository).await?.into_iter().map(describe).collect();
    branches.sort_by_key(|branch| !branch.current);
    Ok(branches)
}

async fn users_branches(cx: &Context, project: &Project, repository: &Repository) -> Result<Vec<String>> {
    let mut own = cx.store.read(|db| worktrees::existing(db, &project.id))?;
    own.retain(|worktree| worktree.status != WorktreeStatus::Deleted);
    let mut branches = repository.branches().await?;
    branches.retain(|name| own.iter().all(|worktree| worktree.branch_name != *name));
    Ok(branches)
}

/// The branch's real name and its tip.
pub(super) async fn existing(
    cx: &Context,
    project: &Project,
    repository: &Repository,
    typed: &str,
) -> Result<(BranchName, CommitId)> {
    let typed = tidy_branch_name(typed);
    let branches = users_branches(cx, project, repository).await?;
    let alike: Vec<_> = branches.iter().filter(|name| means_branch(typed, name)).collect();
    let name = match alike[..] {
        [only] => Some(only),
        _ => branches.iter().find(|name| *name == typed),
    };
    let tip = match name {
        Some(name) => repository.tip(name).await?,
        None => None,
    };
    name.map(|name| name.as_str().into()).zip(tip).ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            msg!("local-branch-missing", typed = format!("{:?}", typed)),
            msg!("local-branch-missing-hint", branches = name_some(&branches)),
        )
    })
}

/// Like [`existing`], but a branch that only the remote has counts too, as of the user's last fetch.
pub(super) async fn local_or_remote(
    cx: &Context,
    project: &Project,
    repository: &Repository,
    typed: &str,
) -> Result<(BranchName, CommitId)> {
    let missing = match existing(cx, project, repository, typed).await {
        Err(error) if error.code == ErrorCode::NotFound => error,
        found => return found,
    };
    let remote = &project.settings.remote;
    let typed = tidy_branch_name(typed);
    let typed = typed.strip_prefix(&format!("{remote}/")).unwrap_or(typed);
    let Some(name) = repository.remote_branches(remote).await?.into_iter().find(|name| means_branch(typed, name))
    else {
        return Err(missing);
    };
    let [tip] = repository.resolve([&format!("refs/remotes/{remote}/{name}")]).await?;
    Ok((name.into(), tip.ok_or(missing)?))
}

/// The real names and the tips of local or remote branches, each once.
pub async fn branch_tips(cx: &Context, project: &Project, typed: &[String]) -> Result<Vec<(BranchName, CommitId)>> {
    let (repository, mut tips) = (Repository::of(&cx.host, project).await?, Vec::new());
    for name in typed.iter().filter(|name| !name.trim().is_empty()) {
        let found = local_or_remote(cx, project, &repository, name).await?;
        if tips.iter().all(|(known, _)| *known != found.0) {
            tips.push(found);
        }
    }
    Ok(tips)
}

/// The local and remote branches that match the project's globs for release branches, most recently changed first.
pub async fn release_branches(cx: &Context, project: &Project) -> Result<Vec<String>> {
    const USUAL: &str = "{release*,stable*,maint*,support/*,lts*,*-stable,*-maintenance,v[0-9]*,[0-9]*.[0-9x]*}";
    let own = &project.settings.release_branches;
    let globs = own.iter().map(String::as_str).chain(own.is_empty().then_some(USUAL));
    let globs: Vec<_> = globs.filter_map(|glob| Some(globset::Glob::new(glob).ok()?.compile_matcher())).collect();
    let repository = Repository::of(&cx.host, project).await?;
    let mut names = users_branches(cx, project, &repository).await?;
    let mut remote = repository.remote_branches(&project.settings.remote).await?;
    remote.retain(|name| !names.contains(name));
    names.extend(remote);
    names.retain(|name| project.base_branch != *name && globs.iter().any(|glob| glob.is_match(name)));
    Ok(names)
}

/// Checks that a branch with this name can be created, and returns the name.
pub(super) async fn new_name(repository: &Repository, typed: &str) -> Result<BranchName> {
    let name = tidy_branch_name(typed);
    if !is_branch_name(name) {
        return Err(Error::invalid(
            msg!("branch-name-invalid", name = format!("{:?}", name)),
            msg!("branch-name-invalid-hint"),
        ));
    }
    // Git can't have both `a` and `a/b` as branches, and some file systems ignore case.
    let as_folder = |name: &str| format!("{}/", head_ref(name).to_lowercase());
    let clashes = |other: &&String| {
        as_folder(other).starts_with(&as_folder(name)) || as_folder(name).starts_with(&as_folder(other))
    };
    match repository.branches().await?.iter().find(clashes) {
        Some(other) => Err(Error::new(
            ErrorCode::AlreadyExists,
            msg!("branch-name-clash", name, other),
            msg!("branch-name-clash-hint"),
        )),
        None => Ok(name.into()),
    }
}
