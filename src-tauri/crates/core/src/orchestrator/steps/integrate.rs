//! The integrate step: an agent compares the combined work of the subtasks with the ticket, and may add subtasks to
//! correct it.

use super::{StepFailure, StepRun, plan, review};
use crate::delivery::summary;
use crate::error::{Error, Result};
use crate::model::{Integration, Role, Verdict, one_line};
use crate::orchestrator::tree;
use crate::workflow::StepEvent;
use crate::workflow::plan::{CORRECTION_ROUNDS, adds_corrections, corrections_fault};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let answer = review::read_fix(run, Role::Integrator).await?;
    let Some(Verdict::Integrator(integration)) = answer.verdict else {
        return Err(Error::internal("an integrator's answer came with no verdict").into());
    };
    if adds_corrections(run.architect()?, &integration) {
        return match corrections_fault(&integration.subtasks) {
            Some(fault) => plan::send_back(run, &fault),
            None => run.conclude([run.requests_handled(), StepEvent::CorrectionsPlanned(integration)]),
        };
    }
    let tree = run.cx.store.read(|db| tree(db, &run.step.ticket_id))?;
    let report = summary::of_tree(&tree, &with_warning(answer.report.clone(), &integration));
    run.conclude([run.requests_handled(), StepEvent::Integrated { report, own_words: answer.report, integration }])
}

/// Puts what the integrator still asks for, if anything, above its report.
fn with_warning(report: String, integration: &Integration) -> String {
    let unmet: String =
        integration.subtasks.iter().map(|subtask| format!("\n- {}", one_line(&subtask.title))).collect();
    if unmet.is_empty() {
        return report;
    }
    format!(
        "**Warning:** after {CORRECTION_ROUNDS} rounds of corrections, the integrator still asks for:\n{unmet}\n\n{report}"
    )
}
