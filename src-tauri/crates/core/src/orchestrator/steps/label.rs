//! The label step: labels a sub-issue, which tells workers that they may begin.

use super::{StepFailure, StepRun};
use crate::error::{Error, Result};
use crate::workflow::StepEvent;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (snapshot, target) = (run.snapshot, run.target().await?);
    let parent = snapshot.parent.as_ref().ok_or_else(|| Error::internal("only a subtask is labelled"))?;
    run.unless_cancelled(target.publisher()?.add_label(snapshot.ticket.issue_number()?, &parent.options.label)).await?;
    run.conclude([StepEvent::Labelled])
}
