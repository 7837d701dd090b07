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
use crate::model::{BatchId, CommitId, Outcome, name_some};
use crate::store::{Db, applications, attempts, subtasks};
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
    let mut applied = apply_together(cx, &[(id.clone(), request.clone())], checked).await?;
    applied.pop().ok_or_else(|| Error::internal("an apply made no application"))
}

/// Like [`apply`], for fixes of one project that all go to the branch of the first request. The branch moves once, so
/// either all are applied or none is.
pub async fn apply_together(
    cx: &Context,
    fixes: &[(WorktreeId, ApplyRequest)],
    checked: Option<Checked>,
) -> Result<Vec<Application>> {
    let Some((first_id, first_request)) = fixes.first() else { return Ok(Vec::new()) };
    let (_, project, _) = cx.store.read(|db| with_owners(db, first_id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let lock = repository.lock_branches().await?;
    branch_moves::recover_all(cx, &project, &repository).await?;
    let mut reviewed = Vec::new();
    for (id, request) in fixes {
        reviewed.push(prepare(cx, &repository, id, request).await?);
    }
    let (branch, mut tip) = match &reviewed[..] {
        [(worktree, _), ..] if first_request.create => {
            (branches::new_name(&repository, &first_request.branch).await?, worktree.fork_commit.clone())
        }
        _ => branches::existing(cx, &project, &repository, &first_request.branch).await?,
    };
    repository.check_idle(&branch).await?;
    let batch_id = (fixes.len() > 1).then(BatchId::random);
    let (mut together, mut warnings) = (Vec::new(), Vec::new());
    for (place, (worktree, message)) in reviewed.iter().enumerate() {
        let tree =
            merged_tree(repository.cherry_pick_tree(&worktree.fork_commit, worktree.fix()?, &tip).await?, &branch)?;
        if let Some(Checked { commit, .. }) = checked.as_ref().filter(|_| place + 1 == reviewed.len())
            && repository.resolve_trees([&commit.tree()]).await? != [Some(tree.clone())]
        {
            let message = msg!("changed-during-checks", branch);
            return Err(Error::new(ErrorCode::FixChanged, message, msg!("changed-during-checks-hint")));
        }
        warnings.extend(if checked.is_none() { cx.store.read(|db| failing_checks(db, worktree))? } else { None });
        warnings.extend(cx.store.read(|db| skipped_subtasks(db, worktree))?);
        let new_commit = commit::create(cx, &project, &repository, &tree, &tip, message).await?;
        together.push(Application {
            id: ApplicationId::random(),
            worktree_id: worktree.id.clone(),
            branch: branch.clone(),
            created_branch: first_request.create && place == 0,
            fix_commit: worktree.fix()?.to_owned(),
            old_commit: std::mem::replace(&mut tip, new_commit.clone()),
            new_commit,
            state: ApplicationState::Applying,
            checks: checked.as_ref().map(|checked| checked.runs.clone()).unwrap_or_default(),
            warning: None,
            applied_at: Timestamp::now(),
            undone_at: None,
            batch_id: batch_id.clone(),
        });
    }
    let offer = commit::offer_hooks(&project, &repository).await?;
    cx.store.write(|db| {
        together.iter().try_for_each(|it| require_idle(db, &it.worktree_id).and_then(|()| applications::save(db, it)))
    })?;
    let mut applied = branch_moves::execute(cx, &repository, &lock, together).await?;
    if let Some(last) = applied.last_mut() {
        warnings.dedup();
        let warnings = warnings.into_iter().chain(last.warning.take()).chain(offer);
        last.warning = warnings.reduce(|first, second| first.followed_by(&second));
    }
    Ok(applied)
}

/// Checks that a fix may be applied as requested. Returns its worktree and its commit message.
async fn prepare(
    cx: &Context,
    repository: &Repository,
    id: &WorktreeId,
    request: &ApplyRequest,
) -> Result<(Worktree, String)> {
    let (worktree, _, _) = cx.store.read(|db| with_owners(db, id))?;
    cx.store.read(|db| require_applicable(db, id))?;
    require_reviewed_fix(cx, repository, &worktree, request).await?;
    let message = match request.message.as_deref().map(commit::clean_message) {
        Some(message) => message,
        None => commit::commit_message(cx, id)?,
    };
    if message.is_empty() {
        return Err(Error::invalid(msg!("commit-message-empty"), msg!("commit-message-empty-hint")));
    }
    Ok((worktree, message))
}

/// A warning, if the fix is an Architect's and lacks the work of some subtasks.
fn skipped_subtasks(db: &Db, worktree: &Worktree) -> Result<Option<Message>> {
    let Some(ticket_id) = &worktree.ticket_id else { return Ok(None) };
    let skipped = subtasks::descendants(db, ticket_id)?.into_iter().filter(|it| it.outcome == Some(Outcome::Discarded));
    let titles: Vec<_> = skipped.map(|subtask| subtask.title).collect();
    Ok((!titles.is_empty()).then(|| msg!("applied-without-subtasks", titles = name_some(&titles))))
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

pub(super) fn require_applicable(db: &Db, id: &WorktreeId) -> Result<()> {
    actions::require(Action::Apply, &transitions::of_worktree(db, id)?)
}

/// Fails if the fix is not the one that the user reviewed, or lacks changes that they would expect.
async fn require_reviewed_fix(
    cx: &Context,
    repository: &Repository,
    worktree: &Worktree,
    request: &ApplyRequest,
) -> Result<()> {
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
    refuse_markers(repository, worktree).await
}

/// Whether `typed` is `commit`, or an abbreviation of it.
fn names(typed: &str, commit: &str) -> bool {
    let typed = typed.trim().to_lowercase();
    typed.len() >= 7 && commit.starts_with(&typed)
}

pub(super) async fn refuse_markers(repository: &Repository, worktree: &Worktree) -> Result<()> {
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
