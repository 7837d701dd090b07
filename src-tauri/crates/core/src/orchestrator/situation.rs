//! One ticket's rows, read together.

use crate::error::{Error, Result};
use crate::model::{
    AgentConfig, AgentSpec, Attempt, Pause, Project, Review, Role, Step, StepKind, Ticket, TicketId, Worktree,
};
use crate::store::{Db, attempts, projects, reviews, settings, steps, tickets, trackers, worktrees};
use crate::workflow::{self, Decision, Rows};

pub struct Situation {
    pub project: Project,
    pub ticket: Ticket,
    /// The current attempt. The worktree, steps and reviews are its own.
    pub attempt: Attempt,
    pub worktree: Option<Worktree>,
    pub steps: Vec<Step>,
    pub reviews: Vec<Review>,
    /// What the ticket may still spend, if tickets have a cap.
    pub budget_usd: Option<f64>,
    tracker_agents: AgentConfig,
}

impl Situation {
    pub fn read(db: &Db, id: &TicketId) -> Result<Self> {
        let ticket = tickets::get(db, id)?;
        let mut attempt = attempts::current(db, id)?;
        let worktree = attempt.worktree_id.as_ref().map(|id| worktrees::get(db, id)).transpose()?;
        // A folder that has to be made again has lost what the setup command put in it.
        attempt.progress.set_up &= worktree.as_ref().is_some_and(crate::worktrees::is_checked_out);
        let spent =
            steps::ticket_spend(db, id)?.cost_usd.unwrap_or(0.0) - attempt.progress.cost_allowed_usd.unwrap_or(0.0);
        let tracker = ticket.tracker_id.as_ref().map(|id| trackers::get(db, id)).transpose()?;
        Ok(Self {
            project: projects::get(db, &ticket.project_id)?,
            steps: steps::of_attempt(db, &attempt.id)?,
            reviews: reviews::of_attempt(db, &attempt.id)?,
            budget_usd: settings::general(db)?.ticket_cap_usd.map(|cap| cap - spent),
            tracker_agents: tracker.map(|tracker| tracker.agent_config).unwrap_or_default(),
            ticket,
            attempt,
            worktree,
        })
    }

    pub fn decide(&self) -> Decision {
        workflow::decide(&Rows {
            attempt: &self.attempt,
            fix: self.fix(),
            steps: &self.steps,
            reviews: &self.reviews,
            settings: &self.project.settings,
            budget_usd: self.budget_usd,
        })
    }

    /// The pause, if any, that keeps the ticket's next step from starting.
    pub fn held_by<'a>(&self, pauses: &'a [Pause]) -> Option<&'a Pause> {
        let Decision::Run(kind) = self.decide() else { return None };
        let agent = self.agent_of(kind).map(|agent| agent.command.as_str());
        pauses.iter().find(|pause| workflow::holds(pause, agent, self.has_begun()))
    }

    pub fn has_begun(&self) -> bool {
        self.attempt.progress.analyzed || self.attempt.number > 1 || !self.reviews.is_empty()
    }

    pub fn fix(&self) -> Option<&str> {
        self.worktree.as_ref()?.fix_commit.as_deref()
    }

    pub fn agent_of(&self, kind: StepKind) -> Option<&AgentSpec> {
        Some(self.agent(kind.role()?))
    }

    /// The narrowest choice wins: the attempt's, then the tracker's, then the project's.
    pub fn agent(&self, role: Role) -> &AgentSpec {
        let (chosen, tracker, project) = (&self.attempt.progress.agents, &self.tracker_agents, &self.project.settings);
        let narrower = match role {
            Role::Analyst => chosen.analyst.as_ref().or(tracker.analyst.as_ref()),
            Role::Developer | Role::Resolver => chosen.developer.as_ref().or(tracker.developer.as_ref()),
            Role::Reviewer => project.reviewer.as_ref(),
        };
        narrower.unwrap_or(&project.agent)
    }

    /// The worktree and its fix commit, for work that makes no sense without them.
    pub fn with_fix(&self) -> Result<(&Worktree, &str)> {
        self.worktree.as_ref().zip(self.fix()).ok_or_else(|| {
            Error::wrong_state(
                format!("Ticket {} has no fix.", self.ticket.artifact_id),
                "Retry the ticket, or overrule its analyst, to get one.",
            )
        })
    }
}
