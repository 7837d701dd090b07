//! A policy is the way in which an attempt works on its ticket. Each variant contains its own state.

use super::{ArchitectOptions, BranchName, CommitId, Plan, PlannedSubtask};
use super::{BisectState, ReproduceState, TrialState};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// Analyse the ticket, then write one fix.
    Fix(FixStage),
    /// Split the ticket into subtasks, then turn their work into one fix.
    Architect(Box<ArchitectState>),
    /// Have a failing test written, and no fix.
    Reproduce(Box<ReproduceState>),
    /// Run the ticket's failing test on other commits.
    Bisect(Box<BisectState>),
    /// Fix a ticket from the project's history, then grade that fix.
    Trial(Box<TrialState>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FixStage {
    /// The analyst has yet to read the ticket, or to read it again.
    Analyze,
    /// The analyst found nothing to change.
    NoChange,
    /// The analyst asked a question.
    NeedsInfo,
    /// The analyst found the ticket too big for one fix.
    TooBig,
    /// The analyst gave no valid verdict.
    NoVerdict,
    /// The developer has yet to end a first round.
    Develop,
    /// The developer changed no file, because something was denied to it.
    Blocked,
    /// An agent made the last edits. Checks, reviews and further rounds follow from here.
    Developed,
    /// A person made the last edits, so no agent changes them unasked.
    EditedByHand,
    /// The conflicting files have yet to be put in the worktree.
    PrepareConflict,
    /// The worktree contains conflict markers.
    ResolveConflict,
    /// Another attempt's fix, which applies here without conflict, has yet to be put in the worktree.
    Backport,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ArchitectState {
    pub options: ArchitectOptions,
    pub stage: ArchitectStage,
    pub plan: Option<Plan>,
    /// Planned, and not yet made into tickets.
    pub to_create: Vec<PlannedSubtask>,
    pub feature_branch: Option<BranchName>,
    /// How many times the integrator has added subtasks.
    pub corrections: u32,
    /// The one commit that contains the whole feature branch, once every subtask has landed.
    pub gathered: Option<CommitId>,
    /// What the integrator still asked for when it had no round of corrections left.
    #[serde(default)]
    pub unmet_requests: Vec<String>,
    /// The integrator's own words. The attempt's report adds Orchai's list of the subtasks, in English.
    #[serde(default)]
    pub integrator_report: Option<String>,
    /// How far the attempt's own fix has got. The fix policy continues from here once `stage` is `Finished`.
    pub fix: FixStage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ArchitectStage {
    Plan,
    /// The plan waits for the user.
    Approve,
    /// The feature branch and the subtasks are being made.
    Split,
    /// The subtasks are being worked on.
    Run,
    Integrate,
    /// The attempt continues as an ordinary fix: all is integrated, or the planner kept the ticket whole.
    Finished,
    WontFix,
}

impl Policy {
    /// The Architect's policy at its start.
    pub fn architect(options: ArchitectOptions) -> Self {
        Self::Architect(Box::new(ArchitectState {
            options,
            stage: ArchitectStage::Plan,
            plan: None,
            to_create: Vec::new(),
            feature_branch: None,
            corrections: 0,
            gathered: None,
            unmet_requests: Vec::new(),
            integrator_report: None,
            fix: FixStage::Develop,
        }))
    }

    pub fn as_architect(&self) -> Option<&ArchitectState> {
        if let Self::Architect(state) = self { Some(state) } else { None }
    }

    pub fn as_architect_mut(&mut self) -> Option<&mut ArchitectState> {
        if let Self::Architect(state) = self { Some(state) } else { None }
    }

    pub fn as_reproduce(&self) -> Option<&ReproduceState> {
        if let Self::Reproduce(state) = self { Some(state) } else { None }
    }

    pub fn as_bisect(&self) -> Option<&BisectState> {
        if let Self::Bisect(state) = self { Some(state) } else { None }
    }

    pub fn as_trial(&self) -> Option<&TrialState> {
        if let Self::Trial(state) = self { Some(state) } else { None }
    }

    /// Whether it only finds something out. Such an attempt delivers no fix, and never claims its ticket.
    pub fn investigates(&self) -> bool {
        match self {
            Self::Fix(_) | Self::Architect(_) => false,
            Self::Reproduce(_) | Self::Bisect(_) | Self::Trial(_) => true,
        }
    }

    /// A policy that writes no fix stays at the first stage.
    pub fn fix_stage(&self) -> FixStage {
        match self {
            Self::Fix(stage) => *stage,
            Self::Architect(state) => state.fix,
            Self::Trial(state) => state.fix,
            Self::Reproduce(_) | Self::Bisect(_) => FixStage::Analyze,
        }
    }

    pub fn set_fix_stage(&mut self, new: FixStage) {
        match self {
            Self::Fix(stage) => *stage = new,
            Self::Architect(state) => state.fix = new,
            Self::Trial(state) => state.fix = new,
            Self::Reproduce(_) | Self::Bisect(_) => {}
        }
    }

    /// What the integrator still asks of the finished work.
    pub fn unmet_requests(&self) -> &[String] {
        let finished = self.as_architect().filter(|state| state.stage == ArchitectStage::Finished);
        finished.map_or(&[], |state| &state.unmet_requests)
    }
}

impl FixStage {
    /// Whether the analyst has read the ticket, and did not ask for a fix.
    pub fn is_declined(self) -> bool {
        matches!(self, Self::NoChange | Self::NeedsInfo | Self::TooBig | Self::NoVerdict)
    }

    /// Whether a first round of development has been done.
    pub fn is_developed(self) -> bool {
        matches!(self, Self::Blocked | Self::Developed | Self::EditedByHand) || self.has_conflict()
    }

    pub fn has_conflict(self) -> bool {
        matches!(self, Self::PrepareConflict | Self::ResolveConflict)
    }
}
