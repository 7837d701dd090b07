//! The planner classifies the ticket and splits it. Nothing is created until its plan is known to be sound.

use super::{Failure, StepRun, start_commit};
use crate::delivery::Target;
use crate::error::{Error, ErrorCode, Result};
use crate::model::{AnalystVerdict, BranchChoice, PlanKind, Review, ReviewAuthor, Role, Stage, Verdict};
use crate::store::{reviews, steps, tickets};
use crate::workflow;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let options = &run.architecture()?.options;
    let answer = match run.recorded_answer()? {
        Some(answer) => answer,
        None => {
            let commit = run.unless_cancelled(commit_to_plan_on(run)).await?;
            run.ask_about(Role::Planner, &commit, None).await?
        }
    };
    let Some(Verdict::Planner(plan)) = answer.verdict else {
        return Err(Error::internal("a planner's answer came with no plan").into());
    };
    let count = plan.subtasks.len();
    let stage = match plan.kind {
        PlanKind::WontFix => Stage::WontFix,
        _ if options.review_plan => Stage::Approve,
        _ if count > 1 || !run.situation.subtasks.is_empty() => Stage::Split,
        _ => Stage::Finished,
    };
    let miscounted = (count > 1 && count != options.split_by as usize)
        .then(|| format!("It has {count} subtasks instead of {}.", options.split_by));
    if let Some(fault) = miscounted.or_else(|| workflow::plan_fault(&plan.subtasks)).filter(|_| stage != Stage::WontFix)
    {
        return send_back(run, &fault);
    }
    run.conclude(|db| {
        tickets::set_reports(db, &run.step.ticket_id, Some(&answer.report), None)?;
        tickets::set_summary(db, &run.step.ticket_id, Some(&plan.summary))?;
        run.mark_requests_handled(db)?;
        run.update_attempt(db, |attempt| {
            // The plan stands in for an analysis, should the ticket go on as an ordinary fix.
            (attempt.progress.analyzed, attempt.progress.verdict) = (true, Some(AnalystVerdict::Fix));
            attempt.progress.analysis = Some(plan.summary.clone());
        })?;
        run.update_architecture(db, |architecture| {
            architecture.to_create = if stage == Stage::Split { plan.subtasks.clone() } else { Vec::new() };
            (architecture.stage, architecture.plan) = (stage, Some(plan));
        })
    })
}

/// Subtasks that can't be carried out are asked for once more, and then fail the step.
pub(super) fn send_back(run: &StepRun<'_>, fault: &str) -> Result<(), Failure> {
    let complaint = format!("The plan can't be carried out. {fault}");
    run.log.note(&complaint);
    if workflow::pending_reviews(&run.situation.reviews).any(|review| review.author == ReviewAuthor::Checks) {
        run.cx.store.write(|db| steps::set_answer(db, &run.step.id, None))?;
        return Err(Error::new(
            ErrorCode::InvalidVerdict,
            complaint,
            "Retry the ticket, or start it over with another agent.",
        )
        .into());
    }
    run.conclude(|db| {
        reviews::insert(db, &Review::requesting_changes(&run.step.attempt_id, ReviewAuthor::Checks, None, complaint))
    })
}

/// Settles the feature branch before a planner is paid. What has landed on it is part of what the planner reads.
async fn commit_to_plan_on(run: &StepRun<'_>) -> Result<String> {
    let target = run.target().await?;
    let branch = match &run.architecture()?.feature_branch {
        Some(branch) => branch.clone(),
        None => choose_feature_branch(run, &target).await?,
    };
    run.cx
        .store
        .write(|db| run.update_architecture(db, |architecture| architecture.feature_branch = Some(branch.clone())))?;
    match target.find_tip(&branch).await? {
        Some(tip) => Ok(tip),
        None => Ok(start_commit(run.cx, run.situation).await?.commit),
    }
}

async fn choose_feature_branch(run: &StepRun<'_>, target: &Target) -> Result<String> {
    let (project, ticket) = (&run.situation.project, &run.situation.ticket);
    let ours = format!("orchai/{}-feature", ticket.artifact_id.replace('.', "-"));
    let default_branch = match &target.forge {
        Some(forge) => Some(forge.preflight().await?.default_branch),
        None => None,
    };
    let branch = match &run.architecture()?.options.branch {
        BranchChoice::Default => ours,
        BranchChoice::Named { name } => name.clone(),
        BranchChoice::OfIssue { or_default } => match branches_of_issue(run, target, &ours).await?.as_slice() {
            [only] => only.clone(),
            found => {
                let problem = match found {
                    [] => format!("Ticket {} has no branch yet.", ticket.artifact_id),
                    several => format!("Ticket {} has several branches: {}.", ticket.artifact_id, several.join(", ")),
                };
                if !or_default {
                    return Err(Error::wrong_state(problem, "Name the feature branch, or leave it to Orchai."));
                }
                run.log.note(format!("{problem} The subtasks will land on {ours}."));
                ours
            }
        },
    };
    project.refuse_trunk(&branch, default_branch.as_deref())?;
    Ok(branch)
}

async fn branches_of_issue(run: &StepRun<'_>, target: &Target, ours: &str) -> Result<Vec<String>> {
    let mut found = Vec::from_iter(target.find_tip(ours).await?.map(|_| ours.to_owned()));
    if let Some(forge) = &target.forge {
        let pulls = forge.pulls_for_issue(run.situation.ticket.issue_number()?, None).await?;
        found.extend(
            pulls
                .into_iter()
                .filter(|pull| pull.trusted && !pull.merged && !pull.from_fork)
                .map(|pull| pull.pull.head_branch),
        );
    }
    found.sort();
    found.dedup();
    Ok(found)
}
