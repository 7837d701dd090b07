//! The arguments of each tool. The comments on the fields become the descriptions in its schema.
//!
//! An unknown argument is refused, so that a caller who passes a command never believes that it was run.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;

/// Many clients give up on a call after a minute.
const USUAL_WAIT_SECS: u32 = 45;
const LONGEST_WAIT_SECS: u32 = 600;

pub fn wait(seconds: Option<u32>) -> Duration {
    Duration::from_secs(seconds.unwrap_or(USUAL_WAIT_SECS).min(LONGEST_WAIT_SECS).into())
}

/// A ticket's id, such as "T1" or "1234", or its address on its tracker.
#[derive(JsonSchema)]
#[schemars(inline)]
pub struct TicketName(pub String);

impl<'de> Deserialize<'de> for TicketName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Number(number) => Ok(Self(number.to_string())),
            other => String::deserialize(other).map(Self).map_err(serde::de::Error::custom),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("properties" = {}))]
pub struct NoArguments {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListTickets {
    /// A project's name. Default: the current folder's project, or else all.
    pub project: Option<String>,
    /// Only these statuses, separated by commas: Pending, Analyzing, Planning, Developing, Checking, Reviewing, Waiting, NeedsInput, Done, Error, Cancelled.
    pub status: Option<String>,
    /// Only tickets that have these words in their text or reports.
    pub search: Option<String>,
    /// Only what needs the user now, most important first.
    #[serde(default)]
    pub inbox: bool,
    /// Default 20, at most 50.
    pub limit: Option<u32>,
    /// The `next_offset` of the page before.
    #[serde(default)]
    pub offset: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OneTicket {
    pub ticket: TicketName,
    /// A project's name, if several have this ticket.
    pub project: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetDiff {
    pub ticket: TicketName,
    /// A project's name, if several have this ticket.
    pub project: Option<String>,
    /// The `next_offset` of the page before.
    #[serde(default)]
    pub offset: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QueueTicket {
    /// The title of a new ticket.
    pub title: Option<String>,
    /// Its description in Markdown: what happens, what should happen, and how to reproduce it. The agents start from the base branch, and don't see your uncommitted work.
    pub body: Option<String>,
    /// Instead of a title: the id of a ticket that Orchai has.
    pub ticket: Option<TicketName>,
    /// A project's name. Default: the current folder's project, or the only one.
    pub project: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendFeedback {
    pub ticket: TicketName,
    /// What to change, or the answer to the analyst's question.
    #[serde(default)]
    pub body: String,
    /// Comments on files and lines of the fix.
    #[serde(default)]
    pub comments: Vec<Comment>,
    /// A project's name, if several have this ticket.
    pub project: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Comment {
    /// From the top of the repository.
    pub path: String,
    /// The line in the fixed file, from 1. Leave it out for the whole file.
    pub line: Option<u32>,
    pub body: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaitForTicket {
    pub ticket: TicketName,
    /// Default 45, at most 600.
    pub wait_seconds: Option<u32>,
    /// A project's name, if several have this ticket.
    pub project: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProveChange {
    /// The path of your checkout or worktree. Default: the folder in which this server was started.
    pub folder: Option<PathBuf>,
    /// The branch or commit that the change starts from. Use "HEAD" for the uncommitted work alone. Default: the project's base branch.
    pub base: Option<String>,
    /// Prove this commit, such as "HEAD", and leave uncommitted work out.
    pub commit: Option<String>,
    /// How long to wait for the result. Default 45, at most 600. The proof continues afterwards.
    pub wait_seconds: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaitForProof {
    /// From the result of prove_change.
    pub proof_id: u32,
    /// Default 45, at most 600.
    pub wait_seconds: Option<u32>,
}
