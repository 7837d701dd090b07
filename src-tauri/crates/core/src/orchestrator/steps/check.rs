//! The check step: gathers the evidence for the fix's commit.

use super::{StepFailure, StepRun};
use crate::error::Error;
use crate::job::Gather;
use crate::store::{project_checks, steps};
use crate::workflow::StepEvent;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (project, (worktree, commit)) = (&run.snapshot.project, run.snapshot.with_fix()?);
    let task = Gather {
        base: worktree.fork_commit.clone(),
        commit: commit.clone(),
        base_is_untrusted: false,
        named_tests: run.snapshot.attempt.facts.tests.clone(),
        worktree: worktree.path.to_string_lossy().into_owned(),
        baseline: run.jobs.baseline(&worktree.fork_commit).await?,
        known_flaky: run.cx.store.read(|db| project_checks::flaky(db, project))?,
    };
    let (mut evidence, proving_tests) = run.jobs.run(task).await?;
    if evidence.commit != *commit {
        return Err(Error::internal("the evidence is about another commit").into());
    }
    evidence.worker = run.cx.store.read(|db| steps::get(db, &run.step.id))?.worker;
    run.log.note(evidence.reason());
    run.conclude_with(|db| {
        // A whole command that was flaky once could otherwise never prove anything again.
        if let Some(proof) = evidence.proof.as_ref().filter(|proof| !proof.coarse && !proof.flaky.is_empty()) {
            project_checks::add_flaky(db, project, proof.flaky.iter().map(|test| test.id.clone()))?;
        }
        run.record_in(db, StepEvent::Checked(Box::new(evidence), proving_tests))
    })
}
