//! The check step: gathers the evidence for the fix's commit.

use super::{StepFailure, StepRun};
use crate::evidence::{self, Fix};
use crate::store::project_checks;
use crate::workflow::StepEvent;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (project, (worktree, commit)) = (&run.snapshot.project, run.snapshot.with_fix()?);
    let named_tests = &run.snapshot.attempt.facts.tests;
    let fix = Fix { base: &worktree.fork_commit, commit, named_tests, worktree: &worktree.path };
    let baseline = run.commands.baseline(fix.base).await?;
    let known_flaky = run.cx.store.read(|db| project_checks::flaky(db, project))?;
    let (evidence, proving_tests) = evidence::gather(run.commands.job(), &fix, baseline.as_ref(), &known_flaky).await?;
    run.log.note(evidence.reason());
    run.conclude_with(|db| {
        // A whole command that was flaky once could otherwise never prove anything again.
        if let Some(proof) = evidence.proof.as_ref().filter(|proof| !proof.coarse && !proof.flaky.is_empty()) {
            project_checks::add_flaky(db, project, proof.flaky.iter().map(|test| test.id.clone()))?;
        }
        run.record_in(db, StepEvent::Checked(Box::new(evidence), proving_tests))
    })
}
