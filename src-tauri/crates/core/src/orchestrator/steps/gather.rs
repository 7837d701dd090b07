//! The gather step: once every subtask has landed, turns the feature branch into one fix.

use super::{StepFailure, StepRun, open_worktree, start_commit};
use crate::error::Result;
use crate::model::{Head, Outcome};
use crate::store::attempts;
use crate::workflow::StepEvent;
use crate::worktrees;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (cx, snapshot) = (run.cx, run.snapshot);
    let (target, branch) = (run.target_of_subtasks().await?, run.feature_branch()?);
    let (tip, base) =
        run.unless_cancelled(async { Ok((target.tip(branch).await?, start_commit(cx, snapshot).await?)) }).await?;
    let fork = target.fork_point(&tip, &base.commit).await?;
    if let Some(publisher) = &target.publisher {
        for (skipped, delivery) in
            snapshot.subtasks.iter().filter(|(subtask, _)| subtask.outcome == Some(Outcome::Discarded))
        {
            run.unless_cancelled(publisher.withdraw(skipped, delivery)).await?;
        }
    }
    let (worktree, _) = open_worktree(cx, snapshot).await?;
    worktrees::reset_to(cx, &snapshot.project, &worktree.id, &fork, &tip.tree(), |db, fix| {
        let landed = snapshot.subtasks.iter().filter(|(subtask, _)| subtask.outcome == Some(Outcome::Merged));
        let tests = landed.map(|(subtask, _)| Ok(attempts::get(db, &subtask.chosen_attempt_id)?.facts.tests));
        let tests = tests.collect::<Result<Vec<_>>>()?.concat();
        let head = fix.filter(|_| target.publisher.is_some()).map(|fix| Head {
            branch: branch.to_owned(),
            commit: tip.clone(),
            fix: fix.to_owned(),
            fork: fork.clone(),
        });
        run.record_in(db, StepEvent::Gathered { head, tests })
    })
    .await?;
    run.conclude([])
}
