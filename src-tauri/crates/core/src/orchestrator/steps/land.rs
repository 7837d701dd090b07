//! Lands a subtask on its parent's feature branch. It merges only a fix that sits right on that branch's tip; any other
//! is first synced, and comes back here once it has been checked again.

use super::{Failure, StepRun};
use crate::delivery::{Target, defuse};
use crate::error::{Error, ErrorCode, Result};
use crate::git::Merge;
use crate::model::{
    Head, MergeOutcome, Pull, Resolution, Review, ReviewAuthor, Route, StepKind, Timestamp, WorktreeStatus,
};
use crate::orchestrator::{Situation, watcher};
use crate::store::{self, reviews, subtasks};
use crate::workflow::Decision;
use crate::worktrees;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (id, branch, target) = (&run.step.ticket_id, run.situation.target_branch(), run.target().await?);
    // People and CI may have spoken since the last look, or an earlier try may have merged it.
    run.unless_cancelled(watcher::look(run.cx, id)).await?;
    let now = run.cx.store.read(|db| Situation::read(db, id))?;
    let landed = now.route.landed || (now.decide() == Decision::Run(StepKind::Land) && land(run, &target).await?);
    if !landed {
        return run.conclude(|_| Ok(()));
    }
    update_route(run, |route| route.landed = true)?;
    if let Some(forge) = &target.forge {
        // GitHub closes issues by itself only for merges into the default branch.
        run.unless_cancelled(forge.close_issue(now.ticket.issue_number()?, true)).await?;
    }
    run.log.note(format!("Landed on {branch}."));
    run.conclude(|db| {
        if let Some(worktree) = &now.worktree {
            store::worktrees::update(db, &worktree.id, |row| {
                if row.status == WorktreeStatus::Active {
                    (row.status, row.merged_at, row.merged_into) =
                        (WorktreeStatus::Merged, Some(Timestamp::now()), Some(branch.to_owned()));
                }
            })?;
        }
        subtasks::update_route(db, id, |route| route.landing = false)
    })
}

/// Brings a pull request that conflicts with its base up to date.
pub async fn resync(run: &StepRun<'_>) -> Result<(), Failure> {
    let target = run.target().await?;
    let tip = run.unless_cancelled(target.tip(run.situation.target_branch())).await?;
    if tip != run.situation.with_fix()?.0.fork_commit {
        sync(run, &target, &tip).await?;
    }
    update_route(run, forget_standing)?;
    run.conclude(|_| Ok(()))
}

/// Whether the feature branch now holds the fix.
async fn land(run: &StepRun<'_>, target: &Target) -> Result<bool> {
    let ((worktree, fix), branch) = (run.situation.with_fix()?, run.situation.target_branch());
    let tip = run.unless_cancelled(target.tip(branch)).await?;
    let pull = run.situation.route.pull.as_ref();
    if tip != worktree.fork_commit {
        let already_there = !sync(run, target, &tip).await?;
        if let Some(pull) = pull.filter(|pull| already_there && !pull.foreign) {
            run.unless_cancelled(target.forge()?.close_pull(pull.number)).await?;
        }
        return Ok(already_there);
    }
    let Some(pull) = pull else {
        let commit =
            target.repository.shared_commit(fix, &[&tip], &worktrees::commit_message(run.cx, &worktree.id)?).await?;
        return target.move_local(branch, Some(&tip), &commit).await.map(|()| true);
    };
    let refused = |reason: &str| {
        Error::new(
            ErrorCode::Rejected,
            format!("GitHub would not merge {}: {reason}", pull.url),
            "Mend that or merge it yourself, then retry the subtask.",
        )
    };
    match run.unless_cancelled(target.forge()?.merge(pull.number, &pull.head)).await? {
        MergeOutcome::Merged { .. } => Ok(true),
        MergeOutcome::HeadMoved => update_route(run, forget_standing).map(|()| false),
        MergeOutcome::Conflict if run.unless_cancelled(target.tip(branch)).await? != tip => Ok(false),
        MergeOutcome::Conflict => Err(refused("it finds a conflict.")),
        MergeOutcome::Blocked { reason } => Err(refused(&reason)),
    }
}

/// Moves the fix onto `tip`. False if `tip` holds all of it already.
async fn sync(run: &StepRun<'_>, target: &Target, tip: &str) -> Result<bool> {
    let ((worktree, fix), branch) = (run.situation.with_fix()?, run.situation.target_branch());
    let foreign = run.situation.route.pull.as_ref().filter(|pull| pull.foreign);
    let (tree, conflicts) = match (target.repository.carry(&worktree.fork_commit, fix, tip).await?, foreign) {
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
    worktrees::reseat(run.cx, &run.situation.project, &worktree.id, tip, &tree, |db, synced| {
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

fn forget_standing(route: &mut Route) {
    route.pull.iter_mut().for_each(|pull| pull.standing = None);
}

fn update_route(run: &StepRun<'_>, change: impl FnOnce(&mut Route)) -> Result<()> {
    run.cx.store.write(|db| subtasks::update_route(db, &run.step.ticket_id, change))
}
