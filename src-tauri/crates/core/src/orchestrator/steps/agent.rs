//! Runs a step's agent, at most once.

use super::{StepFailure, StepRun};
use crate::agents::prompts::{self, Briefing};
use crate::agents::{self, AgentOutcome};
use crate::error::{Error, ErrorCode, Recovery, Result};
use crate::job::{AgentWork, RunAgent};
use crate::message::msg;
use crate::model::{Answer, Pause, Review, ReviewVerdict, Role, RunResult, StepStatus, Workspace, numbered_comments};
use crate::model::{CommitId, LeftOut, Worktree};
use crate::orchestrator::RETRY_DELAY;
use crate::store::{Db, baselines, explanations, jobs, queue, steps, tracking};
use crate::workers::{self, JobSession};
use crate::workflow::{AttemptSnapshot, Budget, StepEvent};
use crate::{evidence, worktrees};
use std::collections::HashMap;

impl StepRun<'_> {
    /// Returns the agent's stored answer, if a crash or a failure stopped this step after the agent had answered.
    pub(super) fn recorded_answer(&self) -> Result<Option<Answer>> {
        self.cx.store.read(|db| steps::answer(db, &self.step.id))
    }

    /// Asks a read-only agent, in a checkout of `commit`.
    pub(super) async fn ask_about(
        &self,
        role: Role,
        commit: &CommitId,
        patch: Option<&str>,
    ) -> Result<Answer, StepFailure> {
        if let Some(answer) = self.recorded_answer()? {
            return Ok(answer);
        }
        let mut session = self.jobs.session();
        let work = self.run_agent(&mut session, self.task(role, commit, patch)?).await;
        session.close().await;
        self.record_answer(work?.outcome).await
    }

    /// Has an agent change the files of the attempt's worktree. On a worker, it changes a copy, which is brought back.
    /// Also returns what it wrote there that could not be brought back.
    pub(super) async fn ask_to_edit(
        &self,
        role: Role,
        worktree: &Worktree,
        workspace: &Workspace,
    ) -> Result<(Answer, Vec<LeftOut>), StepFailure> {
        if let Some(answer) = self.recorded_answer()? {
            return Ok((answer, Vec::new()));
        }
        let (cx, project) = (self.cx, &self.snapshot.project);
        let mut task = RunAgent { fork: worktree.fork_commit.clone(), ..self.task(role, worktree.tip(), None)? };
        let is_remote = self.jobs.are_remote()?;
        if is_remote {
            (task.commit, task.excluded) = worktrees::files_for_worker(cx, project, &worktree.id).await?;
        }
        let mut session = self.jobs.session();
        session.use_worktree(&worktree.id, workspace);
        let work = self.run_agent(&mut session, task).await;
        session.close().await;
        let AgentWork { mut outcome, commit, left_out } = work?;
        if let Some(commit) = commit {
            let received = worktrees::receive_from_worker(cx, project, &worktree.id, &commit).await;
            if let Some(Some(ref_name)) = self.keep_or_fail(received, &mut outcome)? {
                self.log.note(msg!("note-local-edits-kept", ref_name));
            }
        } else if !is_remote {
            let policy = evidence::setups::sandbox_policy_for_worktree(&cx.host, project, &worktree.id, workspace);
            if let Ok(policy) = policy.await {
                worktrees::copy_from_overlays(&policy).await;
            }
        }
        Ok((self.record_answer(outcome).await?, left_out))
    }

    /// Takes the result of storing an agent's files. If that failed, the agent's answer is of no use. But a job on a
    /// worker is left to be collected again, if the cause is this machine's and will pass.
    pub(super) fn keep_or_fail<T>(&self, stored: Result<T>, outcome: &mut AgentOutcome) -> Result<Option<T>> {
        match stored {
            Ok(value) => Ok(Some(value)),
            Err(error)
                if (self.cancel.is_cancelled() || error.code.recovery() == Recovery::Pause)
                    && self.jobs.has_job()? =>
            {
                Err(error)
            }
            Err(error) => {
                outcome.answer = Err(error);
                Ok(None)
            }
        }
    }

    pub(super) fn task(&self, role: Role, commit: &CommitId, patch: Option<&str>) -> Result<RunAgent> {
        self.cx.store.read(|db| {
            agent_task(db, self.snapshot, role, commit, briefed_prompt(db, self.snapshot, role, patch, None)?)
        })
    }

    pub(super) async fn run_agent(&self, session: &mut JobSession<'_>, task: RunAgent) -> Result<AgentWork> {
        self.require_free_space()?;
        let (store, id) = (&self.cx.store, &self.step.id);
        // A job that is already on a worker has the prompt that was stored then.
        if !self.jobs.has_job()? || store.read(|db| steps::prompt(db, id))?.is_none() {
            store.write(|db| steps::set_prompt(db, self.step, &task.prompt))?;
            if let Some(fallback) = self.snapshot.fallback_for(task.role) {
                let usual = &self.snapshot.project.settings.agent.command;
                self.log.note(msg!("note-fallback-agent", agent = fallback.command, usual));
            }
        }
        let mut work = match session.run(task).await {
            Err(error) if error.code != ErrorCode::JobLost && !self.jobs.has_job()? => {
                return store.write(|db| steps::clear_prompt(db, id)).and(Err(error));
            }
            work => work?,
        };
        if let Some(worker) = store.read(|db| steps::get(db, id))?.worker {
            work.outcome.answer = work.outcome.answer.map_err(|error| workers::on_worker(&worker, error));
        }
        Ok(work)
    }

    pub(super) async fn record_answer(&self, outcome: AgentOutcome) -> Result<Answer, StepFailure> {
        // The run has been paid for. If the disk is full, keep the answer and retry until there is space.
        while let Err(error) = self.cx.store.write(|db| self.record_outcome(db, &outcome)) {
            tracing::error!(?error, "could not record an agent's answer");
            self.cancel.run_until_cancelled(tokio::time::sleep(RETRY_DELAY)).await.ok_or_else(Error::cancelled)?;
        }
        outcome.answer.map_err(|error| StepFailure { error, resets_at: outcome.resets_at })
    }

    /// The event which says that this step's agent has acted on the requests that it was given.
    pub(super) fn requests_handled(&self) -> StepEvent {
        let given = self.snapshot.pending_requests().filter(|review| review.created_at <= self.step.started_at);
        StepEvent::RequestsHandled(given.map(|review| review.id.clone()).collect())
    }

    fn record_outcome(&self, db: &Db, outcome: &AgentOutcome) -> Result<()> {
        steps::set_usage(db, &self.step.id, outcome.usage)?;
        jobs::release_all_of(db, &self.step.id)?;
        let Ok(answer) = &outcome.answer else { return Ok(()) };
        steps::set_answer(db, &self.step.id, Some(answer))?;
        let over = |pause: &Pause| matches!(pause, Pause::UsageLimit { agent, until } if Some(agent) == self.step.agent.as_ref() && *until <= self.step.started_at);
        queue::update(db, |state| state.pauses.retain(|pause| !over(pause)))
    }
}

