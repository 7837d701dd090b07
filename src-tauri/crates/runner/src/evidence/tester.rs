//! Runs a set of tests on other commits than the one that they were written for.

use super::change::graft::{self, Graft};
use super::change::{Change, paths};
use super::checkout::Checkout;
use super::context::JobContext;
use super::judge::{Scope, command_failure, files_scope};
use super::load_failure::{only_fails_to_load, really_fails};
use super::reports::TestResult;
use super::run::Run;
use super::setups::Author;
use crate::error::Result;
use crate::git::Repository;
use crate::model::{
    CommitId, NamedTest, RunPurpose, RunResult, TestOutcome, TestRef, TestSet, TestSetResult, TestTally,
};
use std::sync::Arc;

/// The exit code by which a script tells `git bisect` that a commit can't be tested.
const CANT_TEST: i32 = 125;
const MOST_FAILURES: usize = 100;

/// Has one checkout, which it moves from commit to commit. Close it when done.
pub struct Tester<'a> {
    pub(super) job: JobContext<'a>,
    pub repository: Repository,
    checkout: Option<(CommitId, Checkout<'a>)>,
    shares_setups: bool,
    /// The last change that was read, by its commit.
    change: Option<(CommitId, Arc<Change>)>,
    /// What a command with no report printed when it was seen to fail because of the tests.
    known_failure: Option<String>,
}

impl<'a> Tester<'a> {
    pub async fn open(job: JobContext<'a>) -> Result<Self> {
        let repository = Repository::of(job.host, job.project).await?;
        Ok(Self { job, repository, checkout: None, shares_setups: false, change: None, known_failure: None })
    }

    /// Where overlays don't work, keeps the setup until a manifest or a lock file differs. A setup that builds the code
    /// then makes two commits behave alike, so use this only to look for a difference between commits.
    pub fn share_setups(&mut self) {
        self.shares_setups = true;
    }

    pub async fn close(mut self) {
        self.release().await;
    }

    async fn release(&mut self) {
        if let Some((_, checkout)) = self.checkout.take() {
            checkout.release().await;
        }
    }

    /// Creates a copy of `target` that has the tests.
    pub async fn with_tests(&mut self, set: &TestSet, target: &CommitId, graft: Graft) -> Result<CommitId> {
        let change = self.change(set).await?;
        graft::onto(&self.repository, (set, &change), target, graft).await
    }

    /// Runs the tests on another fix of the same ticket. `proven` are the tests that are known to pass on that fix.
    pub async fn test_fix(&mut self, set: &TestSet, fix: &CommitId, proven: &[String]) -> Result<TestSetResult> {
        let commit = self.with_tests(set, fix, Graft::Replace).await?;
        let [with_tests, own] = self.repository.resolve_trees([&commit.tree(), &fix.tree()]).await?;
        let mut result = (TestTally { passed: set.tests.len() as u32, ..TestTally::default() }, Vec::new());
        if with_tests != own || !set.tests.iter().all(|test| proven.contains(&test.id)) {
            // A failure counts against the fix only if it happens twice.
            for _ in 0..2 {
                let run = self.run_set(set, &commit).await?;
                result = tally(set, &*self.change(set).await?, &run);
                if result.0.failed == 0 {
                    break;
                }
            }
        }
        Ok(TestSetResult { tests_of: set.commit.clone(), tested: fix.clone(), tally: result.0, failures: result.1 })
    }

    /// Runs the tests on a commit of the history.
    pub async fn test_commit(&mut self, set: &TestSet, commit: &CommitId) -> Result<TestOutcome> {
        let with_tests = self.with_tests(set, commit, Graft::Merge).await?;
        let run = self.run_set(set, &with_tests).await?;
        let outcome = tally(set, &*self.change(set).await?, &run).0.outcome();
        let failure = super::signature::without_noise(&run.record.output);
        if !set.is_coarse || outcome != TestOutcome::Fails || self.known_failure.as_ref() == Some(&failure) {
            return Ok(outcome);
        }
        // With no report, the failure may be another test's. It is these tests' only if the commit passes without them.
        if with_tests != *commit && self.run(commit, &Scope::All).await?.result() != RunResult::Passed {
            return Ok(TestOutcome::CantRun);
        }
        self.known_failure = Some(failure);
        Ok(outcome)
    }

