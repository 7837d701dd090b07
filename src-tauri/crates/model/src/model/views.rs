//! What commands return about a ticket. Scripts rely on these keys: add to them, and never rename or remove one.
//!
//! A view is worked out from the stored state each time, so that state can change shape while the keys stay.

use super::{
    Action, Actions, AgentConfig, AnalystVerdict, Application, ArchitectOptions, ArchitectStage, ArchitectState,
    Attempt, AttemptId, AttemptPurpose, BranchName, CommandRun, CommitId, Conversation, Delivery, Evidence,
    Explanation, FixStage, Head, HeldComment, LeftOut, Outcome, Plan, PlannedSubtask, ProofSummary, PullRequest,
    PullSummary, Question, Reports, Review, ReviewId, Spend, Step, Ticket, TicketChange, TicketContent, TicketId,
    TicketStatus, Timestamp, Wait, Worktree, WorktreeId,
};
use super::{BisectView, BranchesView, ChallengeView, CommitSummary, Comparison, SweepView};
use crate::error::Error;
use crate::message::{BaseNoteKeys, Message};
use serde::Serialize;
use specta::Type;

/// All that is known of one ticket. What belongs to one attempt, such as the reports, is the chosen attempt's.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TicketResult {
    #[serde(flatten)]
    pub ticket: Ticket,
    pub content: TicketContent,
    /// What was edited or added after the analysis.
    pub changes: Vec<TicketChange>,
    pub analyst_report: Option<String>,
    pub developer_report: Option<String>,
    /// Oldest first, as are the lists below.
    pub attempts: Vec<AttemptView>,
    pub worktrees: Vec<Worktree>,
    pub steps: Vec<Step>,
    pub reviews: Vec<Review>,
    pub spend: Spend,
    pub route: DeliveryView,
    /// From the evidence about the current fix.
    pub proof: Option<ProofSummary>,
    /// The paths that the agent wrote and that are not in the fix. The attempt has the reason for each.
    pub left_out: Vec<String>,
    /// The hosts that the attempt was refused, and that the project still does not allow.
    pub refused_hosts: Vec<String>,
    /// What the user asked about the fix, with the answers.
    pub explanations: Vec<Explanation>,
    /// The analyst's question has been posted on the tracker.
    pub question_was_sent: bool,
    /// The grid of its latest candidates. None until Orchai has chosen among them.
    pub comparison: Option<Comparison>,
    pub challenge: Option<ChallengeView>,
    pub sweep: Option<SweepView>,
    /// The commit that broke it, if the latest bisect found exactly one.
    pub culprit: Option<CommitSummary>,
    pub bisect: Option<BisectView>,
    /// The latest test of other branches.
    pub branches: Option<BranchesView>,
    pub actions: Actions,
}

/// A ticket with its subtasks, and theirs in turn.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TicketTree {
    pub ticket: Ticket,
    pub depends_on: Vec<TicketId>,
    pub waits_for: Option<Wait>,
    pub pull_request_url: Option<String>,
    /// Its own and its subtasks'.
    pub spend: Spend,
    pub actions: Actions,
    pub subtasks: Vec<TicketTree>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct AttemptView {
    pub id: AttemptId,
    pub ticket_id: TicketId,
    pub number: u32,
    pub purpose: AttemptPurpose,
    pub status: TicketStatus,
    pub outcome: Option<Outcome>,
    pub question: Option<Question>,
    pub error: Option<Error>,
    pub summary: Option<String>,
    pub worktree_id: Option<WorktreeId>,
    pub progress: ProgressView,
    pub evidence: Option<Evidence>,
    pub created_at: Timestamp,
    /// What can be done to this particular attempt.
    pub actions: Vec<Action>,
}

/// What an attempt has done so far.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ProgressView {
    /// Agents that the user chose for this attempt alone.
    pub agents: AgentConfig,
    /// The user has been shown the whole of a ticket from an untrusted reporter.
    pub vetted: bool,
    /// The analysis is done, or none is needed.
    pub analyzed: bool,
    /// None after an analysis means that the analyst gave no valid verdict.
    pub verdict: Option<AnalystVerdict>,
    pub analysis: Option<String>,
    pub overruled: bool,
    #[serde(flatten, with = "BaseNoteKeys")]
    #[specta(type = BaseNoteKeys)]
    pub base_note: Option<Message>,
    pub set_up: bool,
    pub developed: bool,
    pub edited_by_hand: bool,
    pub tests: Vec<String>,
    pub conversation: Option<Conversation>,
    pub resolution: Option<ConflictView>,
    pub synced: Vec<CommitId>,
    /// Set when the Architect has the attempt.
    pub architecture: Option<ArchitectView>,
    pub cost_allowed_usd: Option<f64>,
    pub refused_hosts: Vec<String>,
    pub blocked: bool,
    pub left_out: Vec<LeftOut>,
    /// None for the chosen attempt, whose reports the ticket shows.
    pub reports: Option<Reports>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ConflictView {
    pub of_worktree: WorktreeId,
    pub branch: BranchName,
    pub files: Vec<String>,
    pub by_agent: bool,
    /// The merged files, markers included, have been put in the worktree.
    pub staged: bool,
    pub resolved: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ArchitectView {
    pub options: ArchitectOptions,
    pub stage: ArchitectStage,
    pub plan: Option<Plan>,
    pub to_create: Vec<PlannedSubtask>,
    pub feature_branch: Option<BranchName>,
    pub corrections: u32,
    pub gathered: Option<CommitId>,
    /// What the integrator still asks of the finished work.
    pub unmet_requests: Vec<String>,
    /// The integrator's report, without what Orchai adds to it.
    pub integrator_report: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct DeliveryView {
    pub branch: Option<BranchName>,
    pub wants_pull_request: bool,
    pub depends_on: Vec<TicketId>,
    /// The subtask waits for someone to start it.
    pub held: bool,
    pub labelled: bool,
    /// It is this subtask's turn to land.
    pub landing: bool,
    pub landed: bool,
    pub heads: Vec<Head>,
    pub pull: Option<PullRequestView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct PullRequestView {
    pub number: u32,
    pub url: String,
    pub foreign: bool,
    pub head: CommitId,
    /// What its last poll showed.
    pub standing: Option<PullSummary>,
    pub imported: Vec<String>,
    pub posted: Vec<ReviewId>,
    pub held_comments: Vec<HeldComment>,
}

/// The pull request that would be opened for a fix.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct PullRequestPreview {
    /// The branch that is pushed.
    pub head: BranchName,
    pub base: BranchName,
    pub title: String,
    pub body: String,
}

/// The result of applying a fix to one of several branches.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BranchResult {
    pub branch: String,
    pub application: Option<Application>,
    /// The project's commands on the branch with the fix, if the user asked for them.
    pub checks: Vec<CommandRun>,
    pub error: Option<Error>,
}

impl TicketResult {
    pub fn chosen_attempt(&self) -> Option<&AttemptView> {
        self.attempts.iter().find(|attempt| attempt.id == self.ticket.chosen_attempt_id)
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.chosen_attempt()?.progress.architecture.as_ref()?.plan.as_ref()
    }
}

impl TicketTree {
    /// Itself, then every ticket under it.
    pub fn nodes(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.subtasks.iter().flat_map(Self::nodes)).collect()
    }
}

