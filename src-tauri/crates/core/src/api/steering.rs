//! Commands that stop a ticket or send it on. Each changes rows, and the engine follows, in whichever process it runs.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::lock::RoleLock;
use crate::model::{
    AgentConfig, AgentSpec, AnalystVerdict, Architecture, Outcome, Progress, Question, Review, ReviewAuthor, ReviewId,
    Ticket, TicketId, TicketStatus,
};
use crate::orchestrator::Situation;
use crate::store::tickets::Standing;
use crate::store::{Db, attempts, reviews, steps, subtasks, tickets};
use crate::workflow::Decision;
use std::time::Duration;

impl Api {
    /// Goes on from the step that failed or was cancelled. A ticket that reached its end starts over.
    pub fn retry_ticket(&self, id: &TicketId) -> Result<Ticket> {
        let ticket = self.get_ticket(id)?;
        match (ticket.status, ticket.question) {
            (TicketStatus::Error | TicketStatus::Cancelled, _) | (_, Some(Question::Subtasks)) => {
                self.requeue(id, go_on)
            }
            _ if ticket.outcome == Some(Outcome::TakenElsewhere) => self.requeue(id, go_on),
            (_, Some(Question::UntrustedReporter | Question::CostCap | Question::Held)) => self.start_ticket(id),
            _ => self.restart_ticket(id, None),
        }
    }

    /// Lets a held ticket go: one from an untrusted reporter, a subtask, or one at its cost cap, which may spend as much
    /// again.
    pub fn start_ticket(&self, id: &TicketId) -> Result<Ticket> {
        if self.cx.store.read(|db| subtasks::route(db, id).map(|route| route.held && route.pull.is_none()))? {
            return self.cx.store.write(|db| {
                subtasks::release(db, id)?;
                tickets::get(db, id)
            });
        }
        self.requeue(id, |db, situation| match situation.ticket.question {
            Some(Question::UntrustedReporter) => release_held_comments(db, situation),
            Some(Question::CostCap) => {
                let spent = steps::ticket_spend(db, id)?.cost_usd;
                attempts::update(db, &situation.attempt.id, |attempt| attempt.progress.cost_allowed_usd = spent)
            }
            Some(Question::Approval | Question::Plan) => {
                Err(refusal(&situation.ticket, "is not waiting for leave to start", "Approve it instead."))
            }
            _ => Err(refusal(&situation.ticket, "is not waiting for leave to start", "Retry it to run it again.")),
        })
    }

    /// Begins a new attempt, from the analysis on. The earlier worktrees stay, and so do the user's answers.
    pub fn restart_ticket(&self, id: &TicketId, agent: Option<AgentSpec>) -> Result<Ticket> {
        let agents = AgentConfig { analyst: agent.clone(), developer: agent };
        agents.validate()?;
        self.requeue(id, |db, situation| start_over(db, situation, Progress { agents, ..first_progress(situation) }))
    }

    /// Has the developer fix a ticket that the analyst didn't send on.
    pub fn overrule_verdict(&self, id: &TicketId) -> Result<Ticket> {
        self.requeue(id, |db, situation| {
            let progress = &situation.attempt.progress;
            if !progress.analyzed || progress.calls_for_fix() {
                return Err(refusal(
                    &situation.ticket,
                    "has no verdict to overrule",
                    "Retry it, or send feedback on its fix.",
                ));
            }
            attempts::update(db, &situation.attempt.id, |attempt| attempt.progress.overruled = true)
        })
    }

    /// Cancels its subtasks too, and returns once their processes have ended. What the agent wrote stays in the worktree.
    pub async fn cancel_ticket(&self, id: &TicketId) -> Result<Ticket> {
        let mut follower = self.follow()?;
        let cancelled = self.cx.store.write(|db| {
            let ticket = tickets::get(db, id)?;
            if matches!(ticket.status, TicketStatus::Done | TicketStatus::Error) {
                return Err(refusal(&ticket, "has already ended", "Discard it if you don't want its work."));
            }
            let mut unended = subtasks::cancel_descendants(db, id)?;
            tickets::set_standing(db, id, &Standing::Cancelled)?;
            unended.push(ticket);
            Ok(unended)
        })?;
        let stopped = async {
            while RoleLock::Engine.is_held(&self.cx.host)?
                && self
                    .cx
                    .store
                    .read(steps::running)?
                    .iter()
                    .any(|step| cancelled.iter().any(|ticket| ticket.id == step.ticket_id))
            {
                follower.changed().await?;
            }
            Ok::<_, Error>(())
        };
        // The cancel is on record either way.
        tokio::time::timeout(Duration::from_secs(15), stopped).await.unwrap_or(Ok(()))?;
        self.get_ticket(id)
    }

    pub fn move_ticket_to_front(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.write(|db| {
            let ticket = tickets::get(db, id)?;
            if !ticket.status.is_queued() {
                return Err(refusal(&ticket, "is not in the queue", "Only a pending or waiting ticket can move."));
            }
            tickets::move_to_front(db, id)?;
            Ok(ticket)
        })
    }

