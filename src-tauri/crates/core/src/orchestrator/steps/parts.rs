//! The parts step: finds the parts of a proven fix without which its proving tests still pass.

use super::{StepFailure, StepRun};
use crate::error::Error;
use crate::job::TestParts;
use crate::message::msg;
use crate::workflow::StepEvent;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let proving = run.snapshot.proving_tests().ok_or_else(|| Error::internal("only a proven fix has parts"))?;
    let budget_secs = run.snapshot.project.settings.parts_budget_secs;
    run.log.note(msg!("note-parts", seconds = budget_secs));
    let parts = run.jobs.run(TestParts { proving, budget_secs }).await?;
    run.conclude([StepEvent::PartsTested { parts, budget_secs }])
}