impl AttemptView {
    pub fn new(attempt: &Attempt, ticket: &Ticket, actions: Vec<Action>) -> Self {
        Self {
            id: attempt.id.clone(),
            ticket_id: attempt.ticket_id.clone(),
            number: attempt.number,
            purpose: attempt.purpose.clone(),
            status: attempt.state.status(),
            outcome: attempt.state.outcome(),
            question: attempt.state.question(),
            error: attempt.state.error().cloned(),
            summary: attempt.summary.clone(),
            worktree_id: attempt.worktree_id.clone(),
            progress: ProgressView::new(attempt, ticket),
            evidence: attempt.evidence.clone(),
            created_at: attempt.created_at,
            actions,
        }
    }
}

impl ProgressView {
    fn new(attempt: &Attempt, ticket: &Ticket) -> Self {
        let (facts, stage) = (attempt.facts.clone(), attempt.policy.fix_stage());
        let is_planned = attempt.policy.as_architect().is_some() && attempt.is_analyzed();
        // A subtask and a planned ticket are fixed with no analyst, and have always been shown with its verdict.
        let needs_no_analyst = is_planned || ticket.parent_id.is_some();
        Self {
            agents: facts.agents,
            vetted: facts.was_shown_to_user,
            analyzed: needs_no_analyst || attempt.is_analyzed(),
            verdict: if needs_no_analyst { Some(AnalystVerdict::Fix) } else { facts.verdict },
            analysis: facts.analysis,
            overruled: facts.overruled,
            base_note: facts.base_note,
            set_up: facts.is_set_up,
            developed: stage.is_developed(),
            edited_by_hand: stage == FixStage::EditedByHand,
            tests: facts.tests,
            conversation: facts.conversation,
            resolution: facts.conflict.map(|conflict| ConflictView {
                of_worktree: conflict.of_worktree,
                branch: conflict.branch,
                files: conflict.files,
                by_agent: conflict.by_agent,
                staged: stage != FixStage::PrepareConflict,
                resolved: !stage.has_conflict(),
            }),
            synced: facts.synced_commits,
            architecture: attempt.policy.as_architect().map(|state| ArchitectView {
                unmet_requests: attempt.policy.unmet_requests().to_vec(),
                ..state.clone().into()
            }),
            cost_allowed_usd: facts.spent_at_renewal_usd,
            refused_hosts: facts.refused_hosts,
            blocked: stage == FixStage::Blocked,
            left_out: facts.left_out,
            reports: (attempt.id != ticket.chosen_attempt_id).then(|| attempt.reports.clone()),
        }
    }
}

impl From<ArchitectState> for ArchitectView {
    fn from(state: ArchitectState) -> Self {
        Self {
            options: state.options,
            stage: state.stage,
            plan: state.plan,
            to_create: state.to_create,
            feature_branch: state.feature_branch,
            corrections: state.corrections,
            gathered: state.gathered,
            unmet_requests: state.unmet_requests,
            integrator_report: state.integrator_report,
        }
    }
}

impl From<Delivery> for DeliveryView {
    fn from(delivery: Delivery) -> Self {
        Self {
            branch: delivery.branch,
            wants_pull_request: delivery.wants_pull_request,
            depends_on: delivery.depends_on,
            held: delivery.awaits_start,
            labelled: delivery.has_label,
            landing: delivery.landing.has_turn(),
            landed: delivery.landing.is_merged(),
            heads: delivery.heads,
            pull: delivery.pull_request.map(Into::into),
        }
    }
}

impl From<PullRequest> for PullRequestView {
    fn from(pull: PullRequest) -> Self {
        Self {
            number: pull.number,
            url: pull.url,
            foreign: pull.foreign,
            head: pull.head,
            standing: pull.last_poll,
            imported: pull.imported,
            posted: pull.posted,
            held_comments: pull.held_comments,
        }
    }
}
