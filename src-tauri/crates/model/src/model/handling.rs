//! How the user asks for a ticket, and how they want it handled.

use super::CandidateSettings;
use super::{ArchitectOptions, BranchChoice};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TicketRequest {
    Typed { title: String, body: String },
    Url { url: String },
}

/// How a ticket that the user asks for is to be handled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Handling {
    Fix {
        branch: BranchChoice,
        pull_request: bool,
        /// None keeps what the ticket has, or else the project's setting.
        #[serde(default)]
        candidates: Option<CandidateSettings>,
    },
    Architect {
        options: ArchitectOptions,
    },
}

impl Default for Handling {
    fn default() -> Self {
        Self::Fix { branch: BranchChoice::Default, pull_request: false, candidates: None }
    }
}
