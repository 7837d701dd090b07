//! Makes what someone else pushed the fix, to be checked and reviewed like any other.

use super::{Failure, StepRun, open_worktree};
use crate::error::{Error, Result};
use crate::model::Head;
use crate::store::{reviews, subtasks};
use crate::{evidence, workflow, worktrees};

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (cx, situation, target) = (run.cx, run.situation, run.target().await?);
    let pull = situation.route.pull.as_ref().ok_or_else(|| Error::internal("there is no pull request to take in"))?;
    let fetched =
        async { Ok((target.forge()?.fetch_pull(pull.number).await?, target.tip(situation.target_branch()).await?)) };
    let (commit, tip) = run.unless_cancelled(fetched).await?;
    let fork = target.fork_point(&commit, &tip).await?;
    let changed = worktrees::changes(cx, &situation.project, &fork, &commit).await?;
    let (worktree, _) = open_worktree(cx, situation).await?;
    worktrees::reset_to(cx, &situation.project, &worktree.id, &fork, &commit, |db, fix| {
        subtasks::update_route(db, &run.step.ticket_id, |route| {
            let branch = route.heads.last().map(|head| head.branch.clone()).unwrap_or_default();
            route.heads.push(Head {
                branch,
                commit: commit.clone(),
                fix: fix.unwrap_or(&fork).to_owned(),
                fork: fork.clone(),
            });
            for pull in route.pull.iter_mut().filter(|pull| pull.head != commit) {
                (pull.head, pull.standing) = (commit.clone(), None);
            }
        })?;
        if pull.foreign {
            workflow::pending_reviews(&situation.reviews)
                .try_for_each(|review| reviews::mark_handled(db, &review.id))?;
        }
        run.update_attempt(db, |attempt| {
            let progress = &mut attempt.progress;
            (progress.developed, progress.edited_by_hand, progress.set_up, progress.resolution) =
                (true, true, false, None);
            // Nobody named the tests, so they are known by their paths.
            progress.tests.extend(changed.into_iter().map(|file| file.path).filter(|path| evidence::is_test(path)));
        })
    })
    .await?;
    run.log.note(format!("Took in {commit:.10} from {}", pull.url));
    run.conclude(|_| Ok(()))
}
