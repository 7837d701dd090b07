//! The cross-check step: runs the challenger's tests on a fix, or the candidates' tests on each other's fixes.

use super::{StepFailure, StepRun};
use crate::agents::prompts;
use crate::error::Result;
use crate::git::Repository;
use crate::job::TestFix;
use crate::workers::JobSession;
use crate::workflow::{self, StepEvent, TestRun};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let mut session = run.jobs.session();
    let tested = run_missing(run, &mut session).await;
    session.close().await;
    tested?;
    run.conclude([])
}

async fn run_missing(run: &StepRun<'_>, session: &mut JobSession<'_>) -> Result<()> {
    let challengers = run.snapshot.attempt.facts.challenge.as_ref().and_then(|challenge| challenge.tests.as_ref());
    for TestRun { tests, fix, proven } in workflow::missing_test_runs(run.snapshot) {
        let result = session.run(TestFix { tests: tests.clone(), fix: fix.clone(), proven }).await?;
        let mut request = None;
        if challengers == Some(&tests) && run.snapshot.fix() == Some(&fix) && !result.failures.is_empty() {
            let repository = Repository::of(&run.cx.host, &run.snapshot.project).await?;
            let patch = repository.patch(&tests.base, &tests.commit).await?;
            request = Some(prompts::challenge_request(&result.failures, &patch));
        }
        let goes_back = request.is_some();
        run.record(StepEvent::CrossChecked { result, request })?;
        // The fix may be about to change, and the other runs would then be of no use.
        if goes_back {
            break;
        }
    }
    Ok(())
}
