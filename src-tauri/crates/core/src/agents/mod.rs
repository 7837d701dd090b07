//! Agent CLIs: a command for each, and one shape for what they answer.
//!
//! A run succeeds only if the program exits 0 and its last event says so. Verdicts are validated here, whatever the
//! CLI did with them.

mod allowlist;
mod clis;
mod closing;
mod custom;
mod exchange;
mod failure;
mod health;
mod instructions;
mod needs;
pub mod prompts;
mod renewal;
mod run;
mod turn;
mod verdict;

pub use closing::verdict_instructions;
pub use health::{examine, known_agents};
pub use run::run;

use crate::error::Result;
use crate::model::{AgentSpec, Answer, Conversation, ProjectCommands, Role, Timestamp, Usage};
use crate::process::SandboxPolicy;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentRequest {
    pub spec: AgentSpec,
    pub role: Role,
    pub artifact_id: String,
    /// Enough by itself, even with `resume`.
    pub prompt: String,
    pub sandbox_policy: SandboxPolicy,
    pub timeout: Duration,
    pub stall: Duration,
    pub resume: Option<Conversation>,
    /// What this run may spend, where the CLI reports its cost.
    pub budget_usd: Option<f64>,
    /// What a developer may run even without a sandbox.
    pub commands: ProjectCommands,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentOutcome {
    pub answer: Result<Answer>,
    /// Of this run alone, whether or not it succeeded.
    pub usage: Usage,
    /// When a usage limit ends, if the CLI said.
    pub resets_at: Option<Timestamp>,
}
