//! Tries several fixes on a branch, one on top of the other, without moving it.

use super::apply::{refuse_markers, require_applicable};
use super::snapshot::has_edits;
use super::{branches, with_owners};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Merge, Repository};
use crate::message::msg;
use crate::model::{ApplyPreview, BatchRequest, CommitId, Project, WorktreeId};

const MOST_FIXES: usize = 100;

/// The result of trying a batch.
pub struct Stack {
    pub project: Project,
    /// What applying each fix would do, once those before it that apply cleanly are on the branch.
    pub previews: Vec<ApplyPreview>,
    /// The branch's tip, and a commit that adds all the clean fixes to it.
    pub tip: CommitId,
    pub top: CommitId,
}

pub async fn stack(cx: &Context, request: &BatchRequest) -> Result<Stack> {
    let first = request.fixes.first().filter(|_| request.fixes.len() <= MOST_FIXES);
    let first = first.ok_or_else(|| Error::invalid(msg!("batch-size"), msg!("batch-size-hint", limit = MOST_FIXES)))?;
    let (_, project, _) = cx.store.read(|db| with_owners(db, &first.worktree_id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let (branch, tip) = branches::existing(cx, &project, &repository, &request.branch).await?;
    repository.check_idle(&branch).await?;
    let (mut previews, mut top) = (Vec::new(), tip.clone());
    for fix in &request.fixes {
        let tried = add_fix(cx, (&project, &repository), &fix.worktree_id, &mut top).await;
        previews.push(tried.unwrap_or_else(|error| ApplyPreview::Blocked { error }));
    }
    Ok(Stack { project, previews, tip, top })
}

/// Moves `top` to a commit that adds the fix, if it applies cleanly there.
async fn add_fix(
    cx: &Context,
    (project, repository): (&Project, &Repository),
    id: &WorktreeId,
    top: &mut CommitId,
) -> Result<ApplyPreview> {
    let (worktree, owner, _) = cx.store.read(|db| require_applicable(db, id).and_then(|()| with_owners(db, id)))?;
    if owner.id != project.id {
        return Err(Error::invalid(msg!("batch-of-several-projects"), msg!("batch-of-several-projects-hint")));
    }
    if has_edits(cx, repository, id).await? {
        let message = msg!("edits-not-in-fix", path = worktree.path);
        return Err(Error::new(ErrorCode::FixChanged, message, msg!("edits-not-in-fix-hint")));
    }
    refuse_markers(repository, &worktree).await?;
    Ok(match repository.cherry_pick_tree(&worktree.fork_commit, worktree.fix()?, top).await? {
        Merge::Nothing => ApplyPreview::AlreadyApplied,
        Merge::Conflict { files, .. } => ApplyPreview::Conflict { files },
        Merge::Clean { tree } => {
            *top = repository.own_commit(&tree, top, &worktree.branch_name, worktree.created_at).await?;
            ApplyPreview::Clean
        }
    })
}
