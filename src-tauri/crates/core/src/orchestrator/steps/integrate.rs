//! Once every subtask has landed: gathers the feature branch into one fix, and has the integrator read it.

use super::{Failure, StepRun, open_worktree, plan, review, start_commit};
use crate::delivery::summary;
use crate::error::{Error, Result};
use crate::model::{Head, Outcome, Role, Stage, Verdict};
use crate::orchestrator::tree;
use crate::store::{attempts, subtasks, tickets};
use crate::{workflow, worktrees};

/// How often the integrator may add subtasks, and how many at a time.
const ROUNDS: u32 = 2;
const MOST_CORRECTIONS: usize = 10;

pub async fn gather(run: &StepRun<'_>) -> Result<(), Failure> {
    let (cx, situation) = (run.cx, run.situation);
    let (target, branch) = (run.target().await?, run.feature_branch()?);
    let (tip, base) =
        run.unless_cancelled(async { Ok((target.tip(branch).await?, start_commit(cx, situation).await?)) }).await?;
    let fork = target.fork_point(&tip, &base.commit).await?;
    if let Some(forge) = &target.forge {
        for (skipped, route) in
            situation.subtasks.iter().filter(|(subtask, _)| subtask.outcome == Some(Outcome::Discarded))
        {
            if let Some(pull) = route.pull.as_ref().filter(|pull| !pull.foreign) {
                run.unless_cancelled(forge.close_pull(pull.number)).await?;
            }
            if let Ok(number) = skipped.issue_number() {
                run.unless_cancelled(forge.close_issue(number, false)).await?;
            }
        }
    }
    let (worktree, _) = open_worktree(cx, situation).await?;
    worktrees::reseat(cx, &situation.project, &worktree.id, &fork, &tip, |db, fix| {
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

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let answer = review::read_fix(run, Role::Integrator).await?;
    let Some(Verdict::Integrator(integration)) = answer.verdict else {
        return Err(Error::internal("an integrator's answer came with no verdict").into());
    };
    let goes_on = !integration.subtasks.is_empty() && run.architecture()?.corrections < ROUNDS;
    let too_many = (integration.subtasks.len() > MOST_CORRECTIONS)
        .then(|| format!("It has more than {MOST_CORRECTIONS} corrective subtasks."));
    if let Some(fault) = too_many.or_else(|| workflow::plan_fault(&integration.subtasks)).filter(|_| goes_on) {
        return plan::send_back(run, &fault);
    }
    let id = &run.step.ticket_id;
    run.conclude(|db| {
        run.mark_requests_handled(db)?;
        tickets::set_summary(db, id, Some(&integration.summary))?;
        if goes_on {
            return run.update_architecture(db, |architecture| {
                (architecture.stage, architecture.to_create) = (Stage::Split, integration.subtasks);
                architecture.corrections += 1;
            });
        }
        let left: String = integration.subtasks.iter().map(|subtask| format!("\n- {}", subtask.title)).collect();
        let report = if left.is_empty() {
            answer.report
        } else {
            format!("{}\n\nAfter {ROUNDS} rounds of corrections, the integrator still asks for:\n{left}", answer.report)
        };
        let (plan_report, _) = tickets::reports(db, id)?;
        tickets::set_reports(db, id, plan_report.as_deref(), Some(&summary::of_tree(&tree(db, id)?, &report)))?;
        run.update_architecture(db, |architecture| architecture.stage = Stage::Finished)
    })
}
