//! Has a read-only agent answer a question about a fix. It runs at once, outside the queue, and changes no state. Its
//! cost counts like any other run's.

use super::steps::{agent_task, briefed_prompt, patch_for_prompt};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Explanation, Pause, Role, Step, StepId, StepKind, StepStatus, Timestamp};
use crate::store::{explanations, queue, steps};
use crate::workers::Jobs;
use crate::workflow::{AttemptSnapshot, Budget};
use tokio_util::sync::CancellationToken;

pub async fn explain(
    cx: &Context,
    snapshot: &AttemptSnapshot,
    question: &str,
    cancel: &CancellationToken,
) -> Result<Explanation> {
    require_budget(cx, snapshot)?;
    let patch = patch_for_prompt(cx, snapshot).await?;
    let prompt = cx.store.read(|db| briefed_prompt(db, snapshot, Role::Explainer, Some(&patch), Some(question)))?;
    let task = cx.store.read(|db| agent_task(db, snapshot, Role::Explainer, snapshot.with_fix()?.1, prompt.clone()))?;
    let started_at = Timestamp::now();
    let outcome = Jobs::for_command(cx, &snapshot.project, cancel).run(task).await?.outcome;
    let step = Step {
        id: StepId::random(),
        ticket_id: snapshot.ticket.id.clone(),
        attempt_id: snapshot.attempt.id.clone(),
        kind: StepKind::Explain,
        status: match outcome.answer {
            Ok(_) => StepStatus::Succeeded,
            Err(_) if cancel.is_cancelled() => StepStatus::Cancelled,
            Err(_) => StepStatus::Failed,
        },
        agent: Some(snapshot.agent(Role::Explainer).command.clone()),
        worker: None,
        usage: outcome.usage,
        error: outcome.answer.as_ref().err().cloned(),
        started_at,
        ended_at: Some(Timestamp::now()),
    };
    let explanation = outcome.answer.map(|answer| Explanation {
        question: question.to_owned(),
        answer: answer.report,
        created_at: started_at,
    });
    cx.store.write(|db| {
        steps::insert_ended(db, &step, &prompt)?;
        explanation.iter().try_for_each(|explanation| explanations::insert(db, &step.attempt_id, explanation))
    })?;
    explanation
}

fn require_budget(cx: &Context, snapshot: &AttemptSnapshot) -> Result<()> {
    let pauses = cx.store.read(|db| queue::pauses(db, snapshot.now))?;
    let cause = match pauses.iter().find(|pause| matches!(pause, Pause::DailyCap { .. })) {
        Some(pause) => pause.message(),
        None if matches!(snapshot.budget(), Budget::Spent | Budget::Reserved) => msg!("no-budget-for-question"),
        None => return Ok(()),
    };
    Err(Error::new(ErrorCode::CostCap, cause, msg!("no-budget-for-question-hint")))
}
