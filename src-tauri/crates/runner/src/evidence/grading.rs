//! Grades an agent's fix with the tests of the commit in which a person fixed the same ticket.

use super::change::Change;
use super::judge::Scope;
use super::load_failure::really_fails;
use super::run::Run;
use super::tester::{Tester, command_really_fails, reference, tally};
use super::{Graft, JobContext};
use crate::error::Result;
use crate::git::Repository;
use crate::message::{Message, msg};
use crate::model::{AnswerKey, CommitId, Grade, Project, RunResult, TestOutcome, TestRef, TestSet, name_some};

/// Whether a commit changes both code and tests.
pub async fn is_replayable(repository: &Repository, project: &Project, commits: [&str; 2]) -> Result<bool> {
    let change = Change::between(repository, commits, project, &[]).await?;
    Ok(change.has_code() && change.test_side().any(|file| !file.configures_runner) && !change.test_files().is_empty())
}

/// Finds the tests that tell the person's fix from its parent, or says why the commit can't be graded.
pub async fn answer_key(job: JobContext<'_>, [parent, commit]: [&CommitId; 2]) -> Result<Result<AnswerKey, Message>> {
    let mut tester = Tester::open(job).await?;
    let (base, commit) = (parent.clone(), commit.clone());
    let key =
        find_key(&mut tester, TestSet { base, commit, files: Vec::new(), tests: Vec::new(), is_coarse: false }).await;
    tester.close().await;
    key
}

async fn find_key(tester: &mut Tester<'_>, mut set: TestSet) -> Result<Result<AnswerKey, Message>> {
    let change = tester.change(&set).await?;
    if !change.has_code() || change.test_files().is_empty() {
        return Ok(Err(msg!("ungradable-no-tests")));
    }
    let without_fix = tester.with_tests(&set, &set.base, Graft::Replace).await?;
    let with = tester.run(&set.commit, &Scope::All).await?;
    if let Some(why) = why_unusable(&with) {
        return Ok(Err(why));
    }
    let without = tester.run(&without_fix, &Scope::All).await?;
    set.is_coarse = with.tests.is_empty();
    set.tests = if set.is_coarse {
        let tells_apart = with.result() == RunResult::Passed && command_really_fails(&without);
        Vec::from_iter(tells_apart.then(|| TestRef::of_id(&with.record.command)))
    } else {
        let fixed = without.failures().filter(|(id, test)| with.passes(id) && really_fails(test, &change));
        fixed.map(|(id, test)| reference(id, test)).collect()
    };
    if set.tests.is_empty() || without.fault.is_some() {
        return Ok(Err(match with.result() {
            RunResult::Passed if without.result() == RunResult::Passed => msg!("ungradable-passes-before"),
            RunResult::Passed => msg!("ungradable-new-names"),
            _ => msg!("ungradable-fails-after"),
        }));
    }
    for (commit, expected) in [(&without_fix, TestOutcome::Fails), (&set.commit, TestOutcome::Passes)] {
        if tally(&set, &change, &tester.run_set(&set, commit).await?).0.outcome() != expected {
            return Ok(Err(msg!("ungradable-flaky")));
        }
    }
    let is_required = |id: &str| set.tests.iter().any(|test| test.id == id) || (with.passes(id) && without.passes(id));
    let mut ignored: Vec<_> =
        with.tests.keys().chain(without.tests.keys()).filter(|id| !is_required(id)).cloned().collect();
    ignored.sort();
    ignored.dedup();
    Ok(Ok(AnswerKey { tests: set, ignored }))
}

/// Runs the person's tests on the agent's code. The repository must contain both commits.
pub async fn grade(job: JobContext<'_>, key: &AnswerKey, fix: &CommitId, named_tests: &[String]) -> Result<Grade> {
    let mut tester = Tester::open(job).await?;
    let graded = async {
        let base = &key.tests.base;
        let own = Change::between(&tester.repository, [base, fix], job.project, named_tests).await?;
        let only_code = tester.repository.edited_commit(fix, base, &own.edits_to_fix()).await?;
        let commit = tester.with_tests(&key.tests, &only_code, Graft::Replace).await?;
        let first = read_grade(key, &tester.run(&commit, &Scope::All).await?);
        // One of the project's other tests may be flaky.
        if first.solved == Some(true) {
            Ok(first)
        } else {
            Ok(read_grade(key, &tester.run(&commit, &Scope::All).await?))
        }
    };
    let graded = graded.await;
    tester.close().await;
    graded
}

fn read_grade(key: &AnswerKey, run: &Run) -> Grade {
    if let Some(fault) = &run.fault {
        return Grade { solved: None, message: fault.explanation() };
    }
    let passes = |id: &str| if key.tests.is_coarse { run.result() == RunResult::Passed } else { run.passes(id) };
    let mut failing: Vec<_> = key.tests.ids().into_iter().filter(|id| !passes(id)).collect();
    let broken = run.failures().map(|(id, _)| id).filter(|id| !key.ignored.contains(id) && !failing.contains(id));
    failing.extend(broken.cloned().collect::<Vec<_>>());
    match failing.is_empty() {
        true => Grade { solved: Some(true), message: msg!("grade-solved") },
        false => Grade { solved: Some(false), message: msg!("grade-not-solved", tests = name_some(&failing)) },
    }
}

fn why_unusable(run: &Run) -> Option<Message> {
    match (&run.fault, run.defect) {
        (Some(fault), _) => Some(fault.explanation()),
        _ if run.is_failed_setup() || run.runs_no_test() => Some(msg!("ungradable-does-not-run")),
        (None, defect) => defect.map(|defect| defect.message()),
    }
}
