//! An in-memory stand-in for `transitions` and the store.

use crate::error::Result;
use crate::model::*;
use crate::workflow::Budget;
use crate::workflow::{self, AttemptEvent, AttemptSnapshot, Command, Effect, Notice, Parent, QueueState, Transition};
use chrono::{DateTime, TimeDelta};

pub struct Row {
    pub id: TicketId,
    pub parent_attempt: Option<AttemptId>,
    pub chosen: AttemptId,
    tracking: Tracking,
    sync: TrackerSyncState,
}

pub struct Store {
    pub now: Timestamp,
    pub project: Project,
    pub on_github: bool,
    pub cost_cap_usd: Option<f64>,
    pub series_budget: Budget,
    /// The first is the ticket under test. The others are its subtasks.
    pub tickets: Vec<Row>,
    pub attempts: Vec<Attempt>,
    pub worktrees: Vec<Worktree>,
    pub steps: Vec<Step>,
    pub reviews: Vec<Review>,
    pub queue: QueueState,
    pub notices: Vec<Notice>,
}

impl Store {
    pub fn with_ticket(trusted: bool) -> Self {
        let now = Timestamp(DateTime::UNIX_EPOCH);
        let project = Project {
            id: ProjectId::random(),
            name: "shop".into(),
            path: "/shop".into(),
            cloned_from: None,
            base_branch: "main".into(),
            settings: ProjectSettings::default(),
            forge: None,
            stand_in: None,
            created_at: now,
        };
        let mut store = Self {
            now,
            project,
            on_github: false,
            cost_cap_usd: None,
            series_budget: Budget::Unlimited,
            tickets: Vec::new(),
            attempts: Vec::new(),
            worktrees: Vec::new(),
            steps: Vec::new(),
            reviews: Vec::new(),
            queue: QueueState::default(),
            notices: Vec::new(),
        };
        store.add_ticket(workflow::first_attempt(TicketId::random(), trusted, now), None);
        store.tickets[0].sync.untrusted = !trusted;
        store
    }

    pub fn add_ticket(&mut self, attempt: Attempt, parent_attempt: Option<AttemptId>) {
        let (id, chosen) = (attempt.ticket_id.clone(), attempt.id.clone());
        self.tickets.push(Row { id, parent_attempt, chosen, tracking: Tracking::default(), sync: Default::default() });
        self.attempts.push(attempt);
    }

    pub fn pass(&mut self, time: TimeDelta) {
        self.now.0 += time;
    }

    pub fn attempt(&self, id: &AttemptId) -> &Attempt {
        self.attempts.iter().find(|attempt| attempt.id == *id).unwrap()
    }

    fn row(&self, id: &TicketId) -> &Row {
        self.tickets.iter().find(|row| row.id == *id).unwrap()
    }

    /// The snapshot of the chosen attempt of the ticket with this index.
    pub fn chosen(&self, ticket: usize) -> AttemptSnapshot {
        self.snapshot(&self.tickets[ticket].chosen)
    }

    pub fn state(&self, ticket: usize) -> &AttemptState {
        &self.attempt(&self.tickets[ticket].chosen).state
    }

    fn ticket(&self, row: &Row) -> Ticket {
        let attempt = self.attempt(&row.chosen);
        let github = TrackerRef::new("github".into(), "site", 1, Some("a/b".into())).source();
        Ticket {
            id: row.id.clone(),
            project_id: self.project.id.clone(),
            tracker_id: None,
            parent_id: row.parent_attempt.as_ref().map(|parent| self.attempt(parent).ticket_id.clone()),
            chosen_attempt_id: row.chosen.clone(),
            source: if self.on_github { github } else { TicketSource::Typed },
            artifact_id: "1".into(),
            title: String::new(),
            status: attempt.state.status(),
            outcome: attempt.state.outcome(),
            question: attempt.state.question(),
            summary: None,
            evidence: None,
            reproduction: self
                .attempts
                .iter()
                .filter(|it| it.ticket_id == row.id)
                .find_map(|it| Some(it.policy.as_reproduce()?.finding.as_ref()?.reproduction)),
            worktree_id: attempt.worktree_id.clone(),
            branch_name: None,
            worktree_path: None,
            error: attempt.state.error().cloned(),
            by_hand: true,
            detected_at: attempt.created_at,
            processed_at: attempt.ended_at,
            tracking: row.tracking.clone(),
            triage: Default::default(),
        }
    }

    fn subtasks_of<'a>(&'a self, id: &'a AttemptId) -> impl Iterator<Item = &'a Row> {
        self.tickets.iter().filter(move |row| row.parent_attempt.as_ref() == Some(id))
    }

