//! Proving a change in the caller's own checkout, with no ticket and no agent.

use super::{CommitId, Evidence, EvidenceLevel, LeftOut, ProjectCommands, ProofSummary};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct ProveRequest {
    /// Any folder of the checkout.
    pub folder: PathBuf,
    /// The name of the project that the checkout must belong to. With None, it is looked for.
    pub project: Option<String>,
    /// The revision that the change starts from. With None, it is the project's base branch.
    pub base: Option<String>,
    /// The revision to prove. With None, it is the checkout's files as they are now.
    pub commit: Option<String>,
    pub overrides: ProveOverrides,
}

/// What replaces the project's settings for one proof. Only a person may give any of these.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProveOverrides {
    /// A settings file of the repository. It is read from the base commit, so the change can't edit it.
    pub settings_file: Option<PathBuf>,
    pub setup: Option<String>,
    pub check: Option<String>,
    pub test: Option<String>,
    pub report: Option<String>,
    pub test_paths: Option<Vec<String>>,
    /// For each command.
    pub timeout_secs: Option<u32>,
    pub without_sandbox: bool,
}

/// What `orchai prove` prints. Scripts rely on these keys.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ProveResult {
    pub proven: bool,
    pub level: EvidenceLevel,
    pub reason: String,
    /// The name of the project whose settings were used.
    pub project: Option<String>,
    pub base: CommitId,
    /// For uncommitted work, this is a commit that Orchai made and that no ref points to.
    pub commit: CommitId,
    pub uncommitted: bool,
    /// The uncommitted files that are not in the commit, apart from those that git ignores.
    pub left_out: Vec<LeftOut>,
    pub commands: ProjectCommands,
    pub proof: Option<ProofSummary>,
    pub evidence: Evidence,
}
