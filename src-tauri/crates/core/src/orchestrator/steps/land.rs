//! The land step: merges a subtask into its parent's feature branch. It merges only a fix that is directly on that
//! branch's tip. Any other fix is first synced and checked again, and then comes back to this step.

use super::sync::sync;
use super::{StepFailure, StepRun};
use crate::delivery::Target;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{MergeOutcome, StepKind, Timestamp, WorktreeStatus};
use crate::orchestrator::poll_pull_request;
use crate::workflow::{Decision, StepEvent, decide};
use crate::{store, transitions, worktrees};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (id, branch, target) = (&run.step.ticket_id, run.snapshot.target_branch(), run.target().await?);
    // People or CI may have responded since the last poll, or an earlier try may have merged it.
    run.unless_cancelled(poll_pull_request(run.cx, id)).await?;
    let now = run.cx.store.read(|db| transitions::read(db, &run.step.attempt_id))?;
    let landed = now.attempt.delivery.landing.is_merged()
        || (decide(&now) == Decision::Run(StepKind::Land) && land(run, &target).await?);
    if !landed {
        return run.conclude([]);
    }
    run.record(StepEvent::Merged)?;
    if now.attempt.delivery.has_sub_issues() {
        // GitHub closes issues by itself only for merges into the default branch.
        run.unless_cancelled(target.publisher()?.close_issue(now.ticket.issue_number()?, true)).await?;
    }
    run.log.note(msg!("note-landed", branch));
    run.conclude_with(|db| {
        if let Some(worktree) = &now.worktree {
            store::worktrees::update(db, &worktree.id, |row| {
                if row.status == WorktreeStatus::Active {
                    (row.status, row.merged_at, row.merged_into) =
                        (WorktreeStatus::Merged, Some(Timestamp::now()), Some(branch.to_owned()));
                }
            })?;
        }
        run.record_in(db, StepEvent::Landed)
    })
}

/// Tries to land the fix. Returns whether the feature branch now contains it.
async fn land(run: &StepRun<'_>, target: &Target) -> Result<bool> {
    let ((worktree, fix), branch) = (run.snapshot.with_fix()?, run.snapshot.target_branch());
    let tip = run.unless_cancelled(target.tip(branch)).await?;
    let pull = run.snapshot.attempt.delivery.pull_request.as_ref();
    if tip != worktree.fork_commit {
        let already_there = !sync(run, target, &tip).await?;
        if let Some(pull) = pull.filter(|pull| already_there && !pull.foreign) {
            run.unless_cancelled(target.publisher()?.close_pull(pull.number)).await?;
        }
        return Ok(already_there);
    }
    let Some(pull) = pull else {
        let commit = target
            .repository
            .shared_commit(&fix.tree(), &[&tip], &worktrees::commit_message(run.cx, &worktree.id)?)
            .await?;
        return target.move_local(branch, Some(&tip), &commit).await.map(|()| true);
    };
    let refused = |reason: Message| {
        Error::new(ErrorCode::Rejected, msg!("merge-refused", url = pull.url, reason), msg!("merge-refused-hint"))
    };
    match run.unless_cancelled(target.publisher()?.merge(pull.number, &pull.head)).await? {
        MergeOutcome::Merged { .. } => Ok(true),
        MergeOutcome::MergedAnother { merged } => Err(Error::new(
            ErrorCode::FixChanged,
            msg!(
                "merged-another-commit",
                url = pull.url,
                merged = format!("{merged:.10}"),
                reviewed = format!("{:.10}", pull.head)
            ),
            msg!("merged-another-commit-hint", branch),
        )),
        MergeOutcome::HeadMoved => run.record(StepEvent::PullRequestOutdated).map(|()| false),
        MergeOutcome::Conflict if run.unless_cancelled(target.tip(branch)).await? != tip => Ok(false),
        MergeOutcome::Conflict => Err(refused(msg!("merge-conflict-reason"))),
        MergeOutcome::Blocked { reason } => Err(refused(reason)),
    }
}
