//! Removes worktrees and their branches. Their content is first saved under a ref.

use super::base::fetched_refs;
use super::checkout::holders;
use super::create::outside_home;
use super::kept::{kept_ref, rescue_all, retain, tests_refs};
use super::relocate::has_commit;
use super::snapshot::{has_edits, is_about_folder};
use super::{branch_moves, build_output, left_out, may_exist, scratch, with_owners};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Folder, Repository, WORKTREES, head_ref};
use crate::message::msg;
use crate::model::{
    Action, ApplicationState, Outcome, Project, Ticket, TicketFilter, TicketId, Worktree, WorktreeId, WorktreeStatus,
    name_some,
};
use crate::process::platform;
use crate::store::{Db, applications, attempts, tickets, worktrees};
use crate::workflow::{FixEvent, actions};
use crate::{disk, notifier, transitions};

/// Removes a worktree. If its ticket was waiting on it, that closes the ticket.
pub async fn remove(cx: &Context, id: &WorktreeId) -> Result<Worktree> {
    let (_, project, ticket) = cx.store.read(|db| {
        actions::require(Action::RemoveWorktree, &transitions::of_worktree(db, id)?)?;
        with_owners(db, id)
    })?;
    let repository = Repository::of(&cx.host, &project).await?;
    let record = |db: &Db| {
        let removed = FixEvent::WorktreeRemoved { is_applied: is_applied(db, &ticket.id)? };
        transitions::apply(db, &transitions::of_worktree(db, id)?, removed)
    };
    save_and_remove(cx, &repository, id, record).await
}

/// Closes the ticket and removes all its worktrees.
pub async fn discard(cx: &Context, ticket_id: &TicketId) -> Result<Ticket> {
    let rows = cx.store.read(|db| {
        actions::require(Action::Discard, &transitions::of_chosen(db, ticket_id)?)?;
        worktrees::of_ticket(db, ticket_id)
    })?;
    for row in rows.iter().filter(|row| may_exist(row)) {
        remove(cx, &row.id).await?;
    }
    cx.store.write(|db| {
        transitions::send_to_chosen(db, ticket_id, FixEvent::Discarded { is_applied: is_applied(db, ticket_id)? })?;
        tickets::get(db, ticket_id)
    })
}

/// Whether one of the ticket's fixes is on a branch.
fn is_applied(db: &Db, ticket_id: &TicketId) -> Result<bool> {
    Ok(applications::of_ticket(db, ticket_id)?.iter().any(|it| it.state == ApplicationState::Applied))
}

/// Saves a worktree's work, then deletes its folder and branch. `decide` runs in the transaction that marks the row as
/// deleted, and may refuse.
pub(super) async fn save_and_remove(
    cx: &Context,
    repository: &Repository,
    id: &WorktreeId,
    decide: impl FnOnce(&Db) -> Result<()>,
) -> Result<Worktree> {
    let (_lock, worktree) = super::lock(cx, id).await?;
    if !may_exist(&worktree) {
        return Ok(worktree);
    }
    let branch_tip = repository.tip(&worktree.branch_name).await?;
    let is_filled = worktree.git_dir.is_some() && worktree.path.symlink_metadata().is_ok_and(|found| found.is_dir());
    if is_filled {
        // Tests leave files that even their owner can't read.
        let path = worktree.path.clone();
        tokio::task::spawn_blocking(move || platform::restore_access(&path)).await?;
        if disk::is_full(&worktree.path) {
            build_output::free_disk_space(cx, repository, &worktree).await?;
        }
    }
    let mut instructions = Vec::new();
    let (kept, unsaved) = match rescue_all(cx, repository, &worktree).await {
        Ok((kept, paths)) => (kept, Unsaved::Paths(paths)),
        Err(error) if is_filled && is_about_folder(error.code) => {
            tracing::warn!(?error, "a worktree's folder is kept whole");
            let commits = branch_tip.as_ref().filter(|tip| *tip != worktree.tip());
            let name = commits.map(|_| kept_ref(&worktree, "removed"));
            instructions.extend(name.as_ref().zip(commits).map(|(name, tip)| format!("create {name} {tip}")));
            (name, Unsaved::WholeFolder)
        }
        Err(error) => return Err(error),
    };
    let git_dir = repository.registered(&worktree.path);
    // A repository that was cloned again lacks the fix.
    if has_commit(repository, worktree.tip()).await? {
        instructions.push(retain(id, worktree.tip()));
    }
    if !holders(repository, &worktree).await?.elsewhere {
        instructions.extend(branch_tip.map(|tip| format!("delete {} {tip}", head_ref(&worktree.branch_name))));
    }
    cx.store.write(|db| {
        decide(db)?;
        worktrees::update(db, id, |row| {
            // A second try sees a half-deleted folder, so show the ref from the first try.
            let first = row.kept_ref.take();
            row.kept_ref = if row.status == WorktreeStatus::Deleted { first.or(kept) } else { kept.or(first) };
            row.status = WorktreeStatus::Deleted;
        })
    })?;
    keep_on_disk(cx, &worktree, unsaved)?;
    // If git doesn't list a worktree at that path, whatever is there was never Orchai's.
    if git_dir.is_some() || !Folder::exists(&worktree.path) {
        repository.destroy(&worktree.path).await?;
    }
    repository.update_refs(&instructions).await?;
    cx.store.write(|db| worktrees::update(db, id, |row| row.git_dir = None))
}