    /// Makes `change` to a ticket at rest, and queues it, in its old place, in the same transaction.
    pub(super) fn requeue(&self, id: &TicketId, change: impl FnOnce(&Db, &Situation) -> Result<()>) -> Result<Ticket> {
        self.cx.store.write(|db| {
            change(db, &at_rest(db, id)?)?;
            send_on(db, id)?;
            tickets::get(db, id)
        })
    }
}

/// Hands the reporter's comments to the developer. If the user was shown some, one that came later stays held.
fn release_held_comments(db: &Db, situation: &Situation) -> Result<()> {
    let held = situation.route.held_comments();
    let none_seen = !held.iter().any(|comment| comment.seen);
    let (released, kept): (Vec<_>, Vec<_>) = held.iter().cloned().partition(|comment| comment.seen || none_seen);
    for comment in released {
        let fix = situation.fix().map(str::to_owned);
        reviews::insert(db, &Review::quoting_reporter(&situation.attempt.id, fix, &comment.author, &comment.body))?;
    }
    subtasks::update_route(db, &situation.ticket.id, |route| {
        route.pull.iter_mut().for_each(|pull| pull.held_comments.clone_from(&kept));
    })
}

pub(super) fn send_on(db: &Db, id: &TicketId) -> Result<()> {
    tickets::mark_by_hand(db, id)?;
    subtasks::reopen(db, id)
}

/// Queues a ticket that stopped, along with its subtasks that did.
pub(super) fn go_on(db: &Db, situation: &Situation) -> Result<()> {
    let ticket = &situation.ticket;
    let is_refused = |error: &Error| matches!(error.code, ErrorCode::ChecksFailed | ErrorCode::Rejected);
    // Going on from a refusal, or from no change at all, would only come to the same end.
    let is_a_dead_end = situation.parent.is_some()
        && (ticket.outcome == Some(Outcome::NoChange)
            || (ticket.error.as_ref().is_some_and(is_refused) && matches!(situation.decide(), Decision::Fail(_))));
    if is_a_dead_end {
        return start_over(
            db,
            situation,
            Progress { agents: situation.attempt.progress.agents.clone(), ..first_progress(situation) },
        );
    }
    for (subtask, _) in &situation.subtasks {
        let stopped = matches!(subtask.status, TicketStatus::Error | TicketStatus::Cancelled);
        if stopped || subtask.outcome == Some(Outcome::NoChange) || subtask.question == Some(Question::Subtasks) {
            go_on(db, &Situation::read(db, &subtask.id)?)?;
        }
    }
    send_on(db, &ticket.id)
}

/// Where a new attempt begins: a subtask needs no analysis, and the Architect keeps its tickets.
fn first_progress(situation: &Situation) -> Progress {
    let architecture = situation
        .attempt
        .progress
        .architecture
        .as_ref()
        .map(|architecture| Architecture::new(architecture.options.clone()));
    let is_subtask = situation.parent.is_some();
    Progress {
        analyzed: is_subtask,
        verdict: is_subtask.then_some(AnalystVerdict::Fix),
        architecture,
        ..Progress::default()
    }
}

/// Begins and queues a new attempt. The user's answers carry over, and so does an open pull request.
pub(super) fn start_over(db: &Db, situation: &Situation, progress: Progress) -> Result<()> {
    let id = &situation.ticket.id;
    if situation.route.landed {
        return Err(refusal(&situation.ticket, "has been merged", "Make a new ticket for what is left to do."));
    }
    let attempt = attempts::insert(
        db,
        id,
        &Progress { cost_allowed_usd: situation.attempt.progress.cost_allowed_usd, ..progress },
    )?;
    for answer in
        situation.reviews.iter().filter(|review| review.author == ReviewAuthor::User && review.commit.is_none())
    {
        reviews::insert(db, &Review { id: ReviewId::random(), attempt_id: attempt.id.clone(), ..answer.clone() })?;
    }
    subtasks::update_route(db, id, |route| {
        if route.pull.take_if(|pull| pull.foreign).is_some() {
            route.heads.clear();
        }
        route.pull.take_if(|pull| pull.standing.as_ref().is_some_and(|standing| standing.closed));
    })?;
    tickets::set_reports(db, id, None, None)?;
    tickets::set_summary(db, id, None)?;
    send_on(db, id)
}

/// The rows of a ticket that the engine is not working on.
pub(super) fn at_rest(db: &Db, id: &TicketId) -> Result<Situation> {
    let situation = Situation::read(db, id)?;
    if situation.ticket.status.is_open() {
        return Err(refusal(
            &situation.ticket,
            "is still queued or being worked on",
            "Wait for it to end, or cancel it first.",
        ));
    }
    Ok(situation)
}

pub(super) fn refusal(ticket: &Ticket, problem: &str, hint: &str) -> Error {
    Error::wrong_state(format!("Ticket {} {problem}.", ticket.artifact_id), hint)
}