    pub(super) async fn change(&mut self, set: &TestSet) -> Result<Arc<Change>> {
        if let Some((_, change)) = self.change.as_ref().filter(|(commit, _)| *commit == set.commit) {
            return Ok(change.clone());
        }
        let change = Change::between(&self.repository, [&set.base, &set.commit], self.job.project, &set.files).await?;
        Ok(self.change.insert((set.commit.clone(), Arc::new(change))).1.clone())
    }

    /// Runs as little as possible beside the tests, on a commit that has them.
    pub(super) async fn run_set(&mut self, set: &TestSet, commit: &CommitId) -> Result<Run> {
        let has_test_command = self.job.project.settings.commands.test.is_some();
        let files: Option<std::collections::BTreeSet<_>> = set.tests.iter().map(|test| test.file.clone()).collect();
        let scope = match files {
            _ if set.is_coarse && has_test_command => files_scope(&*self.change(set).await?),
            Some(files) if has_test_command => Scope::Files(files.into_iter().collect()),
            _ if set.tests.iter().all(|test| !test.runner.is_empty()) => {
                Scope::Tests(set.tests.iter().map(to_choose).collect())
            }
            _ => Scope::All,
        };
        self.run(commit, &scope).await
    }

    pub(super) async fn run(&mut self, commit: &CommitId, scope: &Scope) -> Result<Run> {
        if !self.can_switch_to(commit).await? {
            self.release().await;
        }
        let checkout = match &mut self.checkout {
            Some((current, checkout)) => {
                if current != commit {
                    *current = commit.clone();
                    checkout.switch(commit).await?;
                }
                checkout
            }
            empty => &mut empty.insert((commit.clone(), Checkout::open(self.job, commit, Author::Agent).await?)).1,
        };
        checkout.run(RunPurpose::ChosenTests, scope).await
    }

    async fn can_switch_to(&self, commit: &CommitId) -> Result<bool> {
        let Some((current, checkout)) = self.checkout.as_ref().filter(|(current, _)| current != commit) else {
            return Ok(true);
        };
        // A switch leaves submodules as they are.
        if checkout.failed_setup().is_some() || self.repository.file_bytes(commit, ".gitmodules").await?.is_some() {
            return Ok(false);
        }
        if checkout.has_overlays() {
            return Ok(true);
        }
        if !self.shares_setups || self.job.project.settings.commands.setup.is_none() {
            return Ok(false);
        }
        let changed = self.repository.changes(current, commit).await?;
        if changed.iter().any(|file| paths::is_lock_file(&file.path) || paths::is_manifest(&file.path)) {
            return Ok(false);
        }
        // Python tells an outdated `.pyc` file by its source's size, and by that file's time in whole seconds.
        if changed.iter().any(|file| file.path.ends_with(".py")) {
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }
        Ok(true)
    }
}

/// Counts how the set's tests did in a run, and lists those that failed.
pub(super) fn tally(set: &TestSet, change: &Change, run: &Run) -> (TestTally, Vec<NamedTest>) {
    let (mut tally, mut failures) = (TestTally::default(), Vec::new());
    for TestRef { id, .. } in &set.tests {
        let failure = match run.tests.get(id) {
            _ if set.is_coarse => command_really_fails(run).then(|| command_failure(run)),
            test => test.filter(|test| really_fails(test, change)).map(|test| test.message.clone()),
        };
        let passes = if set.is_coarse { run.result() == RunResult::Passed } else { run.passes(id) };
        match failure {
            _ if run.fault.is_some() => tally.not_run += 1,
            Some(message) => {
                tally.failed += 1;
                failures.extend((failures.len() < MOST_FAILURES).then(|| NamedTest { id: id.clone(), message }));
            }
            None if passes && run.defect.is_none() => tally.passed += 1,
            None => tally.not_run += 1,
        }
    }
    (tally, failures)
}

/// Whether a command that counts as one test got as far as running the code, and failed.
pub(super) fn command_really_fails(run: &Run) -> bool {
    run.result() == RunResult::Failed
        && run.record.exit_code != Some(CANT_TEST)
        && !only_fails_to_load(&run.record.output, "")
}

pub(super) fn reference(id: &str, TestResult { runner, group, name, file, .. }: &TestResult) -> TestRef {
    TestRef { id: id.to_owned(), runner: runner.clone(), group: group.clone(), name: name.clone(), file: file.clone() }
}

fn to_choose(test: &TestRef) -> TestResult {
    let TestRef { id, runner, group, name, file } = test.clone();
    TestResult { id, runner, group, name, file, ..TestResult::default() }
}
