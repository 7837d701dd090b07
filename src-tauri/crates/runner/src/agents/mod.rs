//! Runs agents. It builds the command for each CLI, and returns every answer in the same form.
//!
//! A run of a known CLI succeeds only if the program exits with 0 and its last event reports success. An ACP agent must
//! end its turn with a message, and a custom one must exit with 0. Verdicts are validated here, even if the CLI has
//! validated them too.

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
    /// The attempt's number.
    pub attempt: u32,
    /// The full prompt. It must make sense by itself, even with `resume`.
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
    /// The usage of this run only, whether or not it succeeded.
    pub usage: Usage,
    /// When a usage limit ends, if the CLI said.
    pub resets_at: Option<Timestamp>,
}
