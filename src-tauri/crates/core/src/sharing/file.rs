//! The shape of the file. Each value knows where it was written, so that an error can name its line.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

pub type Text = Spanned<String>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub base_branch: Option<Text>,
    pub timeout: Option<Text>,
    pub stall: Option<Text>,
    pub repair_rounds: Option<Spanned<u32>>,
    pub candidates: Option<Spanned<u32>>,
    pub thrifty: Option<bool>,
    pub parts_budget: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub release_branches: Vec<Text>,
    pub sandbox: Option<bool>,
    pub worktrees_outside: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writable: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expose: Vec<Text>,
    pub network: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow_hosts: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forward: Vec<Spanned<u16>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copy: Vec<Text>,
    pub report: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub test_paths: Vec<Text>,
    pub report_language: Option<Text>,
    pub commit_template: Option<Text>,
    pub agent: Option<Agent>,
    pub fallback_agent: Option<Agent>,
    pub reviewer: Option<Agent>,
    pub challenger: Option<Agent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidate_agents: Vec<Agent>,
    pub setup: Option<Command>,
    pub check: Option<Command>,
    pub test: Option<Command>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub prompts: BTreeMap<Text, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trackers: Vec<Tracker>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `command`")]
pub struct Agent {
    pub command: Text,
    pub model: Option<Text>,
    pub timeout: Option<Text>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `command`")]
pub struct Command {
    pub command: Text,
    pub timeout: Option<Text>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `url`")]
pub struct Tracker {
    pub url: Text,
    /// In minutes.
    pub interval: Option<Spanned<u32>>,
    #[serde(rename = "where", default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Text>,
    pub priority_field: Option<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trusted_reporters: Vec<Text>,
    pub team: Option<bool>,
    pub pull_request: Option<bool>,
    pub applied_status: Option<Text>,
    pub analyst: Option<Agent>,
    pub developer: Option<Agent>,
}
