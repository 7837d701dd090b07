//! The sync step: moves a fix onto the new tip of the branch that it is meant for.

use super::{StepFailure, StepRun};
use crate::delivery::Target;
use crate::error::Result;
use crate::git::Merge;
use crate::message::msg;
use crate::model::{CommitId, PullRequest};
use crate::workflow::StepEvent;
use crate::worktrees;

/// Brings a pull request that conflicts with its base up to date.
pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let target = run.target().await?;
    let tip = run.unless_cancelled(target.tip(run.snapshot.target_branch())).await?;
    if tip != run.snapshot.with_fix()?.0.fork_commit {
        sync(run, &target, &tip).await?;
    }
    run.conclude([StepEvent::PullRequestOutdated])
}

/// Moves the fix onto `tip`. Returns false if `tip` already contains all of it.
pub(super) async fn sync(run: &StepRun<'_>, target: &Target, tip: &CommitId) -> Result<bool> {
    let ((worktree, fix), branch) = (run.snapshot.with_fix()?, run.snapshot.target_branch());
    let foreign = run.snapshot.attempt.delivery.pull_request.as_ref().filter(|pull| pull.foreign);
    let (tree, conflicts) = match (target.repository.cherry_pick_tree(&worktree.fork_commit, fix, tip).await?, foreign)
    {
        (Merge::Nothing, _) => return Ok(false),
        (Merge::Conflict { files, .. }, Some(pull)) => {
            return ask_author(run, target, pull, &files).await.map(|()| true);
        }
        (Merge::Conflict { tree, files }, None) => {
            let sides = [branch.as_str(), &worktree.branch_name];
            (target.repository.name_conflict_sides(&tree, &files, sides).await?, Some(files))
        }
        (Merge::Clean { tree }, _) => (tree, None),
    };
    run.log.note(match &conflicts {
        Some(files) => msg!("note-base-moved-conflict", branch, files),
        None => msg!("note-base-moved", branch),
    });
    let synced = StepEvent::Synced { former_fix: fix.to_owned(), conflicts };
    worktrees::reset_to(run.cx, &run.snapshot.project, &worktree.id, tip, &tree, |db, _| run.record_in(db, synced))
        .await?;
    Ok(true)
}

/// Asks the author of a pull request to resolve its conflict.
///
/// It is a comment rather than a request for changes: another Orchai resolves conflicts by itself, and would otherwise
/// send a developer after them too.
async fn ask_author(run: &StepRun<'_>, target: &Target, pull: &PullRequest, files: &[String]) -> Result<()> {
    let body = format!(
        "This conflicts with `{}` in {}. Please merge that branch into it.",
        run.snapshot.target_branch(),
        files.join(", ")
    );
    let key = format!("{}-conflict-{}", run.step.ticket_id, pull.head);
    run.unless_cancelled(target.publisher()?.comment(&key, pull.number, &body)).await?;
    run.record(StepEvent::AuthorAsked(body))
}
