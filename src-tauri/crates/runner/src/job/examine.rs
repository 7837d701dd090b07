//! The task of checking that a worker can run agents. It calls no model.

use super::{Session, Task};
use crate::error::Result;
use crate::evidence::JobContext;
use crate::message::msg;
use crate::model::{AgentSpec, Check, CommitId, Finding, FindingState, SandboxStatus};
use crate::{agents, git, process};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Examine {
    pub agents: Vec<AgentSpec>,
}

impl Task for Examine {
    type Output = Vec<Finding>;

    fn commits(&self) -> Vec<CommitId> {
        Vec::new()
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Vec<Finding>> {
        let JobContext { host, project, .. } = session.context;
        let git = git::version(host).await.map(|version| msg!("doctor-git-version", version));
        let mut findings = vec![Finding::of(Check::Git, git), examine_sandbox(session.context).await];
        for spec in self.agents {
            let health = agents::examine(host, &spec, Some(project)).await;
            findings.push(Finding { subject: Some(spec.command), ..Finding::of(Check::Agent, health) });
        }
        Ok(findings)
    }
}

async fn examine_sandbox(JobContext { host, project, .. }: JobContext<'_>) -> Finding {
    if host.is_pod() {
        return Finding::of(Check::Sandbox, Ok(msg!("worker-pod-is-sandbox")));
    }
    if !project.settings.sandbox {
        let detail = msg!("doctor-sandbox-off", projects = project.name);
        return Finding::warning(Check::Sandbox, detail, msg!("doctor-sandbox-off-hint"));
    }
    let SandboxStatus { detail, remedy, .. } = process::sandbox_status(host).await;
    match remedy {
        None => Finding::of(Check::Sandbox, Ok(detail)),
        Some(remedy) if project.settings.network.is_limited() || process::sandbox_has_worked(host) => {
            let detail = msg!("doctor-sandbox-required", detail);
            Finding { state: FindingState::Failed, ..Finding::warning(Check::Sandbox, detail, remedy) }
        }
        Some(remedy) => Finding::warning(Check::Sandbox, msg!("doctor-no-sandbox", detail), remedy),
    }
}
