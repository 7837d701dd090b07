//! Chooses the path and branch name of a new worktree, and inserts its row. [`super::open`] creates the folder and the
//! branch.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::{Repository, WORKTREES};
use crate::host::Host;
use crate::message::msg;
use crate::model::ProjectId;
use crate::model::{CommitId, Project, Ticket, Timestamp, Worktree, WorktreeId, WorktreeStatus};
use crate::store::{Db, worktrees};
use std::collections::HashSet;
use std::path::PathBuf;

/// The folder for a project's worktrees when they are stored outside its checkout.
pub(super) fn outside_home(host: &Host, project: &ProjectId) -> PathBuf {
    host.data_dir.join("worktrees").join(&project.0)
}

/// Inserts the row of a new worktree. `link` runs in the same transaction.
pub async fn create(
    cx: &Context,
    project: &Project,
    ticket: &Ticket,
    fork: &CommitId,
    link: impl FnOnce(&Db, &Worktree) -> Result<()> + Send,
) -> Result<Worktree> {
    let repository = Repository::of(&cx.host, project).await?;
    let home = if project.settings.worktrees_outside {
        outside_home(&cx.host, &project.id)
    } else {
        // The user may have made `.orchai` a link to another disk, and git records real paths.
        let own = project.path.join(WORKTREES);
        repository.hide_own_folder()?;
        let real = std::fs::create_dir_all(&own).and_then(|()| dunce::canonicalize(&own));
        real.map_err(|cause| Error::io(msg!("action-create", path = own), cause))?
    };
    let branches = repository.branches().await?;
    let stem = ticket.artifact_id.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    cx.store.write(|db| {
        let taken: HashSet<_> = branches.iter().map(|name| name.to_lowercase()).collect();
        // Git can't create `orchai/…` if a branch named `orchai` exists.
        let prefix = if taken.contains("orchai") { "orchai-" } else { "orchai/" };
        let mut number = 0;
        let (branch_name, path) = loop {
            number += 1;
            let name = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
            let (branch, path) = (format!("{prefix}{name}"), home.join(format!("orchai-{name}")));
            let under = format!("{}/", branch.to_lowercase());
            let branch_is_free = !taken.iter().any(|other| format!("{other}/").starts_with(&under));
            let path_is_free = path.symlink_metadata().is_err() && repository.registered(&path).is_none();
            if branch_is_free && path_is_free && !worktrees::is_taken(db, &project.id, &branch, &path)? {
                break (branch, path);
            }
        };
        let worktree = Worktree {
            id: WorktreeId::random(),
            project_id: Some(project.id.clone()),
            ticket_id: Some(ticket.id.clone()),
            path,
            git_dir: None,
            branch_name: branch_name.into(),
            status: WorktreeStatus::Active,
            fork_commit: fork.to_owned(),
            fix_commit: None,
            kept_ref: None,
            created_at: Timestamp::now(),
            merged_at: None,
            merged_into: None,
        };
        worktrees::insert(db, &worktree)?;
        link(db, &worktree)?;
        Ok(worktree)
    })
}
