//! An attempt is one try at a ticket, with its own state, reports, evidence and delivery.
//!
//! These types are stored, and are private: a migration may reshape them. Only `workflow` changes an attempt, and
//! commands return an [`AttemptView`](super::AttemptView) instead.

use super::AgentSpec;
use super::TestSet;
use super::{
    AgentConfig, AnalystVerdict, AttemptId, BranchName, CommitId, Conversation, Delivery, Evidence, LeftOut, Outcome,
    Policy, Question, StepKind, TicketId, TicketStatus, Timestamp, WorktreeId,
};
use super::{CandidateGroup, CandidateSettings, Challenge, Comparison, SeriesId, TestOutcome, TestRef, TestSetResult};
use crate::error::Error;
use crate::message::{BaseNoteKeys, Message};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq)]
pub struct Attempt {
    pub id: AttemptId,
    pub ticket_id: TicketId,
    /// Counted from 1, for people to name it by. No rule depends on it.
    pub number: u32,
    pub purpose: AttemptPurpose,
    /// The attempt that took its place, as when the user started the ticket over.
    pub replaced_by: Option<AttemptId>,
    pub state: AttemptState,
    pub policy: Policy,
    pub facts: Facts,
    pub worktree_id: Option<WorktreeId>,
    /// The last agent's conclusion or question, in a sentence or two.
    pub summary: Option<String>,
    pub reports: Reports,
    pub evidence: Option<Evidence>,
    pub delivery: Delivery,
    /// The sweep or the trial whose budget it shares.
    pub series_id: Option<SeriesId>,
    pub created_at: Timestamp,
    /// When it last stopped. None while it is open.
    pub ended_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AttemptPurpose {
    /// A fix of its own.
    Candidate,
    /// Another attempt's fix, adapted to a branch and checked there.
    Port { of_attempt: AttemptId, branch: BranchName },
    /// A sweep, a bisect or a trial. It delivers no fix.
    Investigation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttemptState {
    /// In the queue, new or sent there by a command or by news from outside.
    Queued,
    /// In the queue after it has begun. It waits for a slot, the end of a pause, its subtasks or a pull request.
    Waiting,
    Running(StepKind),
    NeedsInput(Question),
    Done(Outcome),
    Failed(Error),
    Cancelled,
    /// Stopped because its tracker no longer wants the ticket. It contains the question that was open then, if any.
    Dropped(Option<Question>),
}

/// What an attempt has learnt on its way. Which step comes next is the [`Policy`]'s to say.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// Agents that the user chose for this attempt alone.
    pub agents: AgentConfig,
    /// The user has been shown the whole of a ticket from an untrusted reporter.
    pub was_shown_to_user: bool,
    /// The analyst's last valid verdict.
    pub verdict: Option<AnalystVerdict>,
    /// The analyst's or the planner's conclusion, in a sentence or two.
    pub analysis: Option<String>,
    /// The user asked for a fix, whatever the verdict.
    pub overruled: bool,
    /// Why the worktree starts from the local base rather than the remote's.
    #[serde(flatten, with = "BaseNoteKeys")]
    pub base_note: Option<Message>,
    /// The setup command has prepared the worktree's folder.
    pub is_set_up: bool,
    /// The test files that the developer says show the bug.
    pub tests: Vec<String>,
    pub conversation: Option<Conversation>,
    /// The project's fallback agent, if it wrote the latest round of the fix.
    pub fallback_developer: Option<AgentSpec>,
    /// The last conflict that it met, resolved or not.
    pub conflict: Option<Conflict>,
    /// How the resolver agent says that it resolved that conflict.
    pub resolver_report: Option<String>,
    /// Fix commits, each made from the one before by a sync without conflict.
    pub synced_commits: Vec<CommitId>,
    /// How many agent runs in a row a crash has interrupted.
    pub interrupted_runs: u32,
    /// What the ticket had cost when its budget was last renewed.
    pub spent_at_renewal_usd: Option<f64>,
    /// The part of the ticket's budget that its running agent may spend.
    pub reserved_usd: Option<f64>,
    /// The hosts that its runs asked for, and that the project's limited network refused.
    pub refused_hosts: Vec<String>,
    /// What the agent wrote that is not in the fix.
    pub left_out: Vec<LeftOut>,
    /// How to run the proving tests of its evidence alone. Empty if they need the whole check.
    pub proving_tests: Vec<TestRef>,
    /// What the user chose for this ticket, in place of the project's setting.
    pub candidate_settings: Option<CandidateSettings>,
    pub group: Option<CandidateGroup>,
    /// Set on the candidate that won it.
    pub comparison: Option<Comparison>,
    pub challenge: Option<Challenge>,
    /// The runs that it made of the challenger's and the candidates' tests.
    pub test_results: Vec<TestSetResult>,
    /// The runs of a search through the history, in order. A search that is interrupted doesn't repeat them.
    pub commit_runs: Vec<(CommitId, TestOutcome)>,
}

/// A conflict between a fix and a branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    /// The worktree that contains the fix.
    pub of_worktree: WorktreeId,
    pub branch: BranchName,
    pub files: Vec<String>,
    /// An agent resolves it. Otherwise the user does.
    pub by_agent: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Reports {
    /// The analyst's report, or the planner's.
    pub analyst_report: Option<String>,
    /// The developer's report, or the integrator's.
    pub developer_report: Option<String>,
}

impl Attempt {
    /// A queued attempt that has done nothing yet.
    pub fn new(ticket_id: TicketId, number: u32, policy: Policy, now: Timestamp) -> Self {
        Self {
            id: AttemptId::random(),
            ticket_id,
            number,
            purpose: if policy.investigates() { AttemptPurpose::Investigation } else { AttemptPurpose::Candidate },
            replaced_by: None,
            state: AttemptState::Queued,
            policy,
            facts: Facts::default(),
            worktree_id: None,
            summary: None,
            reports: Reports::default(),
            evidence: None,
            delivery: Delivery::default(),
            series_id: None,
            created_at: now,
            ended_at: None,
        }
    }

