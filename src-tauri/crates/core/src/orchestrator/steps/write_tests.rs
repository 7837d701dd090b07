//! Runs an agent that writes tests and no fix, then runs those tests on the base.

use super::{StepFailure, StepRun};
use crate::error::{Error, Result};
use crate::evidence::{Baseline, NewTests, problem};
use crate::git::Repository;
use crate::job::{AgentWork, RunAgent, RunNewTests};
use crate::model::{Answer, CommitId, Role};
use crate::workers::JobSession;
use crate::workflow::actions;
use crate::worktrees;

impl StepRun<'_> {
    /// Has the agent write tests in a checkout of `base`, unless it has already answered. They are saved under a ref
    /// before its answer is recorded, so a recorded answer always has its tests.
    pub(super) async fn write_tests(&self, role: Role, base: &CommitId) -> Result<Answer, StepFailure> {
        if let Some(answer) = self.recorded_answer()? {
            return Ok(answer);
        }
        let baseline = self.usable_baseline(base).await?;
        let task = RunAgent { excluded: baseline.generated, ..self.task(role, base, None)? };
        let mut session = self.jobs.session();
        let answer = self.ask_for_tests(&mut session, task).await;
        session.close().await;
        answer
    }

    /// Runs the tests that the agent of this answer left.
    pub(super) async fn run_written_tests(&self, answer: &Answer) -> Result<NewTests> {
        let [commit, base] = self.written_tests().await?;
        let baseline = self.usable_baseline(&base).await?;
        let named = answer.named_tests().to_vec();
        self.jobs.run(RunNewTests { base, commit, named, baseline: baseline.run }).await
    }

    /// The commit with the agent's tests, and its base.
    pub(super) async fn written_tests(&self) -> Result<[CommitId; 2]> {
        let name = worktrees::tests_ref(&self.snapshot.project, &self.step.attempt_id);
        let repository = Repository::of(&self.cx.host, &self.snapshot.project).await?;
        let [commit, base] = repository.resolve([&name, &format!("{name}^")]).await?;
        commit.zip(base).map(Into::into).ok_or_else(|| Error::internal(format!("{name} was deleted")))
    }

    async fn ask_for_tests(&self, session: &mut JobSession<'_>, task: RunAgent) -> Result<Answer, StepFailure> {
        let AgentWork { mut outcome, commit, .. } = self.run_agent(session, task).await?;
        if let Some(commit) = commit {
            let project = &self.snapshot.project;
            let update = format!("update {} {commit}", worktrees::tests_ref(project, &self.step.attempt_id));
            let saved = async { Repository::of(&self.cx.host, project).await?.update_refs(&[update]).await };
            self.keep_or_fail(saved.await, &mut outcome)?;
        }
        self.record_answer(outcome).await
    }

    /// The base's results. Fails if no test can run there, so that no agent is paid in vain.
    async fn usable_baseline(&self, base: &CommitId) -> Result<Baseline> {
        actions::require_check(&self.snapshot.project)?;
        let missing = || Error::internal("a project with checks has no baseline");
        let baseline = self.jobs.baseline(base).await?.ok_or_else(missing)?;
        let is_unusable = baseline.run.fault.is_some() || baseline.run.runs_no_test();
        problem(&baseline.run).filter(|_| is_unusable).map_or(Ok(baseline), Err)
    }
}