/// The content of a worktree that could not be saved in a commit.
enum Unsaved {
    Paths(Vec<String>),
    WholeFolder,
}

/// Moves the unsaved files to a folder beside the worktree, and tells the user where.
fn keep_on_disk(cx: &Context, worktree: &Worktree, unsaved: Unsaved) -> Result<()> {
    let folder = left_out::kept_folder(worktree);
    match unsaved {
        Unsaved::Paths(paths) if paths.is_empty() => return Ok(()),
        Unsaved::Paths(paths) => left_out::move_out(worktree, &paths, &folder)?,
        Unsaved::WholeFolder => std::fs::rename(&worktree.path, &folder)
            .map_err(|cause| Error::io(msg!("action-write", path = folder), cause))?,
    }
    let title = msg!("files-kept-in-folder", branch = worktree.branch_name);
    let message = msg!("files-kept-in-folder-detail", folder);
    cx.store.write(|db| worktree.project_id.iter().try_for_each(|id| notifier::problem(db, id, &title, &message)))
}

/// Removes all of a project's worktrees, before the project itself is deleted. Without `force`, it fails if some work
/// is not on any of the user's branches.
pub async fn clear_project(cx: &Context, project: &Project, force: bool) -> Result<()> {
    let repository = match Repository::of(&cx.host, project).await {
        Err(error) if error.code == ErrorCode::RepositoryMissing => None,
        found => Some(found?),
    };
    if let Some(repository) = &repository {
        let _lock = repository.lock_branches().await?;
        branch_moves::recover_all(cx, project, repository).await?;
    }
    let rows = cx.store.read(|db| worktrees::existing(db, &project.id))?;
    if !force {
        refuse_unapplied(cx, project, repository.as_ref(), &rows).await?;
    }
    cx.store.write(|db| empty_queue(db, project))?;
    // If the repository is gone, the folders' content can't be saved, so the folders stay.
    if let Some(repository) = &repository {
        for row in &rows {
            save_and_remove(cx, repository, &row.id, |_| Ok(())).await?;
        }
        repository.delete_refs_under(&fetched_refs(project)).await?;
        repository.delete_refs_under(&tests_refs(project)).await?;
        let own = [project.path.join(WORKTREES), project.path.join(".orchai"), outside_home(&cx.host, &project.id)];
        for folder in own {
            // This removes the folder only if it is empty.
            let _ = std::fs::remove_dir(folder);
        }
    }
    scratch::sweep(&cx.host, &project.id, repository.as_ref(), true).await
}

/// Takes the project's tickets out of the queue, so that no engine starts one in a worktree that is about to be
/// removed.
fn empty_queue(db: &Db, project: &Project) -> Result<()> {
    for ticket in tickets::list(db, Some(&project.id), &TicketFilter::default())? {
        for attempt in attempts::of_ticket(db, &ticket.id)?.iter().filter(|attempt| attempt.state.is_open()) {
            transitions::send(db, &attempt.id, FixEvent::ProjectDeleted)?;
        }
    }
    Ok(())
}

async fn refuse_unapplied(
    cx: &Context,
    project: &Project,
    repository: Option<&Repository>,
    rows: &[Worktree],
) -> Result<()> {
    let mut unapplied = Vec::new();
    for row in rows {
        let (_, _, ticket) = cx.store.read(|db| with_owners(db, &row.id))?;
        let is_edited = match repository {
            Some(repository) => has_edits(cx, repository, &row.id).await?,
            None => false,
        };
        if is_edited || (row.fix_commit.is_some() && !is_finished_with(row, &ticket)) {
            unapplied.push(row.branch_name.to_string());
        }
    }
    if unapplied.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::UnappliedFixes,
        msg!("unapplied-fixes", project = project.name, fixes = name_some(&unapplied)),
        msg!("unapplied-fixes-hint"),
    ))
}

/// Whether the user is done with the worktree's fix: they applied, merged or discarded it, or applied a later one.
pub(super) fn is_finished_with(worktree: &Worktree, ticket: &Ticket) -> bool {
    let is_superseded = ticket.outcome == Some(Outcome::Applied) && ticket.worktree_id.as_ref() != Some(&worktree.id);
    worktree.status != WorktreeStatus::Active
        || matches!(ticket.outcome, Some(Outcome::Merged | Outcome::Discarded))
        || is_superseded
}