    /// The conflict that still has to be resolved, if there is one.
    pub fn open_conflict(&self) -> Option<&Conflict> {
        self.facts.conflict.as_ref().filter(|_| self.policy.fix_stage().has_conflict())
    }

    /// How these tests did on a fix, if this attempt has run them there.
    pub fn test_result(&self, tests: &TestSet, fix: &CommitId) -> Option<&TestSetResult> {
        self.facts.test_results.iter().find(|result| result.tests_of == tests.commit && result.tested == *fix)
    }

    /// Whether the analyst, the planner or the reproducer has read the ticket, and is not due to read it again.
    pub fn is_analyzed(&self) -> bool {
        match &self.policy {
            Policy::Fix(_) | Policy::Trial(_) | Policy::Bisect(_) => {
                self.policy.fix_stage() != super::FixStage::Analyze
            }
            Policy::Reproduce(state) => state.finding.is_some(),
            Policy::Architect(_) => self.facts.analysis.is_some(),
        }
    }
}

impl AttemptState {
    pub fn status(&self) -> TicketStatus {
        match self {
            Self::Queued => TicketStatus::Pending,
            Self::Waiting => TicketStatus::Waiting,
            Self::Running(step) => step.status(),
            Self::NeedsInput(_) => TicketStatus::NeedsInput,
            Self::Done(_) => TicketStatus::Done,
            Self::Failed(_) => TicketStatus::Error,
            Self::Cancelled | Self::Dropped(_) => TicketStatus::Cancelled,
        }
    }

    /// Whether the engine still has work to do on it.
    pub fn is_open(&self) -> bool {
        self.status().is_open()
    }

    pub fn is_running(&self) -> bool {
        self.status().is_running()
    }

    /// Whether it ended early, so that a retry continues from where it stopped.
    pub fn is_stopped(&self) -> bool {
        matches!(self.status(), TicketStatus::Error | TicketStatus::Cancelled)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Self::Done(outcome) = self { Some(*outcome) } else { None }
    }

    pub fn question(&self) -> Option<Question> {
        if let Self::NeedsInput(question) = self { Some(*question) } else { None }
    }

    pub fn error(&self) -> Option<&Error> {
        if let Self::Failed(error) = self { Some(error) } else { None }
    }
}
