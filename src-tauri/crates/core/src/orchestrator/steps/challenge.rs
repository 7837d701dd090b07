//! The challenge step: before any fix exists, the challenger writes tests that the fix will be run against.

use super::{StepFailure, StepRun};
use crate::error::{Error, ErrorCode};
use crate::message::msg;
use crate::model::{Challenge, Role, TestSet, Verdict};
use crate::workflow::StepEvent;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let worktree = run.snapshot.worktree.as_ref().ok_or_else(|| Error::internal("a challenge follows the set-up"))?;
    let answer = match run.write_tests(Role::Challenger, &worktree.fork_commit).await {
        // The challenger is an extra, so the ticket doesn't fail with it.
        Err(StepFailure { error, .. })
            if matches!(error.code, ErrorCode::AgentFailed | ErrorCode::Timeout | ErrorCode::Stalled) =>
        {
            let why = msg!("challenger-failed", error = error.message);
            run.log.note(why.clone());
            return run.conclude([StepEvent::Challenged(Challenge { summary: why.to_string(), tests: None })]);
        }
        answer => answer?,
    };
    let found = run.run_written_tests(&answer).await?;
    let counts = (found.failing.tests.len(), found.passing.len());
    run.log.note(msg!("note-challenge", failing = counts.0, passing = counts.1));
    // A test that passes on the base has to pass with the fix too.
    let tests = TestSet { tests: [found.failing.tests.clone(), found.passing].concat(), ..found.failing };
    let tests = Some(tests).filter(|set| !set.tests.is_empty());
    let summary = match (answer.verdict, found.why_none_fails.filter(|_| tests.is_none())) {
        (_, Some(why)) => why.to_string(),
        (Some(Verdict::Challenger(report)), None) => report.summary,
        (_, None) => String::new(),
    };
    run.conclude([StepEvent::Challenged(Challenge { summary, tests })])
}
