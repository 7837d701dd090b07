//! Runs a step's agent, at most once.

use super::{StepFailure, StepRun};
use crate::agents::prompts::{self, Briefing};
use crate::agents::{self, AgentOutcome, AgentRequest};
use crate::error::{Error, Result};
use crate::model::{Answer, Pause, Review, ReviewAuthor, ReviewVerdict, Role, RunResult, StepStatus, Workspace};
use crate::orchestrator::RETRY_DELAY;
use crate::process::SandboxPolicy;
use crate::store::{Db, baselines, queue, steps, tracking};
use crate::workflow::{Budget, StepEvent};
use crate::{evidence, worktrees};
use std::time::Duration;

impl StepRun<'_> {
    /// Returns the agent's stored answer, if a crash or a failure stopped this step after the agent had answered.
    pub(super) fn recorded_answer(&self) -> Result<Option<Answer>> {
        self.cx.store.read(|db| steps::answer(db, &self.step.id))
    }

    /// Asks a read-only agent, in a borrowed checkout of `commit`.
    pub(super) async fn ask_about(&self, role: Role, commit: &str, patch: Option<&str>) -> Result<Answer, StepFailure> {
        let scratch = worktrees::borrow(&self.cx.host, &self.snapshot.project, commit).await?;
        let answer = self.ask(role, &scratch.workspace, patch).await;
        scratch.release().await;
        answer
    }

    pub(super) async fn ask(
        &self,
        role: Role,
        workspace: &Workspace,
        patch: Option<&str>,
    ) -> Result<Answer, StepFailure> {
        if let Some(answer) = self.recorded_answer()? {
            return Ok(answer);
        }
        let (snapshot, settings) = (self.snapshot, &self.snapshot.project.settings);
        let spec = snapshot.agent(role);
        let prompt = self.cx.store.read(|db| self.prompt(db, role, patch))?;
        self.cx.store.write(|db| steps::set_prompt(db, self.step, &prompt))?;
        let attachments = self.cx.store.read(|db| tracking::content_for_agents(db, &snapshot.ticket.id))?.attachments;
        let folder = attachments
            .iter()
            .find_map(|attachment| attachment.file.as_ref()?.parent())
            .filter(|folder| folder.exists());
        let conversation = snapshot.attempt.facts.conversation.clone();
        let sandbox_policy = match snapshot.worktree.as_ref().filter(|_| role.writes()) {
            Some(worktree) => {
                evidence::setups::sandbox_policy_for_worktree(&self.cx.host, &snapshot.project, &worktree.id, workspace)
                    .await?
            }
            None => SandboxPolicy { writable: role.writes(), ..SandboxPolicy::new(&snapshot.project, workspace) },
        };
        let request = AgentRequest {
            spec: spec.clone(),
            role,
            artifact_id: snapshot.ticket.artifact_id.clone(),
            prompt,
            sandbox_policy: SandboxPolicy { readable: Vec::from_iter(folder.map(Into::into)), ..sandbox_policy },
            timeout: Duration::from_secs(spec.timeout_secs.unwrap_or(settings.timeout_secs).into()),
            stall: Duration::from_secs(settings.stall_secs.into()),
            resume: conversation.filter(|conversation| role == Role::Developer && conversation.command == spec.command),
            budget_usd: if let Budget::UpTo(share) = snapshot.budget() { Some(share) } else { None },
            commands: settings.commands.clone(),
        };
        self.require_free_space()?;
        let mut outcome = agents::run(&self.cx.host, &request, self.commands.on_activity, self.cancel).await;
        worktrees::copy_from_overlays(&request.sandbox_policy).await;
        if role.writes()
            && let Err(full) = crate::disk::require_free_space(&workspace.path)
        {
            // Whatever the agent says, its files may be incomplete.
            outcome.answer = Err(full);
        }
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
        let Ok(answer) = &outcome.answer else { return Ok(()) };
        steps::set_answer(db, &self.step.id, Some(answer))?;
        let over = |pause: &Pause| matches!(pause, Pause::UsageLimit { agent, until } if Some(agent) == self.step.agent.as_ref() && *until <= self.step.started_at);
        queue::update(db, |state| state.pauses.retain(|pause| !over(pause)))
    }

    fn prompt(&self, db: &Db, role: Role, patch: Option<&str>) -> Result<String> {
        let snapshot = self.snapshot;
        let reports = &snapshot.attempt.reports;
        let baseline: Option<evidence::Baseline> = match &snapshot.worktree {
            Some(worktree) => baselines::get(db, &snapshot.project, &worktree.fork_commit)?,
            None => None,
        };
        let last_try = snapshot.steps.iter().rfind(|step| step.kind == self.step.kind);
        let said_earlier = |review: &&Review| {
            review.author == ReviewAuthor::User && review.handled && review.verdict == ReviewVerdict::RequestChanges
        };
        let briefing = Briefing {
            project: &snapshot.project,
            artifact_id: &snapshot.ticket.artifact_id,
            ticket: &tracking::content_for_agents(db, &snapshot.ticket.id)?,
            analyst_report: reports.analyst_report.as_deref(),
            developer_report: reports.developer_report.as_deref(),
            overruled: snapshot.attempt.facts.overruled,
            earlier: snapshot.reviews.iter().filter(said_earlier).collect(),
            requests: snapshot.pending_requests().filter(|_| role != Role::Reviewer).collect(),
            unfinished: last_try.is_some_and(|step| {
                matches!(step.status, StepStatus::Failed | StepStatus::Cancelled | StepStatus::Deferred)
            }),
            base_fails: baseline.as_ref().is_some_and(|baseline| baseline.run.result() == RunResult::Failed),
            already_failing: baseline
                .iter()
                .flat_map(|it| it.run.failures())
                .map(|(id, _)| id.as_str())
                .take(20)
                .collect(),
            resolution: snapshot.attempt.facts.conflict.as_ref(),
            evidence: snapshot.attempt.evidence.as_ref(),
            architecture: snapshot.attempt.policy.as_architect(),
            subtasks: snapshot.subtasks.iter().map(|(subtask, _)| subtask).collect(),
            patch,
        };
        prompts::render(role, &briefing, &agents::verdict_instructions(snapshot.agent(role), role))
    }
}
