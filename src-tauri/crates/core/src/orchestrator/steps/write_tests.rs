//! Runs an agent that writes tests and no fix, then runs those tests on the base.

use super::{StepFailure, StepRun};
use crate::error::{Error, Result};
use crate::evidence::{self, Baseline, NewTests, TestDraft, Tester};
use crate::git::Repository;
use crate::model::{Answer, CommitId, Role, Verdict};
use crate::orchestrator::commands::problem;
use crate::process::SandboxPolicy;
use crate::worktrees;

impl StepRun<'_> {
    /// Has the agent write tests in a checkout of `base`, unless it has already answered. They are saved under a ref
    /// before its answer is recorded, so a recorded answer always has its tests.
    pub(super) async fn write_tests(&self, role: Role, base: &CommitId) -> Result<Answer, StepFailure> {
        if let Some(answer) = self.recorded_answer()? {
            return Ok(answer);
        }
        let baseline = self.usable_baseline(base).await?;
        let draft = TestDraft::open(self.commands.job(), base).await?;
        let answer = self.ask_in_draft(role, &draft, baseline).await;
        draft.release().await;
        answer
    }

    /// Runs the tests that the agent of this answer left.
    pub(super) async fn run_written_tests(&self, answer: &Answer) -> Result<NewTests> {
        let [commit, base] = self.written_tests().await?;
        let baseline = self.usable_baseline(&base).await?;
        let mut tester = Tester::open(self.commands.job()).await?;
        let found = evidence::run_new_tests(&mut tester, [&base, &commit], named_tests(answer), &baseline.run).await;
        tester.close().await;
        found
    }

    /// The commit with the agent's tests, and its base.
    pub(super) async fn written_tests(&self) -> Result<[CommitId; 2]> {
        let name = worktrees::tests_ref(&self.snapshot.project, &self.step.attempt_id);
        let repository = Repository::of(&self.cx.host, &self.snapshot.project).await?;
        let [commit, base] = repository.resolve([&name, &format!("{name}^")]).await?;
        commit.zip(base).map(Into::into).ok_or_else(|| Error::internal(format!("{name} was deleted")))
    }

    async fn ask_in_draft(&self, role: Role, draft: &TestDraft<'_>, baseline: Baseline) -> Result<Answer, StepFailure> {
        if let Some(error) = draft.failed_setup().and_then(problem) {
            return Err(error.into());
        }
        let excluded = [draft.generated().await?, baseline.generated].concat();
        let mut request = self.request(role, draft.workspace(), None)?;
        request.sandbox_policy = SandboxPolicy { readable: request.sandbox_policy.readable, ..draft.sandbox_policy() };
        let mut outcome = self.run_agent(&request).await?;
        if let Ok(answer) = &outcome.answer {
            let saved = async {
                let (project, commit) =
                    (&self.snapshot.project, draft.commit_tests(named_tests(answer), &excluded).await?);
                let update = format!("update {} {commit}", worktrees::tests_ref(project, &self.step.attempt_id));
                Repository::of(&self.cx.host, project).await?.update_refs(&[update]).await
            };
            if let Err(error) = saved.await {
                outcome.answer = Err(error);
            }
        }
        self.record_answer(outcome).await
    }

    /// The base's results. Fails if no test can run there, so that no agent is paid in vain.
    async fn usable_baseline(&self, base: &CommitId) -> Result<Baseline> {
        let missing = || Error::invalid(crate::msg!("no-check-command"), crate::msg!("no-check-command-hint"));
        let baseline = self.commands.baseline(base).await?.ok_or_else(missing)?;
        let is_unusable = baseline.run.fault.is_some() || baseline.run.runs_no_test();
        problem(&baseline.run).filter(|_| is_unusable).map_or(Ok(baseline), Err)
    }
}

fn named_tests(answer: &Answer) -> &[String] {
    match &answer.verdict {
        Some(Verdict::Reproducer(report)) => &report.tests,
        Some(Verdict::Challenger(report)) => &report.tests,
        Some(_) | None => &[],
    }
}
