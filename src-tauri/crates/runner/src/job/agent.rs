//! The task of running an agent. Its role says where it works, and what is kept of its work.

use super::{Session, Task};
use crate::agents::{self, AgentOutcome, AgentRequest};
use crate::error::Result;
use crate::evidence::{self, Draft, JobContext};
use crate::model::{AgentSpec, CommitId, Conversation, Generated, LeftOut, Role, Verdict, Workspace, WorktreeId};
use crate::process::{self, SandboxPolicy};
use crate::scratch::Condition;
use crate::{disk, scratch};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

#[derive(Clone, Serialize, Deserialize)]
pub struct RunAgent {
    pub spec: AgentSpec,
    pub role: Role,
    pub artifact_id: String,
    pub attempt: u32,
    pub prompt: String,
    /// The folder of the ticket's attachments, as the prompt names it.
    pub attachments: Option<String>,
    pub resume: Option<Conversation>,
    pub budget_usd: Option<f64>,
    /// The files that the agent starts from.
    pub commit: CommitId,
    /// The base that `commit` adds an earlier round's work to. It is `commit` if there is no such work.
    pub fork: CommitId,
    /// Files that are nobody's work, even if they appear in the checkout.
    pub excluded: Vec<Generated>,
}

#[derive(Serialize, Deserialize)]
pub struct AgentWork {
    pub outcome: AgentOutcome,
    /// The files that it wrote. None if it only reads, or if it worked in the attempt's worktree.
    pub commit: Option<CommitId>,
    /// What it wrote that is not in `commit`.
    pub left_out: Vec<LeftOut>,
}

impl Task for RunAgent {
    type Output = AgentWork;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<AgentWork> {
        let context = session.context;
        let outcome = match &session.worktree {
            _ if !self.role.writes() => self.read(context).await?,
            Some((id, workspace)) => self.edit_worktree(context, id, workspace).await?,
            None => {
                let draft = session.draft.insert(Draft::open(context, &self.commit, &self.fork).await?);
                return self.edit_draft(context, draft).await;
            }
        };
        Ok(AgentWork { outcome, commit: None, left_out: Vec::new() })
    }

    fn new_commit(work: &AgentWork) -> Option<&CommitId> {
        work.commit.as_ref()
    }
}

impl RunAgent {
    /// Makes the prompt name the attachments in the folder to which they were sent.
    pub fn move_attachments(&mut self, folder: &Path) {
        let Some(old) = self.attachments.take() else { return };
        let new = folder.to_string_lossy().into_owned();
        self.prompt = self.prompt.replace(&format!("{old}\\"), &format!("{old}/")).replace(&old, &new);
        self.attachments = Some(new);
    }

    async fn read(&self, context: JobContext<'_>) -> Result<AgentOutcome> {
        let scratch = scratch::borrow(context.host, context.project, &self.commit).await?;
        let outcome = self.run(context, SandboxPolicy::new(context.project, &scratch.workspace)).await;
        let is_read_only = context.project.settings.sandbox && process::sandbox_has_worked(context.host);
        scratch.release_as(Some(if is_read_only { Condition::Untouched } else { Condition::Used })).await;
        Ok(outcome)
    }

    async fn edit_worktree(
        &self,
        context: JobContext<'_>,
        id: &WorktreeId,
        folder: &Workspace,
    ) -> Result<AgentOutcome> {
        let policy = evidence::setups::sandbox_policy_for_worktree(context.host, context.project, id, folder).await?;
        Ok(self.run(context, policy).await)
    }

    async fn edit_draft(&self, context: JobContext<'_>, draft: &Draft<'_>) -> Result<AgentWork> {
        // If an earlier round has broken the setup, the agent is here to repair it.
        if let Some(error) = draft.failed_setup().filter(|_| self.commit == self.fork).and_then(evidence::problem) {
            return Err(error);
        }
        let (excluded, began) = ([draft.generated().await?, self.excluded.clone()].concat(), SystemTime::now());
        let mut outcome = self.run(context, draft.sandbox_policy()).await;
        let committed = match (self.role, &mut outcome.answer) {
            (Role::Reproducer | Role::Challenger, Err(_)) => Ok((None, Vec::new())),
            (Role::Reproducer | Role::Challenger, Ok(answer)) => {
                draft.commit_tests(answer.named_tests(), &excluded).await.map(|commit| (Some(commit), Vec::new()))
            }
            (_, answer) => {
                if let Some(Verdict::Developer(report)) = answer.as_mut().ok().and_then(|it| it.verdict.as_mut()) {
                    make_relative(&mut report.tests, [&draft.workspace().path, &context.project.path]);
                }
                draft.commit_all(&excluded, began).await.map(|(commit, left_out)| (Some(commit), left_out))
            }
        };
        // The run has been paid for, so its usage is returned even if its files can't be.
        let (commit, left_out) = committed.unwrap_or_else(|error| {
            outcome.answer = Err(error);
            (None, Vec::new())
        });
        Ok(AgentWork { outcome, commit, left_out })
    }

    async fn run(&self, context: JobContext<'_>, policy: SandboxPolicy) -> AgentOutcome {
        let settings = &context.project.settings;
        let readable = Vec::from_iter(self.attachments.as_ref().map(PathBuf::from));
        let request = AgentRequest {
            spec: self.spec.clone(),
            role: self.role,
            artifact_id: self.artifact_id.clone(),
            attempt: self.attempt,
            prompt: self.prompt.clone(),
            sandbox_policy: SandboxPolicy { writable: self.role.writes(), readable, ..policy },
            timeout: Duration::from_secs(self.spec.timeout_secs.unwrap_or(settings.timeout_secs).into()),
            stall: Duration::from_secs(settings.stall_secs.into()),
            resume: self.resume.clone(),
            budget_usd: self.budget_usd,
            commands: settings.commands.clone(),
        };
        let mut outcome = agents::run(context.host, &request, context.on_activity, context.cancel).await;
        if self.role.writes()
            && let Err(full) = disk::require_free_space(&request.sandbox_policy.workspace.path)
        {
            // Whatever the agent says, its files may be incomplete.
            outcome.answer = Err(full);
        }
        outcome
    }
}

/// An agent may name a test by its full path, which means nothing on another machine.
fn make_relative(tests: &mut [String], roots: [&Path; 2]) {
    for test in tests {
        if let Some(relative) = roots.iter().find_map(|root| Path::new(test).strip_prefix(root).ok()) {
            *test = relative.to_string_lossy().into_owned();
        }
    }
}