    pub fn snapshot(&self, id: &AttemptId) -> AttemptSnapshot {
        let attempt = self.attempt(id);
        let row = self.row(&attempt.ticket_id);
        let parent = row.parent_attempt.as_ref().map(|parent| {
            let (parent, awaited) = (self.attempt(parent), &attempt.delivery.depends_on);
            let architect = parent.policy.as_architect().unwrap();
            let mut siblings = self.subtasks_of(&parent.id).map(|row| self.attempt(&row.chosen));
            Parent {
                attempt_id: parent.id.clone(),
                stage: architect.stage,
                options: architect.options.clone(),
                abandoned: parent.replaced_by.is_some() || parent.state.outcome() == Some(Outcome::Discarded),
                awaited: awaited.iter().find(|id| !self.ticket(self.row(id)).is_landed_or_skipped()).cloned(),
                turn_is_taken: siblings.any(|it| it.state.is_open() && it.delivery.landing.has_turn()),
            }
        });
        let worktree = self.worktrees.iter().find(|worktree| Some(&worktree.id) == attempt.worktree_id.as_ref());
        let costs = self.steps.iter().filter(|step| step.ticket_id == row.id).filter_map(|step| step.usage.cost_usd);
        AttemptSnapshot {
            now: self.now,
            project: Project { forge: self.on_github.then(github), ..self.project.clone() },
            ticket: self.ticket(row),
            attempt: attempt.clone(),
            other_attempts: self.attempts.iter().filter(|it| it.ticket_id == row.id && it.id != *id).cloned().collect(),
            worktree: worktree.cloned(),
            is_checked_out: worktree.is_some(),
            steps: self.steps.iter().filter(|step| step.attempt_id == *id).cloned().collect(),
            reviews: self.reviews.iter().filter(|review| review.attempt_id == *id).cloned().collect(),
            cost_cap_usd: self.cost_cap_usd,
            spent_usd: costs.reduce(|sum, cost| sum + cost),
            subtasks: self
                .subtasks_of(id)
                .map(|row| (self.ticket(row), self.attempt(&row.chosen).delivery.clone()))
                .collect(),
            parent,
            sync: row.sync.clone(),
            series_budget: self.series_budget,
            site_to_claim_on: None,
            tracker_agents: AgentConfig::default(),
            usage_limits: crate::workflow::usage_limits(&self.queue.pauses, self.now),
            sets_status_when_applied: false,
        }
    }

    /// A person's command to the chosen attempt of the ticket with this index.
    pub fn command(&mut self, ticket: usize, command: Command) -> Result<()> {
        self.try_send(&self.tickets[ticket].chosen.clone(), AttemptEvent::Command(Actor::Person, command))
    }

    pub fn send(&mut self, id: &AttemptId, event: impl Into<AttemptEvent>) {
        self.try_send(id, event).unwrap();
    }

    pub fn try_send(&mut self, id: &AttemptId, event: impl Into<AttemptEvent>) -> Result<()> {
        let before = self.snapshot(id);
        let Transition { attempt, tracking, sync, effects, .. } = workflow::apply(&before, event.into())?;
        let ticket = self.tickets.iter().position(|row| row.id == attempt.ticket_id).unwrap();
        (self.tickets[ticket].tracking, self.tickets[ticket].sync) = (tracking, sync);
        *self.attempts.iter_mut().find(|it| it.id == *id).unwrap() = attempt;
        for effect in effects {
            match effect {
                Effect::Send(to, event) => self.send(&to, event),
                Effect::AddAttempt(attempt) => self.attempts.push(*attempt),
                Effect::Choose(id) => self.tickets[ticket].chosen = id,
                Effect::AddReview(review) => self.reviews.push(review),
                Effect::MarkHandled(id) => self.reviews.iter_mut().find(|it| it.id == id).unwrap().handled = true,
                Effect::EndStep { step, status, .. } => {
                    let step = self.steps.iter_mut().find(|it| it.id == step.id).unwrap();
                    (step.status, step.ended_at) = (status, Some(self.now));
                }
                Effect::Notify(notice) => self.notices.push(notice),
                Effect::Pause(pause) => _ = self.queue.add_pause(pause),
                Effect::CountEnding(error) => _ = self.queue.count_ending(error.as_ref()),
                Effect::MarkByHand
                | Effect::Reply(_)
                | Effect::MoveToFront
                | Effect::ForgetBasis
                | Effect::ForgetBaseline
                | Effect::PollPullRequest
                | Effect::SyncWithTracker => {}
            }
        }
        Ok(())
    }
}

fn github() -> ForgeRef {
    let features = ForgeFeatures { approvals: true, reviews: true, sub_issues: true };
    ForgeRef { service: "github".into(), site_url: "site".into(), repository: "a/b".into(), features }
}
