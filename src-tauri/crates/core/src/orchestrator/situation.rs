//! One ticket's rows, read together.

use crate::error::{Error, Result};
use crate::model::{
    AgentConfig, AgentSpec, Attempt, Pause, Project, Review, Role, Route, Step, StepKind, Ticket, TicketId, Wait,
    Worktree,
};
use crate::store::{
    Db, attempts, projects, reviews, settings, steps, subtasks, tickets, trackers, tracking, worktrees,
};
use crate::workflow::{self, Decision, Parent, Rows, Upcoming};
use crate::worktrees::is_checked_out;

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
    pub route: Route,
    pub subtasks: Vec<(Ticket, Route)>,
    pub parent: Option<Parent>,
    /// Set while the ticket at its root has yet to be claimed, in team mode.
    pub claim_on: Option<String>,
    tracker_agents: AgentConfig,
}

impl Situation {
    pub fn read(db: &Db, id: &TicketId) -> Result<Self> {
        let ticket = tickets::get(db, id)?;
        let mut attempt = attempts::current(db, id)?;
        let worktree = attempt.worktree_id.as_ref().map(|id| worktrees::get(db, id)).transpose()?;
        // A folder that has to be made again has lost what the setup command put in it.
        attempt.progress.set_up &= worktree.as_ref().is_some_and(is_checked_out);
        let spent =
            steps::ticket_spend(db, id)?.cost_usd.unwrap_or(0.0) - attempt.progress.cost_allowed_usd.unwrap_or(0.0);
        let tracker = ticket.tracker_id.as_ref().map(|id| trackers::get(db, id)).transpose()?;
        Ok(Self {
            project: projects::get(db, &ticket.project_id)?,
            steps: steps::of_attempt(db, &attempt.id)?,
            reviews: reviews::of_attempt(db, &attempt.id)?,
            budget_usd: settings::general(db)?.ticket_cap_usd.map(|cap| cap - spent),
            tracker_agents: tracker.map(|tracker| tracker.agent_config).unwrap_or_default(),
            route: subtasks::route(db, id)?,
            subtasks: subtasks::of_attempt(db, &attempt.id)?,
            parent: read_parent(db, id)?,
            claim_on: tracking::site_to_claim_on(db, &subtasks::root(db, id)?.id)?,
            ticket,
            attempt,
            worktree,
        })
    }

    pub fn decide(&self) -> Decision {
        workflow::decide(&self.rows())
    }

    /// What a queued ticket needs besides a slot.
    pub fn waits_for(&self) -> Option<Wait> {
        match self.decide() {
            Decision::Wait(wait) if self.ticket.status.is_queued() => Some(wait),
            _ => None,
        }
    }

    pub fn may_repair(&self) -> bool {
        self.rows().may_repair()
    }

    fn rows(&self) -> Rows<'_> {
        Rows {
            attempt: &self.attempt,
            fix: self.fix(),
            steps: &self.steps,
            reviews: &self.reviews,
            settings: &self.project.settings,
            budget_usd: self.budget_usd,
            route: &self.route,
            on_github: self.ticket.is_on_github(),
            subtasks: &self.subtasks,
            parent: self.parent.as_ref(),
        }
    }

    /// The pause, if any, that keeps the ticket's next step from starting.
    pub fn held_by<'a>(&self, pauses: &'a [Pause]) -> Option<&'a Pause> {
        // Under a pause of the whole queue no driver starts, not even to record that the ticket has ended.
        let Decision::Run(kind) = self.decide() else {
            return pauses.iter().find(|pause| workflow::holds(pause, &Upcoming::default()));
        };
        let agent = self.agent_of(kind).map(|agent| agent.command.as_str());
        let step = Upcoming {
            agent,
            begins_ticket: !self.has_begun(),
            on_github: self.ticket.is_on_github(),
            claim_on: self.claim_on.as_deref(),
        };
        pauses.iter().find(|pause| workflow::holds(pause, &step))
    }

    /// Siblings wait for CI on the one that is landing, but not for people.
    pub fn must_yield_turn(&self, wait: Wait) -> bool {
        self.route.landing && wait != Wait::Ci
    }

    /// The branch that the work starts from and is meant for.
    pub fn target_branch(&self) -> &str {
        self.route.branch.as_ref().unwrap_or(&self.project.base_branch)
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
            Role::Analyst | Role::Planner | Role::Integrator => chosen.analyst.as_ref().or(tracker.analyst.as_ref()),
            Role::Developer | Role::Resolver => chosen.developer.as_ref().or(tracker.developer.as_ref()),
            Role::Reviewer => project.reviewer.as_ref().or(chosen.analyst.as_ref()).or(tracker.analyst.as_ref()),
        };
        narrower.unwrap_or(&project.agent)
    }

    /// The worktree, if what differs in its folder can only be the user's doing rather than a set-up's.
    pub fn editable_worktree(&self) -> Option<&Worktree> {
        let progress = &self.attempt.progress;
        let ready =
            (progress.set_up || progress.developed) && progress.conflict().is_none_or(|conflict| conflict.staged);
        self.worktree.as_ref().filter(|worktree| ready && is_checked_out(worktree))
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

fn read_parent(db: &Db, id: &TicketId) -> Result<Option<Parent>> {
    let Some(attempt) = subtasks::parent_attempt(db, id)? else { return Ok(None) };
    let (abandoned, turn_is_taken) = (subtasks::is_abandoned(db, &attempt)?, subtasks::is_one_landing(db, &attempt)?);
    let mut awaited = None;
    for dependency in subtasks::route(db, id)?.depends_on {
        if !workflow::is_settled(&tickets::get(db, &dependency)?) {
            awaited = Some(dependency);
            break;
        }
    }
    let architecture = attempts::get(db, &attempt)?.progress.architecture;
    Ok(architecture.map(|architecture| Parent { architecture, abandoned, awaited, turn_is_taken }))
}
