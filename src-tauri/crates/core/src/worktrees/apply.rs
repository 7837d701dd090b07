//! Applies a fix to one of the user's branches, as one commit.

use super::conflicts::merged_tree;
use super::snapshot::has_edits;
use super::{branch_moves, branches, commit, require_idle, with_owners};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Merge, Repository};
use crate::message::{Message, msg};
use crate::model::{
    Action, Application, ApplicationId, ApplicationState, ApplyPreview, ApplyRequest, CommandRun, EvidenceLevel,
    Timestamp, Worktree, WorktreeId,
};
use crate::model::{CommitId, name_some};
use crate::store::{Db, applications, attempts};
use crate::transitions;
use crate::workflow::actions;

/// The result of the project's checks on a commit that [`super::merged_commit`] made.
pub struct Checked {
    pub commit: CommitId,
    pub runs: Vec<CommandRun>,
}

/// Applies a worktree's fix to a branch. With `checked`, it fails unless the result has exactly the files that were
/// checked.
pub async fn apply(
    cx: &Context,
    id: &WorktreeId,
    request: &ApplyRequest,
    checked: Option<Checked>,
) -> Result<Application> {
    let (_, project, _) = cx.store.read(|db| with_owners(db, id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let lock = repository.lock_branches().await?;
    branch_moves::recover_all(cx, &project, &repository).await?;
    let (worktree, _, _) = cx.store.read(|db| with_owners(db, id))?;
    cx.store.read(|db| require_applicable(db, id))?;
    let fix = reviewed_fix(cx, &repository, &worktree, request).await?;
    let message = match request.message.as_deref().map(commit::clean_message) {
        Some(message) => message,
        None => commit::commit_message(cx, id)?,
    };
    if message.is_empty() {
        return Err(Error::invalid(msg!("commit-message-empty"), msg!("commit-message-empty-hint")));
    }
    let (branch, old_commit) = if request.create {
        (branches::new_name(&repository, &request.branch).await?, worktree.fork_commit.clone())
    } else {
        branches::existing(cx, &project, &repository, &request.branch).await?
    };
    repository.check_idle(&branch).await?;
    let tree = merged_tree(repository.cherry_pick_tree(&worktree.fork_commit, fix, &old_commit).await?, &branch)?;
    if let Some(Checked { commit, .. }) = &checked
        && repository.resolve_trees([&commit.tree()]).await? != [Some(tree.clone())]
    {
        let message = msg!("changed-during-checks", branch);
        return Err(Error::new(ErrorCode::FixChanged, message, msg!("changed-during-checks-hint")));
    }
    let failing = if checked.is_none() { cx.store.read(|db| failing_checks(db, &worktree))? } else { None };
    let offer = commit::offer_hooks(&project, &repository).await?;
    let application = Application {
        id: ApplicationId::random(),
        worktree_id: id.clone(),
        branch,
        created_branch: request.create,
        fix_commit: fix.to_owned(),
        new_commit: commit::create(cx, &project, &repository, &tree, &old_commit, &message).await?,
        old_commit,
        state: ApplicationState::Applying,
        checks: checked.map(|checked| checked.runs).unwrap_or_default(),
        warning: None,
        applied_at: Timestamp::now(),
        undone_at: None,
    };
    cx.store.write(|db| {
        require_idle(db, id)?;
        applications::save(db, &application)
    })?;
    let mut application = branch_moves::execute(cx, &repository, &lock, application).await?;
    let warnings = [failing, application.warning.take(), offer].into_iter().flatten();
    application.warning = warnings.reduce(|first, second| first.followed_by(&second));
    Ok(application)
}

/// A warning, if the project's checks fail with the worktree's fix.
fn failing_checks(db: &Db, worktree: &Worktree) -> Result<Option<Message>> {
    let evidence = attempts::of_worktree(db, &worktree.id)?.and_then(|attempt| attempt.evidence);
    let fails = evidence.is_some_and(|it| it.level == EvidenceLevel::ChecksFail && it.commit == worktree.tip());
    Ok(fails.then(|| msg!("applied-with-failing-checks")))
}

/// Predicts the result of [`apply`] on an existing branch, and changes nothing. It ignores edits in the worktree.
pub async fn preview(cx: &Context, id: &WorktreeId, branch: &str) -> Result<ApplyPreview> {
    let (worktree, project, _) = cx.store.read(|db| with_owners(db, id))?;
    let previewed = async {
        cx.store.read(|db| require_applicable(db, id))?;
        let repository = Repository::of(&cx.host, &project).await?;
        refuse_markers(&repository, &worktree).await?;
        let (branch, tip) = branches::existing(cx, &project, &repository, branch).await?;
        repository.check_idle(&branch).await?;
        Ok(match repository.cherry_pick_tree(&worktree.fork_commit, worktree.fix()?, &tip).await? {
            Merge::Nothing => ApplyPreview::AlreadyApplied,
            Merge::Conflict { files, .. } => ApplyPreview::Conflict { files },
            Merge::Clean { tree } => {
                repository.check_move(&branch, &tip, &tree).await?;
                repository.require_identity().await?;
                ApplyPreview::Clean
            }
        })
    };
    Ok(previewed.await.unwrap_or_else(|error| ApplyPreview::Blocked { error }))
}

fn require_applicable(db: &Db, id: &WorktreeId) -> Result<()> {
    actions::require(Action::Apply, &transitions::of_worktree(db, id)?)
}

/// Returns the fix commit. Fails if it is not the one that the user reviewed, or lacks changes that they would expect.
async fn reviewed_fix<'a>(
    cx: &Context,
    repository: &Repository,
    worktree: &'a Worktree,
    request: &ApplyRequest,
) -> Result<&'a CommitId> {
    super::relocate::require_commit(repository, worktree).await?;
    if !request.without_edits && has_edits(cx, repository, &worktree.id).await? {
        return Err(Error::new(
            ErrorCode::FixChanged,
            msg!("edits-not-in-fix", path = worktree.path),
            msg!("edits-not-in-fix-hint"),
        ));
    }
    let fix = worktree.fix()?;
    if request.commit.as_ref().is_some_and(|reviewed| !names(reviewed, fix)) {
        let message = msg!("fix-changed");
        return Err(Error::new(ErrorCode::FixChanged, message, msg!("fix-changed-hint")));
    }
    refuse_markers(repository, worktree).await?;
    Ok(fix)
}

/// Whether `typed` is `commit`, or an abbreviation of it.
fn names(typed: &str, commit: &str) -> bool {
    let typed = typed.trim().to_lowercase();
    typed.len() >= 7 && commit.starts_with(&typed)
}

async fn refuse_markers(repository: &Repository, worktree: &Worktree) -> Result<()> {
    let marked = repository.new_conflict_markers(&worktree.fork_commit, worktree.fix()?).await?;
    if marked.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::ConflictMarkers,
        msg!("conflict-markers", files = name_some(&marked)),
        msg!("conflict-markers-hint"),
    ))
}
