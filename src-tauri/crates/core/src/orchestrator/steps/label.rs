//! Labels a sub-issue, which tells workers that they may begin.

use super::{Failure, StepRun};
use crate::error::{Error, Result};
use crate::model::Timestamp;
use crate::store::subtasks;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (situation, target) = (run.situation, run.target().await?);
    let parent = situation.parent.as_ref().ok_or_else(|| Error::internal("only a subtask is labelled"))?;
    run.unless_cancelled(
        target.forge()?.add_label(situation.ticket.issue_number()?, &parent.architecture.options.label),
    )
    .await?;
    run.conclude(|db| {
        subtasks::look_at(db, &run.step.ticket_id, situation.route.held.then(Timestamp::now))?;
        subtasks::update_route(db, &run.step.ticket_id, |route| route.labelled = true)
    })
}