/// The task for a role's agent, which starts from `commit` and may read the ticket's attachments.
pub fn agent_task(
    db: &Db,
    snapshot: &AttemptSnapshot,
    role: Role,
    commit: &CommitId,
    prompt: String,
) -> Result<RunAgent> {
    let spec = snapshot.agent(role);
    let attachments = tracking::content_for_agents(db, &snapshot.ticket.id)?.attachments;
    let folder = attachments.iter().find_map(|it| it.file.as_ref()?.parent()).filter(|folder| folder.exists());
    let conversation = snapshot.attempt.facts.conversation.clone();
    Ok(RunAgent {
        spec: spec.clone(),
        role,
        artifact_id: snapshot.ticket.artifact_id.clone(),
        attempt: snapshot.attempt.number,
        prompt,
        attachments: folder.map(|folder| folder.to_string_lossy().into_owned()),
        resume: conversation.filter(|conversation| role == Role::Developer && conversation.command == spec.command),
        budget_usd: if let Budget::UpTo(share) = snapshot.budget() { Some(share) } else { None },
        commit: commit.clone(),
        fork: commit.clone(),
        excluded: Vec::new(),
    })
}

/// The prompt for a role, with all that is known of the attempt. `question` is the user's, for the explainer.
pub fn briefed_prompt(
    db: &Db,
    snapshot: &AttemptSnapshot,
    role: Role,
    patch: Option<&str>,
    question: Option<&str>,
) -> Result<String> {
    let reports = &snapshot.attempt.reports;
    let baseline: Option<evidence::Baseline> = match &snapshot.worktree {
        Some(worktree) => baselines::get(db, &snapshot.project, &worktree.fork_commit)?,
        None => None,
    };
    let last_try = snapshot.steps.iter().rfind(|step| step.kind.role() == Some(role));
    let said_earlier = |review: &&Review| {
        review.author.speaks_for_user() && review.handled && review.verdict == ReviewVerdict::RequestChanges
    };
    let mut first_comments = HashMap::new();
    for (number, review, _) in numbered_comments(&snapshot.reviews) {
        first_comments.entry(&review.id).or_insert(number);
    }
    let briefing = Briefing {
        project: &snapshot.project,
        artifact_id: &snapshot.ticket.artifact_id,
        ticket: &tracking::content_for_agents(db, &snapshot.ticket.id)?,
        analyst_report: reports.analyst_report.as_deref(),
        developer_report: reports.developer_report.as_deref(),
        overruled: snapshot.attempt.facts.overruled,
        earlier: snapshot.reviews.iter().filter(said_earlier).collect(),
        requests: snapshot.pending_requests().filter(|_| !matches!(role, Role::Reviewer | Role::Explainer)).collect(),
        unfinished: last_try.is_some_and(|step| {
            matches!(step.status, StepStatus::Failed | StepStatus::Cancelled | StepStatus::Deferred)
        }),
        kept_tests: snapshot.kept_tests().map_or(&[], |tests| &tests.files),
        base_fails: baseline.as_ref().is_some_and(|baseline| baseline.run.result() == RunResult::Failed),
        already_failing: baseline.iter().flat_map(|it| it.run.failures()).map(|(id, _)| id.as_str()).take(20).collect(),
        resolution: snapshot.attempt.facts.conflict.as_ref(),
        evidence: snapshot.attempt.evidence.as_ref(),
        architecture: snapshot.attempt.policy.as_architect(),
        subtasks: snapshot.subtasks.iter().map(|(subtask, _)| subtask).collect(),
        patch,
        first_comments,
        explanations: explanations::of_attempt(db, &snapshot.attempt.id)?,
        question,
    };
    prompts::render(role, &briefing, &agents::verdict_instructions(snapshot.agent(role), role))
}
