//! All that the state machine knows about one attempt.

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    AgentConfig, AgentSpec, ArchitectOptions, ArchitectStage, Attempt, AttemptId, BranchName, CommitId, Delivery,
    Evidence, FixStage, Project, ReportedOutcome, Review, ReviewAuthor, ReviewVerdict, Role, Step, StepKind, Ticket,
    TicketId, Timestamp, TrackerSyncState, Worktree, numbered_comments,
};
use crate::model::{CandidateSettings, TestSet, TestSetResult};

/// An attempt and what surrounds it, read in one transaction.
#[derive(Debug, Clone)]
pub struct AttemptSnapshot {
    pub now: Timestamp,
    pub project: Project,
    pub ticket: Ticket,
    pub attempt: Attempt,
    /// The same ticket's other attempts.
    pub other_attempts: Vec<Attempt>,
    pub worktree: Option<Worktree>,
    /// The worktree's folder exists.
    pub is_checked_out: bool,
    pub steps: Vec<Step>,
    pub reviews: Vec<Review>,
    /// None if tickets have no cost cap.
    pub cost_cap_usd: Option<f64>,
    /// What all the ticket's attempts have cost. None if no run reported a cost.
    pub spent_usd: Option<f64>,
    /// What its sweep or its trial leaves it.
    pub series_budget: Budget,
    pub subtasks: Vec<(Ticket, Delivery)>,
    /// Set on a subtask.
    pub parent: Option<Parent>,
    pub sync: TrackerSyncState,
    /// In team mode, the site on which the ticket, or the ticket at the top of its tree, has yet to be claimed.
    pub site_to_claim_on: Option<String>,
    pub tracker_agents: AgentConfig,
    /// The commands of the agents that are at their usage limit, each with the time when it ends. Empty if the project
    /// has no fallback agent.
    pub usage_limits: Vec<(String, Timestamp)>,
    /// Its tracker has a status to set once a fix is applied.
    pub sets_status_when_applied: bool,
}

/// What a subtask needs to know about the Architect's attempt that made it.
#[derive(Debug, Clone)]
pub struct Parent {
    pub attempt_id: AttemptId,
    pub stage: ArchitectStage,
    pub options: ArchitectOptions,
    /// The user discarded it, or started it over.
    pub abandoned: bool,
    /// A subtask that this one depends on, and that has neither landed nor been skipped.
    pub awaited: Option<TicketId>,
    /// One of its subtasks, perhaps this one, has the turn to land.
    pub turn_is_taken: bool,
}

/// What an attempt's next agent run may spend. All the attempts of a ticket share one budget.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Budget {
    Unlimited,
    UpTo(f64),
    /// Agents of other attempts are running, and may spend all that is left.
    Reserved,
    Spent,
}

impl AttemptSnapshot {
    pub fn is_chosen(&self) -> bool {
        self.ticket.chosen_attempt_id == self.attempt.id
    }

