//! The adapters for the agent CLIs that Orchai knows. Each builds a command and reads its events. None starts a
//! process.

pub mod acp;
mod cause;
mod claude;
mod codex;
mod events;
mod gemini;
mod opencode;
#[cfg(test)]
mod replay;
mod transcript;

pub use cause::logged_out;
pub use events::Events;
pub use transcript::Transcript;

use super::exchange::Ask;
use super::needs::Provider;
use super::{allowlist, instructions};
use crate::error::Result;
use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::AgentSpec;
use crate::process::{AgentState, Launch, Needs, PreparedRun, Reply};
use acp::Preset;
use cause::Cause;
use chrono::{DateTime, Utc};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub const KNOWN: [&Cli; 4] = [&claude::CLI, &codex::CLI, &gemini::CLI, &opencode::CLI];

pub struct Cli {
    pub program: &'static str,
    pub name: &'static str,
    /// The name of its npm package.
    pub package: &'static str,
    /// The version that the tests run.
    pub tested: &'static str,
    /// The arguments that print its help, and the options that Orchai needs to find there.
    pub help: &'static [&'static str],
    pub options: &'static [&'static str],
    /// What the user types to log in.
    pub log_in: &'static str,
    /// The arguments that print whether it is logged in, if there are any.
    pub login_status: &'static [&'static str],
    /// Whether the CLI is logged in. None if only a real run could tell.
    pub is_logged_in: fn(&Host, Option<&Reply>) -> Option<bool>,
    /// A shell line of the user's that prints its key, if it has one.
    pub key_helper: fn(&Host) -> Option<String>,
    /// When a subscription's login has to be renewed.
    pub login_expiry: fn(&Host) -> Option<DateTime<Utc>>,
    pub provider: Provider,
    pub state: &'static [AgentState],
    /// Whether it accepts a schema for its answer.
    pub structured: bool,
    pub command: fn(&Invocation, &mut Launch) -> Result<()>,
    pub read_event: fn(&Value, &mut Transcript),
    /// Reads a line that is not an event, and returns whether it is worth showing.
    pub read_noise: fn(&str, &mut Transcript) -> bool,
    pub exit_causes: &'static [(i32, Cause)],
}

impl Cli {
    /// Returns None for a custom agent, and for one that is run through ACP.
    pub fn of(spec: &AgentSpec) -> Option<&'static Self> {
        Self::of_program(&spec.command).filter(|_| spec.acp_program().is_none())
    }

    pub fn of_program(program: &str) -> Option<&'static Self> {
        let name = program_name(program)?;
        KNOWN.into_iter().find(|cli| cli.program.eq_ignore_ascii_case(name))
    }

    pub fn identity(&self) -> Identity {
        Identity { name: Message::verbatim(self.name), log_in_hint: msg!("agent-log-in-hint", command = self.log_in) }
    }

    pub fn needs(&self, host: &Host, spec: &AgentSpec) -> Needs {
        self.provider.needs_of(host, spec)
    }
}

impl Preset {
    /// Returns None if the agent is not run through ACP.
    pub fn of(spec: &AgentSpec) -> Option<&'static Self> {
        let name = program_name(spec.acp_program()?).unwrap_or_default();
        let mut known = acp::LISTED.into_iter().chain([&gemini::ACP, &opencode::ACP]);
        Some(known.find(|preset| preset.program.eq_ignore_ascii_case(name)).unwrap_or(&acp::PLAIN))
    }
}

/// A program's name, without its folder and its extension.
fn program_name(program: &str) -> Option<&str> {
    let name = Path::new(program.trim()).file_name()?.to_str()?;
    Some([".exe", ".cmd"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name))
}

/// How errors speak of an agent.
pub struct Identity {
    pub name: Message,
    pub log_in_hint: Message,
}

/// What a command is built from.
pub struct Invocation<'a, 'run> {
    pub host: &'a Host,
    pub ask: &'a Ask<'a>,
    pub prepared_run: &'run PreparedRun<'run>,
}

/// What the agent's shell tool may run.
enum Shell {
    Nothing,
    /// Commands that start with one of these.
    Listed(Vec<String>),
    Anything,
}

impl Invocation<'_, '_> {
    fn shell(&self) -> Shell {
        match (self.ask.request.role.writes(), self.prepared_run.is_confined()) {
            (false, _) => Shell::Nothing,
            (true, false) => Shell::Listed(allowlist::prefixes(&self.ask.request.commands)),
            (true, true) => Shell::Anything,
        }
    }

    /// The user's arguments, without the subcommand that they may have typed out of habit.
    fn extra_args(&self, subcommand: &str) -> &[String] {
        match self.ask.request.spec.args.as_slice() {
            [first, rest @ ..] if first == subcommand => rest,
            all => all,
        }
    }

    fn model(&self) -> Option<&str> {
        self.ask.request.spec.model.as_deref().map(str::trim).filter(|model| !model.is_empty())
    }

    /// Folders outside the workspace that contain the ticket's attachments.
    fn readable(&self) -> impl Iterator<Item = &PathBuf> {
        self.ask.request.sandbox_policy.readable.iter().filter(|path| path.is_dir())
    }

    fn instructions(&self) -> String {
        instructions::read(&self.ask.request.sandbox_policy.workspace.path)
    }

    /// Returns the prompt in a safe form. A CLI would read it as one of its own commands if it began with `/` or `!`.
    fn prompt(&self) -> String {
        let is_plain = self.ask.prompt.starts_with(|c: char| c.is_alphanumeric() || c == '#');
        format!("{}{}", if is_plain { "" } else { "Your task:\n\n" }, self.ask.prompt)
    }

    /// Returns the prompt with the repository's instructions, for a CLI that has no other way to receive them. A
    /// resumed conversation already has them.
    fn instructed_prompt(&self) -> String {
        if self.ask.resume.is_some() { self.prompt() } else { self.instructions() + &self.prompt() }
    }
}

/// A field that should be text. Events are read leniently, since they change from one release to the next.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The sum of those fields that are there.
fn tokens<const N: usize>(fields: [&Value; N]) -> Option<u32> {
    let sum = fields.into_iter().filter_map(Value::as_u64).reduce(u64::saturating_add)?;
    Some(sum.try_into().unwrap_or(u32::MAX))
}

/// This turn's share of a running total.
fn since<T: PartialOrd + std::ops::Sub<Output = T>>(earlier: Option<T>, total: Option<T>) -> Option<T> {
    match (earlier, total) {
        (Some(earlier), Some(total)) if total >= earlier => Some(total - earlier),
        (_, total) => total,
    }
}

/// The contents of a file in a CLI's own folder.
fn state_file(host: &Host, state: &AgentState, name: &str) -> Option<String> {
    std::fs::read_to_string(state.folder(host)?.join(name)).ok()
}

fn state_json(host: &Host, state: &AgentState, name: &str) -> Value {
    state_file(host, state, name).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

fn from_millis(value: &Value) -> Option<DateTime<Utc>> {
    DateTime::from_timestamp_millis(value.as_i64()?)
}

fn has_any(host: &Host, variables: &[&str]) -> bool {
    variables.iter().any(|name| host.var(name).is_some_and(|value| !value.is_empty()))
}
