//! How an agent is configured, and the common format of every agent's output.

use crate::error::{Error, Result};
use crate::message::{Message, TextKeys, msg};
use serde::{Deserialize, Serialize};
use specta::Type;

/// An agent and its settings. `command` is `claude`, `codex`, `gemini`, `opencode`, a path to one of them, any other
/// program, or `acp:` and a program that speaks the Agent Client Protocol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct AgentSpec {
    pub command: String,
    pub args: Vec<String>,
    pub model: Option<String>,
    /// How long it may run. None means the project's timeout.
    pub timeout_secs: Option<u32>,
}

impl AgentSpec {
    pub const ACP_PREFIX: &str = "acp:";

    pub fn named(command: &str) -> Self {
        Self { command: command.to_owned(), args: Vec::new(), model: None, timeout_secs: None }
    }

    /// Reads a command line, with a shell's quoting.
    pub fn parse(line: &str) -> Result<Self> {
        let hint = msg!("agent-command-unreadable-hint");
        let words = shell_words::split(line).map_err(|cause| {
            Error::invalid(msg!("agent-command-unreadable", cause = cause.to_string()), hint.clone())
        })?;
        let (command, args) = words.split_first().ok_or_else(|| Error::invalid(msg!("agent-command-empty"), hint))?;
        Ok(Self { args: args.to_vec(), ..Self::named(command) })
    }

    /// The program, if it is to be run through ACP.
    pub fn acp_program(&self) -> Option<&str> {
        let (prefix, program) = self.command.trim().split_at_checked(Self::ACP_PREFIX.len())?;
        prefix.eq_ignore_ascii_case(Self::ACP_PREFIX).then(|| program.trim())
    }

    /// The name or the path of the program to start.
    pub fn program(&self) -> &str {
        self.acp_program().unwrap_or(&self.command)
    }

    pub fn command_line(&self) -> String {
        shell_words::join(std::iter::once(&self.command).chain(&self.args))
    }

    /// The program's name with the model, short enough for a table.
    pub fn short_name(&self) -> String {
        self.with_model(self.command.rsplit(['/', '\\']).next().unwrap_or_default())
    }

    /// The command line with the model. It differs for any two agents that may behave differently.
    pub fn full_name(&self) -> String {
        self.with_model(&self.command_line())
    }

    fn with_model(&self, name: &str) -> String {
        self.model.as_ref().map_or_else(|| name.to_owned(), |model| format!("{name} ({model})"))
    }

    pub fn validate(&self) -> Result<()> {
        if self.command.trim().is_empty() {
            return Err(Error::invalid(msg!("agent-command-empty"), msg!("agent-command-empty-hint")));
        }
        if self.program().is_empty() {
            return Err(Error::invalid(msg!("acp-no-program"), msg!("acp-no-program-hint")));
        }
        self.timeout_secs.map_or(Ok(()), |secs| validate_timeout(msg!("subject-agent-timeout"), secs))
    }
}

/// Reads a duration such as `90s` or `10M`, as seconds.
pub fn parse_timeout(typed: &str) -> Result<u32> {
    let duration = super::parse_duration(typed).ok_or_else(|| {
        Error::invalid(msg!("duration-invalid", typed = format!("{:?}", typed)), msg!("duration-invalid-hint"))
    })?;
    Ok(u32::try_from(duration.as_secs()).unwrap_or(u32::MAX))
}

pub fn validate_timeout(subject: Message, secs: u32) -> Result<()> {
    const ONE_DAY: u32 = 24 * 60 * 60;
    if (1..=ONE_DAY).contains(&secs) {
        return Ok(());
    }
    Err(Error::invalid(msg!("duration-out-of-range", subject, seconds = secs), msg!("duration-out-of-range-hint")))
}

/// The agents chosen for a tracker or for one attempt. None means the next wider choice: the tracker's, then the
/// project's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct AgentConfig {
    pub analyst: Option<AgentSpec>,
    pub developer: Option<AgentSpec>,
}

impl AgentConfig {
    pub fn validate(&self) -> Result<()> {
        self.analyst.iter().chain(&self.developer).try_for_each(AgentSpec::validate)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Analyst,
    Developer,
    Resolver,
    Reviewer,
    Planner,
    Integrator,
    /// Answers the user's question about a fix.
    Explainer,
    /// Writes a failing test, and no fix.
    Reproducer,
    /// Writes tests for a fix that it never sees.
    Challenger,
}

impl Role {
    pub fn writes(self) -> bool {
        match self {
            Self::Developer | Self::Resolver | Self::Reproducer | Self::Challenger => true,
            Self::Analyst | Self::Reviewer | Self::Planner | Self::Integrator | Self::Explainer => false,
        }
    }
}

/// One thing that happened during a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Activity {
    /// What the agent said, as Markdown.
    Text {
        text: String,
    },
    ToolCall {
        tool: String,
        input: String,
    },
    ToolResult {
        text: String,
        failed: bool,
    },
    Edit {
        path: String,
    },
    Denial {
        tool: String,
        reason: String,
    },
    /// The project's limited network kept the run from this host.
    HostRefused {
        host: String,
    },
    /// Plain output of a program, without its last line break.
    Output {
        text: String,
    },
    /// What Orchai itself did or noticed.
    Note {
        #[serde(flatten, with = "TextKeys")]
        #[specta(type = TextKeys)]
        text: Message,
    },
}

/// The activity as plain text, for a terminal.
impl std::fmt::Display for Activity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text { text } | Self::Output { text } | Self::ToolResult { text, .. } => f.write_str(text),
            Self::ToolCall { tool, input } => write!(f, "> {tool} {input}"),
            Self::Edit { path } => write!(f, "> edited {path}"),
            Self::Denial { tool, reason } => write!(f, "! {tool} denied: {reason}"),
            Self::HostRefused { host } => write!(f, "! network denied: {host}"),
            Self::Note { text } => write!(f, "* {text}"),
        }
    }
}

/// What a run used. None means that the agent didn't report the value, which is not the same as zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Usage {
    pub input_tokens: Option<u32>,
    pub output_tokens: Option<u32>,
    pub cost_usd: Option<f64>,
}

/// Adds two usages. A value is unknown only if it is unknown in both.
impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let tokens = |own: Option<u32>, other| own.into_iter().chain(other).reduce(u32::saturating_add);
        Self {
            input_tokens: tokens(self.input_tokens, other.input_tokens),
            output_tokens: tokens(self.output_tokens, other.output_tokens),
            cost_usd: self.cost_usd.into_iter().chain(other.cost_usd).reduce(f64::add),
        }
    }
}

/// A conversation that a later run can resume.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Conversation {
    pub command: String,
    pub id: String,
    /// What it has used so far, because some CLIs report running totals after a resume.
    pub usage: Usage,
}