    /// This attempt, then the ticket's others.
    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        std::iter::once(&self.attempt).chain(&self.other_attempts)
    }

    pub fn chosen_attempt(&self) -> &Attempt {
        self.attempts().find(|attempt| attempt.id == self.ticket.chosen_attempt_id).unwrap_or(&self.attempt)
    }

    /// The commit of the attempt's fix. None while nothing differs from the fork.
    pub fn fix(&self) -> Option<&CommitId> {
        self.worktree.as_ref()?.fix_commit.as_ref()
    }

    /// The worktree and its fix, for work that makes no sense without them.
    pub fn with_fix(&self) -> Result<(&Worktree, &CommitId)> {
        self.worktree.as_ref().zip(self.fix()).ok_or_else(|| {
            Error::wrong_state(msg!("ticket-no-fix", ticket = self.ticket.artifact_id), msg!("ticket-no-fix-hint"))
        })
    }

    /// The evidence about the fix. Evidence about any other commit counts for nothing.
    pub fn evidence(&self) -> Option<&Evidence> {
        self.attempt.evidence.as_ref().filter(|evidence| Some(&evidence.commit) == self.fix())
    }

    /// Whether the worktree is ready to build. A folder that has to be made again has lost its setup.
    pub fn is_set_up(&self) -> bool {
        self.attempt.facts.is_set_up && self.is_checked_out
    }

    /// The worktree, if whatever differs in its folder was changed by the user rather than by a setup.
    pub fn editable_worktree(&self) -> Option<&Worktree> {
        let stage = self.attempt.policy.fix_stage();
        let is_ready = (self.is_set_up() || stage.is_developed()) && stage != FixStage::PrepareConflict;
        self.worktree.as_ref().filter(|_| is_ready && self.is_checked_out)
    }

    /// The branch that the work starts from and is meant for.
    pub fn target_branch(&self) -> &BranchName {
        self.attempt.delivery.branch.as_ref().unwrap_or(&self.project.base_branch)
    }

    pub fn forge_site(&self) -> Option<&String> {
        self.project.forge.as_ref().map(|forge| &forge.site_url)
    }

    /// Whether work on the ticket has begun, in this attempt or another.
    pub fn has_begun(&self) -> bool {
        self.attempt.is_analyzed()
            || self.parent.is_some()
            || self.other_attempts.iter().any(|other| !other.policy.investigates())
            || !self.reviews.is_empty()
    }

    /// The stricter of the ticket's budget and the series'.
    pub fn budget(&self) -> Budget {
        match (self.ticket_budget(), self.series_budget) {
            (Budget::Spent, _) | (_, Budget::Spent) => Budget::Spent,
            (Budget::Reserved, _) | (_, Budget::Reserved) => Budget::Reserved,
            (Budget::UpTo(one), Budget::UpTo(other)) => Budget::UpTo(one.min(other)),
            (Budget::Unlimited, other) | (other, Budget::Unlimited) => other,
        }
    }

    /// What is left is split evenly among the open attempts that have no share yet.
    fn ticket_budget(&self) -> Budget {
        let Some(cap) = self.cost_cap_usd else { return Budget::Unlimited };
        let at_renewal = self.attempts().filter_map(|attempt| attempt.facts.spent_at_renewal_usd).fold(0.0, f64::max);
        let left = cap - (self.spent_usd.unwrap_or(0.0) - at_renewal);
        let open =
            || self.other_attempts.iter().filter(|other| other.state.is_open() && other.policy.as_bisect().is_none());
        let free = left - open().filter_map(|other| other.facts.reserved_usd).sum::<f64>();
        let sharers = 1 + open().filter(|other| other.facts.reserved_usd.is_none()).count();
        if left <= 0.0 {
            Budget::Spent
        } else if free <= 0.0 {
            Budget::Reserved
        } else {
            Budget::UpTo(free / sharers as f64)
        }
    }

    /// The agent that does a step, if one does.
    pub fn agent_of(&self, kind: StepKind) -> Option<&AgentSpec> {
        Some(self.agent(kind.role()?))
    }

    /// The agent that takes a role now.
    pub fn agent(&self, role: Role) -> &AgentSpec {
        self.fallback_for(role).unwrap_or_else(|| self.agent_for(&self.attempt, role))
    }

    /// The project's fallback agent, if it takes this role now. It replaces the project's agent only, and never one that
    /// was chosen for the attempt. If both are at their limits, the role goes to the one that can work first.
    pub fn fallback_for(&self, role: Role) -> Option<&AgentSpec> {
        let (settings, own) = (&self.project.settings, &self.attempt.facts.agents);
        let (usual, fallback) = (self.agent_for(&self.attempt, role), settings.fallback_agent.as_ref()?);
        let is_chosen = own.analyst.iter().chain(&own.developer).any(|chosen| std::ptr::eq(chosen, usual));
        let limit_end =
            |agent: &AgentSpec| self.usage_limits.iter().find(|(name, _)| *name == agent.command).map(|(_, end)| end);
        let may_replace = usual.command == settings.agent.command && !is_chosen;
        (may_replace && limit_end(fallback) < limit_end(usual)).then_some(fallback)
    }

    /// The agent that is set for a role. The narrowest choice wins: the attempt's, then the tracker's, then the project's.
    pub(super) fn agent_for<'a>(&'a self, attempt: &'a Attempt, role: Role) -> &'a AgentSpec {
        let (own, tracker, project) = (&attempt.facts.agents, &self.tracker_agents, &self.project.settings);
        let narrower = match role {
            Role::Analyst | Role::Planner | Role::Integrator => own.analyst.as_ref().or(tracker.analyst.as_ref()),
            Role::Challenger => project.challenger.as_ref(),
            Role::Developer | Role::Resolver | Role::Explainer | Role::Reproducer => {
                own.developer.as_ref().or(tracker.developer.as_ref())
            }
            Role::Reviewer => project.reviewer.as_ref().or(own.analyst.as_ref()).or(tracker.analyst.as_ref()),
        };
        narrower.unwrap_or(&project.agent)
    }

    pub fn candidate_settings(&self) -> &CandidateSettings {
        self.attempt.facts.candidate_settings.as_ref().unwrap_or(&self.project.settings.candidates)
    }

    /// The other candidates of its group.
    pub fn rivals(&self) -> impl Iterator<Item = &Attempt> {
        let first = |attempt: &'_ Attempt| attempt.facts.group.as_ref().map(|group| group.first.clone());
        let own = first(&self.attempt);
        self.other_attempts.iter().filter(move |other| own.is_some() && first(other) == own)
    }

    /// How these tests did on a fix, whichever attempt ran them.
    pub fn test_result(&self, tests: &TestSet, fix: &CommitId) -> Option<&TestSetResult> {
        self.attempts().find_map(|attempt| attempt.test_result(tests, fix))
    }

    /// The tests that prove the fix.
    pub fn proving_tests(&self) -> Option<TestSet> {
        self.evidence()?.proving_tests(&self.worktree.as_ref()?.fork_commit, &self.attempt.facts.proving_tests)
    }

    /// The ticket's sweep. It has one at most, which is used again if the ticket is swept again.
    pub fn sweep(&self) -> Option<&Attempt> {
        self.attempts().find(|attempt| attempt.policy.as_reproduce().is_some())
    }

    /// The test that the ticket's sweep kept, while it still fails.
    pub fn kept_tests(&self) -> Option<&TestSet> {
        self.sweep()?.policy.as_reproduce()?.tests.as_ref()
    }

    /// The tests that show the ticket's bug.
    pub fn failing_tests(&self) -> Option<TestSet> {
        self.proving_tests().or_else(|| self.kept_tests().cloned())
    }

    /// Whether one of the attempt's reviews has a comment with this number.
    pub fn has_comment(&self, number: u32) -> bool {
        numbered_comments(&self.reviews).any(|(known, ..)| known == number)
    }

    /// The analyst's question, as it is recorded once it has been posted on the tracker.
    pub fn question_to_report(&self) -> ReportedOutcome {
        ReportedOutcome::Question(self.attempt.summary.clone().unwrap_or_default())
    }

    pub fn question_was_sent(&self) -> bool {
        self.sync.reported_outcome == Some(self.question_to_report())
    }

    /// The requests for changes that no agent has acted on yet.
    pub fn pending_requests(&self) -> impl Iterator<Item = &Review> {
        self.reviews.iter().filter(|review| !review.handled && review.verdict == ReviewVerdict::RequestChanges)
    }

    /// Whether a review of `commit` applies to the fix: it is the fix, or only syncs without conflict are between them.
    pub(super) fn counts_as_fix(&self, commit: Option<&CommitId>) -> bool {
        let is_synced = |commit| self.attempt.facts.synced_commits.iter().any(|known| Some(known) == commit);
        commit.is_some() && (commit == self.fix() || (is_synced(commit) && is_synced(self.fix())))
    }

    /// The last review of the fix by `author`.
    pub(super) fn last_review(&self, author: ReviewAuthor) -> Option<&Review> {
        self.reviews.iter().rfind(|review| review.author == author && self.counts_as_fix(review.commit.as_ref()))
    }

    pub(super) fn is_approved_by(&self, author: ReviewAuthor) -> bool {
        self.last_review(author).is_some_and(|review| review.verdict == ReviewVerdict::Approve)
    }

    /// Whether failing checks may go back to the developer once more.
    pub(super) fn may_repair(&self) -> bool {
        self.rounds_asked(ReviewAuthor::Checks) < self.project.settings.repair_rounds as usize
    }

    /// How often `author` has asked for changes since the user last did.
    pub(super) fn rounds_asked(&self, author: ReviewAuthor) -> usize {
        let requests = self.reviews.iter().rev().filter(|review| review.verdict == ReviewVerdict::RequestChanges);
        requests.take_while(|review| !review.author.speaks_for_user()).filter(|review| review.author == author).count()
    }
}
