//! The Architect's options and its plan.

use crate::error::{Error, Result};
use crate::message::msg;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// The most subtasks that are coded for one ticket, at all levels together.
pub const MOST_LEAVES: u32 = 50;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ArchitectOptions {
    /// Levels of splitting. Only leaves are coded.
    pub depth: u32,
    pub split_by: u32,
    /// The planner chooses how many subtasks to make, and `split_by` is only the most.
    #[serde(default)]
    pub planner_chooses_count: bool,
    /// Put on a sub-issue once it can be worked on.
    pub label: String,
    /// How many approvals a subtask needs to land. The reviewer agent counts as one.
    pub minimum_approvals: u32,
    /// Whether this copy of Orchai runs the subtasks.
    pub orchestrate: bool,
    pub branch: BranchChoice,
    /// The people who are asked to review the final pull request.
    pub reviewers: Vec<String>,
    /// Stops after planning, until the user approves the plan.
    pub review_plan: bool,
    /// Pushes the work and ends with a pull request. An issue of the project's own repository always does.
    #[serde(default)]
    pub pull_request: bool,
}

/// Which branch the work starts from and lands on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum BranchChoice {
    #[default]
    Default,
    Named {
        name: String,
    },
    /// The branch that the issue already has. Without `or_default`, none or several is an error.
    OfIssue {
        or_default: bool,
    },
}

impl Default for ArchitectOptions {
    fn default() -> Self {
        Self {
            depth: 1,
            split_by: 2,
            planner_chooses_count: false,
            label: "help wanted".to_owned(),
            minimum_approvals: 1,
            orchestrate: false,
            branch: BranchChoice::Default,
            reviewers: Vec::new(),
            review_plan: false,
            pull_request: false,
        }
    }
}

impl ArchitectOptions {
    /// Checks the options that the user typed, and returns them in their normal form.
    pub fn cleaned(mut self) -> Result<Self> {
        self.label = self.label.trim().to_owned();
        self.reviewers = self
            .reviewers
            .iter()
            .flat_map(|names| names.split([',', ' ']))
            .map(|name| name.trim_start_matches('@').to_owned())
            .collect();
        self.reviewers.retain(|name| !name.is_empty());
        if self.depth < 1 || self.split_by < 2 {
            return Err(Error::invalid(msg!("split-too-small"), msg!("split-too-small-hint")));
        }
        if self.minimum_approvals < 1 {
            return Err(Error::invalid(msg!("approvals-too-few"), msg!("approvals-too-few-hint")));
        }
        if !(1..=50).contains(&self.label.chars().count()) {
            return Err(Error::invalid(msg!("label-invalid"), msg!("label-invalid-hint")));
        }
        self.check_leaves(self.split_by as usize)?;
        Ok(self)
    }

    /// Refuses a first split into `parts` that would lead to too many subtasks.
    pub fn check_leaves(&self, parts: usize) -> Result<()> {
        let count =
            u64::from(self.split_by).checked_pow(self.depth - 1).and_then(|below| below.checked_mul(parts as u64));
        if count.is_some_and(|count| count <= MOST_LEAVES.into()) {
            return Ok(());
        }
        let count = count.map_or_else(|| "countless".to_owned(), |count| count.to_string());
        Err(Error::invalid(msg!("split-too-large", count), msg!("split-too-large-hint", limit = MOST_LEAVES)))
    }

    /// The options of a subtask that is split again. None at the last level.
    pub fn one_level_down(&self) -> Option<Self> {
        let lower = Self {
            depth: self.depth - 1,
            branch: BranchChoice::Default,
            reviewers: Vec::new(),
            review_plan: false,
            ..self.clone()
        };
        (lower.depth > 0).then_some(lower)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type, JsonSchema)]
pub struct Plan {
    pub kind: PlanKind,
    pub summary: String,
    #[serde(default)]
    pub subtasks: Vec<PlannedSubtask>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlanKind {
    Feature,
    Bug,
    Task,
    WontFix,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type, JsonSchema)]
pub struct PlannedSubtask {
    pub title: String,
    #[serde(default)]
    pub body: String,
    /// Indexes in the same list, counted from 0.
    #[serde(default)]
    pub depends_on: Vec<u32>,
}

/// What the integrator concluded. No subtasks means that the whole is coherent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Integration {
    pub summary: String,
    #[serde(default)]
    pub subtasks: Vec<PlannedSubtask>,
}
