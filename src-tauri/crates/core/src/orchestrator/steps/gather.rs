//! Once every subtask has landed, makes the feature branch one fix.

use super::{Failure, StepRun, open_worktree, start_commit};
use crate::error::Result;
use crate::model::{Head, Outcome, Stage};
use crate::store::{attempts, subtasks};
use crate::worktrees;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (cx, situation) = (run.cx, run.situation);
    let (target, branch) = (run.target().await?, run.feature_branch()?);
    let (tip, base) =
        run.unless_cancelled(async { Ok((target.tip(branch).await?, start_commit(cx, situation).await?)) }).await?;
    let fork = target.fork_point(&tip, &base.commit).await?;
    if let Some(forge) = &target.forge {
        for (skipped, route) in
            situation.subtasks.iter().filter(|(subtask, _)| subtask.outcome == Some(Outcome::Discarded))
        {
            run.unless_cancelled(forge.withdraw(skipped, route)).await?;
        }
    }
    let (worktree, _) = open_worktree(cx, situation).await?;
    worktrees::reset_to(cx, &situation.project, &worktree.id, &fork, &tip, |db, fix| {
        let landed = situation.subtasks.iter().filter(|(subtask, _)| subtask.outcome == Some(Outcome::Merged));
        let tests = landed
            .map(|(subtask, _)| Ok(attempts::current(db, &subtask.id)?.progress.tests))
            .collect::<Result<Vec<_>>>()?;
        if let Some(fix) = fix.filter(|_| target.forge.is_some()) {
            let head = Head { branch: branch.to_owned(), commit: tip.clone(), fix: fix.to_owned(), fork: fork.clone() };
            subtasks::update_route(db, &run.step.ticket_id, |route| route.heads.push(head))?;
        }
        run.update_attempt(db, |attempt| {
            (attempt.progress.developed, attempt.progress.set_up, attempt.progress.tests) =
                (true, false, tests.concat());
        })?;
        run.update_architecture(db, |architecture| {
            (architecture.stage, architecture.gathered) = (Stage::Integrate, fix.map(str::to_owned))
        })
    })
    .await?;
    run.conclude(|_| Ok(()))
}
