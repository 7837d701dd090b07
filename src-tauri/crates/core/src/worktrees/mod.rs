//! Manages worktrees: creates them from the base branch, commits the fix, applies it to a branch, and removes them.
//!
//! A fix is one commit on top of its fork commit. It stays reachable under `refs/orchai/` even if the folder is
//! deleted. The database is written before git changes anything, so that every step can be repeated after a crash.

mod apply;
mod base;
mod batch;
mod branch_moves;
mod branches;
mod build_output;
mod checkout;
mod cleanup;
mod comments;
mod commit;
mod conflicts;
mod create;
mod exclusions;
mod in_base;
mod kept;
mod left_out;
mod mail;
mod overlays;
mod relocate;
mod remote_work;
mod removal;
mod reset;
mod resolution;
mod review;
mod snapshot;
mod undo;
mod unpushed;

pub use apply::{Checked, apply, apply_together, preview};
pub use base::{base_refs, fresh_base};
pub use batch::{Stack, stack};
pub use branches::{branch_tips, local_branches, release_branches};
pub use build_output::delete_output;
pub use checkout::{is_checked_out, open};
pub use cleanup::{prune, reconcile};
pub use comments::comment_threads;
pub use commit::commit_message;
pub(crate) use conflicts::merged_tree;
pub use conflicts::{conflict_markers, conflict_on_any_branch, conflict_with, merged_commit, stage_conflict};
pub use create::create;
pub use exclusions::{copy_files, exclude, generated};
pub use in_base::compare_fixes_with_base;
pub use kept::{keep, tests_ref};
pub use mail::mail_patch;
pub use overlays::copy_from_overlays;
pub use relocate::{check_repository, relocate};
pub use remote_work::{files_for_worker, receive_from_worker};
pub use removal::{clear_project, discard, remove};
pub use reset::reset_to;
pub use resolution::resolution;
pub use review::{changes, diff, diff_patch, file_versions, patch, size, state, states, versions_of_files};
pub use snapshot::{rewind, snapshot};
pub use undo::{preview_undo, undo};
pub use unpushed::unpushed;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::msg;
use crate::model::ProjectId;
use crate::model::{Project, Ticket, Worktree, WorktreeId, WorktreeStatus};
use crate::scratch;
use crate::store::{Db, projects, tickets, worktrees};
use crate::transitions;
use crate::workflow::actions;
use std::path::PathBuf;

/// Locks a worktree, so that only one process works on its folder. Returns the lock and the row, read after locking.
async fn lock(cx: &Context, id: &WorktreeId) -> Result<(Lock, Worktree)> {
    // Read the row first, so that only an id from the database is used as a file name.
    let known = cx.store.read(|db| worktrees::get(db, id))?;
    let lock = Lock::exclusive(&cx.host, &format!("worktree-{}", known.id)).await?;
    Ok((lock, cx.store.read(|db| worktrees::get(db, id))?))
}

fn with_owners(db: &Db, id: &WorktreeId) -> Result<(Worktree, Project, Ticket)> {
    let worktree = worktrees::get(db, id)?;
    let Some((project_id, ticket_id)) = worktree.project_id.as_ref().zip(worktree.ticket_id.as_ref()) else {
        return Err(Error::not_found(msg!("item-project-of-branch", branch = worktree.branch_name)));
    };
    let (project, ticket) = (projects::get(db, project_id)?, tickets::get(db, ticket_id)?);
    Ok((worktree, project, ticket))
}

/// Refuses while the engine works on the worktree's attempt, or on the chosen attempt of its ticket.
fn require_idle(db: &Db, id: &WorktreeId) -> Result<()> {
    actions::require_idle(&transitions::of_worktree(db, id)?)
}

/// Whether the worktree may still have a folder or a branch. A deleted row keeps its `git_dir` until both are gone.
fn may_exist(worktree: &Worktree) -> bool {
    worktree.status != WorktreeStatus::Deleted || worktree.git_dir.is_some()
}

/// The folders in the data folder that contain a project's worktrees and its scratch worktrees.
pub fn own_folders(host: &Host, project: &ProjectId) -> [PathBuf; 2] {
    [create::outside_home(host, project), scratch::home(host, project)]
}
