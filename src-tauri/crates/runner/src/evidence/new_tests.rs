//! Runs the tests that an agent wrote without a fix, and finds out which of them fail on the base.
//!
//! The rules are those of a proof: a failure counts only if the test ran the code, and failed twice.

use super::judge::{Scope, command_failure, files_scope, tests_in};
use super::load_failure::really_fails;
use super::run::Run;
use super::source_reading::SourceReads;
use super::tester::{Tester, command_really_fails, reference};
use super::{change::Change, signature};
use crate::error::Result;
use crate::message::OptionalDetailKeys;
use crate::message::{Message, msg};
use crate::model::{CommitId, NamedTest, RunResult, TestRef, TestSet};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct NewTests {
    /// The tests that fail.
    pub failing: TestSet,
    /// The same tests, with their messages.
    pub failures: Vec<NamedTest>,
    pub passing: Vec<TestRef>,
    /// Set if none fails: why.
    #[serde(flatten, with = "OptionalDetailKeys")]
    pub why_none_fails: Option<Message>,
    pub signature: Option<String>,
}

/// `commit` adds only tests to `base`, whose checks gave `baseline`. `named` are the files that the agent named.
pub async fn run_new_tests(
    tester: &mut Tester<'_>,
    [base, commit]: [&CommitId; 2],
    named: &[String],
    baseline: &Run,
) -> Result<NewTests> {
    let change = Change::between(&tester.repository, [base, commit], tester.job.project, named).await?;
    let (base, commit, files) = (base.clone(), commit.clone(), change.test_files());
    let failing = TestSet { base, commit, files, tests: Vec::new(), is_coarse: false };
    let mut found =
        NewTests { failing, failures: Vec::new(), passing: Vec::new(), why_none_fails: None, signature: None };
    if found.failing.files.is_empty() {
        return Ok(NewTests { why_none_fails: Some(msg!("new-tests-missing")), ..found });
    }
    let has_test_command = tester.job.project.settings.commands.test.is_some();
    let scope = if has_test_command { files_scope(&change) } else { Scope::All };
    let run = tester.run(&found.failing.commit, &scope).await?;
    found.why_none_fails = match &run.fault {
        Some(fault) => Some(fault.explanation()),
        None if run.tests.is_empty() && baseline.tests.is_empty() => {
            read_command(tester, &mut found, &change, (&run, &scope), baseline).await?
        }
        None => read_report(tester, &mut found, &change, (&run, &scope), baseline).await?,
    };
    Ok(found)
}

/// For a command with no report, which counts as one test.
async fn read_command(
    tester: &mut Tester<'_>,
    found: &mut NewTests,
    change: &Change,
    (run, scope): (&Run, &Scope),
    baseline: &Run,
) -> Result<Option<Message>> {
    let id = &baseline.record.command;
    found.failing.is_coarse = true;
    if run.result() == RunResult::Passed {
        found.passing.push(TestRef::of_id(id));
        return Ok(Some(msg!("new-tests-pass")));
    }
    if baseline.result() != RunResult::Passed {
        return Ok(Some(msg!("new-tests-base-fails")));
    }
    if !command_really_fails(run) || SourceReads::find(change).any() {
        return Ok(Some(msg!("new-tests-dont-run")));
    }
    let again = tester.run(&found.failing.commit, scope).await?;
    if again.fault.is_some() || !command_really_fails(&again) {
        return Ok(Some(msg!("new-tests-flaky")));
    }
    let message = command_failure(run);
    found.signature = signature::of(&message, None, "", change);
    found.failing.tests.push(TestRef::of_id(id));
    found.failures.push(NamedTest { id: id.clone(), message });
    Ok(None)
}

async fn read_report(
    tester: &mut Tester<'_>,
    found: &mut NewTests,
    change: &Change,
    (run, scope): (&Run, &Scope),
    baseline: &Run,
) -> Result<Option<Message>> {
    let reads = SourceReads::find(change);
    let touched: Vec<_> = change.test_side().flat_map(|file| tests_in(run, file)).map(|id| &run.tests[id]).collect();
    let new = run.passing().filter(|(id, _)| !baseline.passes(id));
    found.passing = new.map(|(id, test)| reference(id, test)).collect();
    let mut failures: Vec<_> = run.failures().filter(|(id, _)| !baseline.fails(id)).collect();
    let has_failure = !failures.is_empty() || (run.fails_outside_tests && !baseline.fails_outside_tests);
    failures.retain(|(_, test)| run.defect.is_none() && really_fails(test, change) && !reads.taints(test, &touched));
    if failures.is_empty() {
        let is_picked_up = !touched.is_empty() || !found.passing.is_empty();
        let has_run = is_picked_up && !has_failure;
        return Ok(Some(if has_run { msg!("new-tests-pass") } else { msg!("new-tests-dont-run") }));
    }

    let commit = found.failing.commit.clone();
    found.failing.tests = failures.iter().map(|(id, test)| reference(id, test)).collect();
    let mut again = tester.run_set(&found.failing, &commit).await?;
    if !failures.iter().any(|(id, _)| again.fails(id)) && *scope == Scope::All {
        // They may need the other tests to run first.
        found.failing.tests.iter_mut().for_each(|test| *test = TestRef::of_id(&test.id));
        again = tester.run(&commit, scope).await?;
    }
    failures.retain(|(id, _)| again.fault.is_none() && again.fails(id));
    found.failing.tests.retain(|test| failures.iter().any(|(id, _)| **id == test.id));
    let named = failures.iter().map(|(id, test)| NamedTest { id: (*id).clone(), message: test.message.clone() });
    found.failures = named.take(100).collect();
    let Some((_, first)) = failures.first() else { return Ok(Some(msg!("new-tests-flaky"))) };
    found.signature = signature::of(&first.message, first.origin.as_deref(), first.short_name(), change);
    Ok(None)
}
