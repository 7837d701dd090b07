//! What Orchai finds when it checks the things that it relies on.

use crate::error::Error;
use crate::message::{DetailKeys, Message, RemedyKeys};
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::Display;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Finding {
    pub check: Check,
    /// Which agent, tracker or project.
    pub subject: Option<String>,
    pub state: FindingState,
    #[serde(flatten, with = "DetailKeys")]
    #[specta(type = DetailKeys)]
    pub detail: Message,
    /// How to fix it.
    #[serde(flatten, with = "RemedyKeys")]
    #[specta(type = RemedyKeys)]
    pub remedy: Option<Message>,
}

impl Finding {
    pub fn of(check: Check, health: Result<Message, Error>) -> Self {
        match health {
            Ok(detail) => Self { check, subject: None, state: FindingState::Ok, detail, remedy: None },
            Err(error) => Self::failed(check, error),
        }
    }

    pub fn warning(check: Check, detail: Message, remedy: Message) -> Self {
        Self { check, subject: None, state: FindingState::Warning, detail, remedy: Some(remedy) }
    }

    pub fn failed(check: Check, Error { message, hint, .. }: Error) -> Self {
        Self { check, subject: None, state: FindingState::Failed, detail: message, remedy: Some(hint) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Check {
    Git,
    Agent,
    Keyring,
    Sandbox,
    Notifications,
    Tracker,
    /// A project's check command.
    Project,
    /// What a project's runs can reach.
    Network,
    /// The database. This check and the next are listed only when something is wrong.
    Database,
    Repository,
    /// The link to a worker, and the version of Orchai there. Only the test of a worker lists it.
    Worker,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FindingState {
    Ok,
    /// There is a problem, but tickets can still be worked on.
    Warning,
    Failed,
    /// Not there, and nothing asks for it.
    Unused,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct SandboxStatus {
    pub available: bool,
    #[serde(flatten, with = "DetailKeys")]
    #[specta(type = DetailKeys)]
    pub detail: Message,
    #[serde(flatten, with = "RemedyKeys")]
    #[specta(type = RemedyKeys)]
    pub remedy: Option<Message>,
}

/// One of the agent CLIs that Orchai knows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct KnownAgent {
    /// What to put in an agent's settings, such as `claude`.
    pub command: String,
    /// What people call it, such as "Claude Code".
    pub name: String,
    pub installed: bool,
    /// The shell command that installs it.
    pub install_command: String,
}
