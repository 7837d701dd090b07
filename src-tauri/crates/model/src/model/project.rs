//! A project: a repository, and how Orchai works in it.

use super::{AgentSpec, BranchName, ForgeRef, NetworkSettings, ProjectId, Timestamp};
use super::{CandidateSettings, StandIn};
use crate::error::{Error, Result};
use crate::message::msg;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;

pub const DEFAULT_AGENT_TIMEOUT_SECS: u32 = 10 * 60;
pub const DEFAULT_COMMAND_TIMEOUT_SECS: u32 = 20 * 60;
/// The most files that [`ProjectCommands::copy_files`] may match.
pub const MOST_COPIED: usize = 1000;
pub const DEFAULT_COMMIT_TEMPLATE: &str = "{title}\n\n{summary}\n\nTicket: {ticket}";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    pub path: PathBuf,
    pub cloned_from: Option<String>,
    pub base_branch: BranchName,
    pub settings: ProjectSettings,
    /// Where its remote led when it was last looked at. None if that is no forge that Orchai knows.
    pub forge: Option<ForgeRef>,
    pub created_at: Timestamp,
    /// Set on the hidden project in which one run of a trial works.
    #[serde(skip)]
    pub stand_in: Option<StandIn>,
}

impl Project {
    /// The project that the user knows: this one, or the one that it stands in for.
    pub fn visible_id(&self) -> &ProjectId {
        self.stand_in.as_ref().map_or(&self.id, |stand_in| &stand_in.of_project)
    }

    /// Fails if the branch is the trunk, where Orchai never lands work by itself. `default_branch` is the remote's, if
    /// it is known.
    pub fn refuse_trunk(&self, branch: &str, default_branch: Option<&str>) -> Result<()> {
        if [self.base_branch.as_str(), "main", "master"]
            .into_iter()
            .chain(default_branch)
            .any(|trunk| trunk.eq_ignore_ascii_case(branch))
        {
            return Err(Error::invalid(msg!("feature-branch-is-trunk", branch), msg!("feature-branch-is-trunk-hint")));
        }
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ProjectSettings {
    /// The agent for every role that a tracker doesn't set.
    pub agent: AgentSpec,
    /// Takes over from `agent` while that one is at its usage limit.
    #[serde(default)]
    pub fallback_agent: Option<AgentSpec>,
    /// Reads each fix before the user does.
    pub reviewer: Option<AgentSpec>,
    /// Writes tests of its own from the ticket and the base, which each fix is then run against.
    #[serde(default)]
    pub challenger: Option<AgentSpec>,
    #[serde(default)]
    pub candidates: CandidateSettings,
    /// The time allowed for finding the parts of a fix that its proof doesn't need. 0 turns that off.
    #[serde(default = "default_parts_budget")]
    pub parts_budget_secs: u32,
    /// Globs for the branches on which to look for a ticket's bug. Empty means the usual names, such as `release/*`.
    #[serde(default)]
    pub release_branches: Vec<String>,
    pub timeout_secs: u32,
    /// How long an agent may stay silent before it counts as stalled.
    pub stall_secs: u32,
    pub commands: ProjectCommands,
    /// How many times failing checks go back to the developer.
    pub repair_rounds: u32,
    pub sandbox: bool,
    /// Paths that stay writable inside the sandbox.
    pub writable_paths: Vec<String>,
    /// Paths and variable names that contain a credential, but that runs may still read.
    #[serde(default)]
    pub exposed: Vec<String>,
    #[serde(default)]
    pub network: NetworkSettings,
    /// The workers that run its agents and commands. With none, they run on this machine.
    #[serde(default)]
    pub workers: Vec<String>,
    /// Whether workers get the files of [`ProjectCommands::copy_files`], which may contain secrets.
    #[serde(default)]
    pub send_copied_files: bool,
    /// Puts worktrees in the data folder, for toolchains that a nested checkout confuses.
    pub worktrees_outside: bool,
    /// The remote that the base branch is fetched from.
    pub remote: String,
    /// `{title}`, `{summary}`, `{id}`, `{ticket}` and `{url}` stand for the ticket's.
    pub commit_template: String,
    /// Whether applying a fix runs the user's own commit hooks. None until they choose, and the hooks don't run.
    #[serde(default)]
    pub run_hooks: Option<bool>,
    pub prompts: PromptAdditions,
    /// The language of the agents' reports. None means the language of the ticket.
    pub report_language: Option<String>,
}

impl ProjectSettings {
    /// Every agent that these settings name.
    pub fn agents(&self) -> impl Iterator<Item = &AgentSpec> {
        let optional = [&self.fallback_agent, &self.reviewer, &self.challenger].into_iter().flatten();
        std::iter::once(&self.agent).chain(optional).chain(&self.candidates.agents)
    }
}

fn default_parts_budget() -> u32 {
    60
}

impl Default for ProjectSettings {
    fn default() -> Self {
        Self {
            agent: AgentSpec::named("claude"),
            fallback_agent: None,
            reviewer: None,
            challenger: None,
            candidates: CandidateSettings::default(),
            parts_budget_secs: default_parts_budget(),
            release_branches: Vec::new(),
            timeout_secs: DEFAULT_AGENT_TIMEOUT_SECS,
            stall_secs: 5 * 60,
            commands: ProjectCommands::default(),
            repair_rounds: 2,
            sandbox: true,
            writable_paths: Vec::new(),
            exposed: Vec::new(),
            network: NetworkSettings::default(),
            workers: Vec::new(),
            send_copied_files: false,
            worktrees_outside: false,
            remote: "origin".to_owned(),
            commit_template: DEFAULT_COMMIT_TEMPLATE.to_owned(),
            run_hooks: None,
            prompts: PromptAdditions::default(),
            report_language: None,
        }
    }
}

/// What makes a worktree build and test.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ProjectCommands {
    pub setup: Option<ShellCommand>,
    pub check: Option<ShellCommand>,
    /// Runs only the test files put in place of `{files}`.
    pub test: Option<ShellCommand>,
    /// Ignored files of the user's checkout to copy in, such as `.env`. They never enter a commit.
    pub copy_files: Vec<String>,
    /// A glob for the JUnit XML or TAP files that the check writes, for a runner that Orchai doesn't know.
    #[serde(default)]
    pub report: Option<String>,
    /// Globs for test files that the usual conventions miss.
    #[serde(default)]
    pub test_paths: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ShellCommand {
    pub line: String,
    pub timeout_secs: u32,
}

impl ShellCommand {
    pub fn new(line: impl Into<String>) -> Self {
        Self { line: line.into(), timeout_secs: DEFAULT_COMMAND_TIMEOUT_SECS }
    }
}

/// The project's own instructions, added to each role's prompt.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct PromptAdditions {
    pub analyst: String,
    pub developer: String,
    pub resolver: String,
    pub reviewer: String,
    pub planner: String,
    pub integrator: String,
}
