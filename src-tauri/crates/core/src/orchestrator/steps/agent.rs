//! Runs a step's agent, at most once.

use super::{StepFailure, StepRun};
use crate::agents::prompts::{self, Briefing};
use crate::agents::{self, AgentOutcome, AgentRequest};
use crate::error::{Error, Result};
use crate::model::{
    Answer, Pause, Review, ReviewAuthor, ReviewVerdict, Role, RunResult, StepStatus, Workspace, numbered_comments,
};
use crate::orchestrator::RETRY_DELAY;
use crate::process::SandboxPolicy;
use crate::store::{Db, baselines, explanations, queue, steps, tracking};
use crate::workflow::{AttemptSnapshot, Budget, StepEvent};
use crate::{evidence, worktrees};
use std::collections::HashMap;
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
        let (snapshot, mut request) = (self.snapshot, self.request(role, workspace, patch)?);
        if let Some(worktree) = snapshot.worktree.as_ref().filter(|_| role.writes()) {
            let policy = evidence::setups::sandbox_policy_for_worktree(
                &self.cx.host,
                &snapshot.project,
                &worktree.id,
                workspace,
            );
            request.sandbox_policy = SandboxPolicy { readable: request.sandbox_policy.readable, ..policy.await? };
        }
        let outcome = self.run_agent(&request).await?;
        worktrees::copy_from_overlays(&request.sandbox_policy).await;
        self.record_answer(outcome).await
    }

    /// Builds the request for the step's agent, and stores its prompt.
    pub(super) fn request(&self, role: Role, workspace: &Workspace, patch: Option<&str>) -> Result<AgentRequest> {
        let prompt = self.cx.store.read(|db| briefed_prompt(db, self.snapshot, role, patch, None))?;
        self.cx.store.write(|db| steps::set_prompt(db, self.step, &prompt))?;
        let mut request = self.cx.store.read(|db| read_only_request(db, self.snapshot, role, workspace, prompt))?;
        request.sandbox_policy.writable = role.writes();
        Ok(request)
    }

    pub(super) async fn run_agent(&self, request: &AgentRequest) -> Result<AgentOutcome> {
        self.require_free_space()?;
        let mut outcome = agents::run(&self.cx.host, request, self.commands.on_activity, self.cancel).await;
        if request.role.writes()
            && let Err(full) = crate::disk::require_free_space(&request.sandbox_policy.workspace.path)
        {
            // Whatever the agent says, its files may be incomplete.
            outcome.answer = Err(full);
        }
        Ok(outcome)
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
        let Ok(answer) = &outcome.answer else { return Ok(()) };
        steps::set_answer(db, &self.step.id, Some(answer))?;
        let over = |pause: &Pause| matches!(pause, Pause::UsageLimit { agent, until } if Some(agent) == self.step.agent.as_ref() && *until <= self.step.started_at);
        queue::update(db, |state| state.pauses.retain(|pause| !over(pause)))
    }
}

/// The request for a role's agent, which may read `workspace` and the ticket's attachments.
pub fn read_only_request(
    db: &Db,
    snapshot: &AttemptSnapshot,
    role: Role,
    workspace: &Workspace,
    prompt: String,
) -> Result<AgentRequest> {
    let (spec, settings) = (snapshot.agent(role), &snapshot.project.settings);
    let attachments = tracking::content_for_agents(db, &snapshot.ticket.id)?.attachments;
    let folder = attachments.iter().find_map(|it| it.file.as_ref()?.parent()).filter(|folder| folder.exists());
    let conversation = snapshot.attempt.facts.conversation.clone();
    Ok(AgentRequest {
        spec: spec.clone(),
        role,
        artifact_id: snapshot.ticket.artifact_id.clone(),
        attempt: snapshot.attempt.number,
        prompt,
        sandbox_policy: SandboxPolicy {
            writable: false,
            readable: Vec::from_iter(folder.map(Into::into)),
            ..SandboxPolicy::new(&snapshot.project, workspace)
        },
        timeout: Duration::from_secs(spec.timeout_secs.unwrap_or(settings.timeout_secs).into()),
        stall: Duration::from_secs(settings.stall_secs.into()),
        resume: conversation.filter(|conversation| role == Role::Developer && conversation.command == spec.command),
        budget_usd: if let Budget::UpTo(share) = snapshot.budget() { Some(share) } else { None },
        commands: settings.commands.clone(),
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
        review.author == ReviewAuthor::User && review.handled && review.verdict == ReviewVerdict::RequestChanges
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
