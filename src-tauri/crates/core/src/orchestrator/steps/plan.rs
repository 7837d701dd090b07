//! The plan step: the planner classifies the ticket and splits it. Nothing is created until its plan has been
//! validated.

use super::{StepFailure, StepRun, start_commit};
use crate::delivery::Target;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{BranchChoice, BranchName, CommitId, Role, Verdict};
use crate::store::steps;
use crate::workflow::StepEvent;
use crate::workflow::plan::{may_send_back, planner_fault};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let options = &run.architect()?.options;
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
    match planner_fault(options, &plan) {
        Some(fault) => send_back(run, &fault),
        None => run.conclude([run.requests_handled(), StepEvent::Planned { report: answer.report, plan }]),
    }
}

/// Asks the agent once more for a valid plan. If that was already done, it fails the step.
pub(super) fn send_back(run: &StepRun<'_>, fault: &Message) -> Result<(), StepFailure> {
    let complaint = msg!("plan-unusable", fault);
    run.log.note(complaint.clone());
    if may_send_back(run.snapshot) {
        return run.conclude([StepEvent::PlanSentBack(complaint.to_string())]);
    }
    run.cx.store.write(|db| steps::set_answer(db, &run.step.id, None))?;
    Err(Error::new(ErrorCode::InvalidVerdict, complaint, msg!("plan-unusable-hint")).into())
}

/// Returns the commit that the planner reads. The feature branch is chosen first, because the planner must see what has
/// already landed on it.
async fn commit_to_plan_on(run: &StepRun<'_>) -> Result<CommitId> {
    let target = run.target_of_subtasks().await?;
    let branch = match &run.architect()?.feature_branch {
        Some(branch) => branch.clone(),
        None => choose_feature_branch(run, &target).await?,
    };
    run.record(StepEvent::FeatureBranchChosen(branch.clone()))?;
    match target.find_tip(&branch).await? {
        Some(tip) => Ok(tip),
        None => Ok(start_commit(run.cx, run.snapshot).await?.commit),
    }
}

async fn choose_feature_branch(run: &StepRun<'_>, target: &Target) -> Result<BranchName> {
    let (project, ticket) = (&run.snapshot.project, &run.snapshot.ticket);
    let ours = BranchName::from(format!("orchai/{}-feature", ticket.artifact_id.replace('.', "-")));
    let ours = if target.publisher.is_some() { ticket.pushed_name(&ours) } else { ours };
    let default_branch = match &target.publisher {
        Some(publisher) => Some(publisher.preflight().await?.default_branch),
        None => None,
    };
    let branch = match &run.architect()?.options.branch {
        BranchChoice::Default => ours,
        BranchChoice::Named { name } => name.as_str().into(),
        BranchChoice::OfIssue { or_default } => match branches_of_issue(target, &ours).await?.as_slice() {
            [only] => only.clone(),
            found => {
                let problem = match found {
                    [] => msg!("issue-no-branch", ticket = ticket.artifact_id),
                    several => msg!("issue-several-branches", ticket = ticket.artifact_id, branches = several),
                };
                if !or_default {
                    return Err(Error::wrong_state(problem, msg!("issue-branch-hint")));
                }
                run.log.note(msg!("note-default-feature-branch", problem, branch = ours));
                ours
            }
        },
    };
    project.refuse_trunk(&branch, default_branch.as_deref())?;
    Ok(branch)
}

async fn branches_of_issue(target: &Target, ours: &BranchName) -> Result<Vec<BranchName>> {
    let mut found = Vec::from_iter(target.find_tip(ours).await?.map(|_| ours.to_owned()));
    if let Some(publisher) = &target.publisher
        && let Some(issue) = publisher.own_issue().await?
    {
        let pulls = publisher.pulls_for_issue(issue, None).await?;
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
