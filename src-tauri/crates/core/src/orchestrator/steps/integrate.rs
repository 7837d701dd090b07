//! The integrator reads the gathered work against the ticket, and may add corrective subtasks.

use super::{Failure, StepRun, plan, review};
use crate::delivery::summary;
use crate::error::{Error, Result};
use crate::model::{Role, Stage, Verdict, one_line};
use crate::orchestrator::tree;
use crate::store::tickets;
use crate::workflow;

/// How often the integrator may add subtasks, and how many at a time.
const ROUNDS: u32 = 2;
const MOST_CORRECTIONS: usize = 10;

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
        let unmet: Vec<_> = integration.subtasks.iter().map(|subtask| one_line(&subtask.title)).collect();
        let left: String = unmet.iter().map(|title| format!("\n- {title}")).collect();
        let report = if left.is_empty() {
            answer.report
        } else {
            format!(
                "**Warning:** after {ROUNDS} rounds of corrections, the integrator still asks for:\n{left}\n\n{}",
                answer.report
            )
        };
        let (plan_report, _) = tickets::reports(db, id)?;
        tickets::set_reports(db, id, plan_report.as_deref(), Some(&summary::of_tree(&tree(db, id)?, &report)))?;
        run.update_architecture(db, |architecture| {
            (architecture.stage, architecture.unmet_requests) = (Stage::Finished, unmet)
        })
    })
}
