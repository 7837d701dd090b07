//! Moves a fix onto the branch that it is meant for, when that has moved on.

use super::{Failure, StepRun};
use crate::delivery::{Target, defuse};
use crate::error::Result;
use crate::git::Merge;
use crate::model::{Head, Pull, Resolution, Review, ReviewAuthor, Route};
use crate::store::{reviews, subtasks};
use crate::worktrees;

/// Brings a pull request that conflicts with its base up to date.
pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let target = run.target().await?;
    let tip = run.unless_cancelled(target.tip(run.situation.target_branch())).await?;
    if tip != run.situation.with_fix()?.0.fork_commit {
        sync(run, &target, &tip).await?;
    }
    run.update_route(Route::forget_standing)?;
    run.conclude(|_| Ok(()))
}

/// Moves the fix onto `tip`. False if `tip` holds all of it already.
pub(super) async fn sync(run: &StepRun<'_>, target: &Target, tip: &str) -> Result<bool> {
    let ((worktree, fix), branch) = (run.situation.with_fix()?, run.situation.target_branch());
    let foreign = run.situation.route.pull.as_ref().filter(|pull| pull.foreign);
    let (tree, conflicts) = match (target.repository.cherry_pick_tree(&worktree.fork_commit, fix, tip).await?, foreign)
    {
        (Merge::Nothing, _) => return Ok(false),
        (Merge::Conflict { files, .. }, Some(pull)) => {
            return ask_author(run, target, pull, &files).await.map(|()| true);
        }
        (Merge::Conflict { tree, files }, None) => (tree, Some(files)),
        (Merge::Clean { tree }, _) => (tree, None),
    };
    run.log.note(match &conflicts {
        Some(files) => format!("{branch} has moved on, and conflicts in {}.", files.join(", ")),
        None => format!("{branch} has moved on. The fix merges cleanly, and is checked again."),
    });
    worktrees::reset_to(run.cx, &run.situation.project, &worktree.id, tip, &tree, |db, synced| {
        let synced = synced.unwrap_or(tip);
        if let Some(pull) = foreign {
            // Merging that head now gives these files, so there is nothing to push.
            let head =
                Head { branch: String::new(), commit: pull.head.clone(), fix: synced.to_owned(), fork: tip.to_owned() };
            subtasks::update_route(db, &run.step.ticket_id, |route| route.heads.push(head))?;
        }
        run.update_attempt(db, |attempt| {
            let progress = &mut attempt.progress;
            progress.set_up = false;
            if conflicts.is_some() || !progress.synced.iter().any(|known| known == fix) {
                progress.synced = vec![fix.to_owned()];
            }
            match conflicts {
                None => progress.synced.push(synced.to_owned()),
                Some(files) => {
                    let (of_worktree, branch) = (worktree.id.clone(), branch.to_owned());
                    progress.resolution =
                        Some(Resolution { of_worktree, branch, files, by_agent: true, staged: true, resolved: false });
                }
            }
        })
    })
    .await?;
    Ok(true)
}

/// A comment rather than a request for changes: another Orchai resolves conflicts by itself, and would otherwise send a
/// developer after them too.
async fn ask_author(run: &StepRun<'_>, target: &Target, pull: &Pull, files: &[String]) -> Result<()> {
    let body = format!(
        "This conflicts with `{}` in {}. Please merge that branch into it.",
        run.situation.target_branch(),
        files.join(", ")
    );
    let key = format!("{}-conflict-{}", run.step.ticket_id, pull.head);
    run.unless_cancelled(target.forge()?.comment(&key, pull.number, &defuse(&body))).await?;
    run.cx.store.write(|db| {
        reviews::insert(db, &Review::requesting_changes(&run.step.attempt_id, ReviewAuthor::Checks, None, body))
    })
}
