//! Takes one attempt from step to step, until it ends, needs the user or has to wait.

use super::{RETRY_DELAY, recovery, slow_service};
use crate::agents::prompts;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::Policy;
use crate::model::{AttemptId, Event, Step, StepKind, StepStatus, TicketId, TicketProcessingStarted};
use crate::store::{Db, events, queue, steps, subtasks};
use crate::workflow::{self, AttemptSnapshot, EngineEvent, Next};
use crate::{tracker_sync, transitions};
use tokio_util::sync::CancellationToken;

pub struct Driver {
    pub cx: Context,
    pub attempt: AttemptId,
    pub ticket: TicketId,
    /// Begin no further step.
    pub finish: CancellationToken,
    /// Stop the step in progress too.
    pub cancel: CancellationToken,
}

/// How far one transaction got towards the next step.
enum Progress {
    /// The ticket has to be read on its tracker first.
    NeedsCheck(Policy),
    StepBegun(Box<(AttemptSnapshot, Step)>),
    Stopped,
}

impl Driver {
    pub async fn run(&self) {
        // A step's own failure is recorded on its attempt. An error here is one that could not be recorded, as with a
        // full disk.
        while let Err(error) = self.take_steps().await {
            tracing::error!(ticket = %self.ticket, ?error, "could not record the ticket's progress");
            if error.code == ErrorCode::NotFound
                || self.finish.run_until_cancelled(tokio::time::sleep(RETRY_DELAY)).await.is_none()
            {
                break;
            }
        }
    }

    async fn take_steps(&self) -> Result<()> {
        let (cx, ticket) = (&self.cx, &self.ticket);
        for step in cx.store.read(steps::running)?.iter().filter(|step| step.attempt_id == self.attempt) {
            recovery::close(cx, step).await?;
        }
        let (mut is_checked, mut note) = (false, None);
        loop {
            match cx.store.write(|db| self.begin_next(db, is_checked))? {
                Progress::Stopped => return Ok(()),
                Progress::NeedsCheck(policy) => {
                    let check = slow_service::watch(
                        slow_service::SLOW_READ,
                        tracker_sync::check_before_step(cx, ticket, &policy),
                    );
                    match self.finish.run_until_cancelled(self.cancel.run_until_cancelled(check)).await.flatten() {
                        Some(Ok(for_log)) => (is_checked, note) = (true, for_log),
                        Some(Err(error)) => return self.record(EngineEvent::PreStepCheckFailed(error)),
                        None => {}
                    }
                }
                Progress::StepBegun(begun) => {
                    let (snapshot, step) = *begun;
                    tracing::info!(%ticket, step = %step.kind, "step started");
                    is_checked = false;
                    if let Err(failure) = super::steps::run(cx, &snapshot, &step, note.take(), &self.cancel).await {
                        let (code, cause) = (failure.error.code, failure.error.causes());
                        tracing::warn!(%ticket, step = %step.kind, ?code, cause, "step did not succeed");
                        return self.record(match self.cancel.is_cancelled() {
                            true => EngineEvent::StepStopped(step),
                            false => EngineEvent::StepFailed(step, failure),
                        });
                    }
                }
            }
        }
    }

    fn record(&self, event: EngineEvent) -> Result<()> {
        self.cx.store.write(|db| transitions::send(db, &self.attempt, event))
    }

    /// Begins the next step, or records why the attempt stops.
    fn begin_next(&self, db: &Db, is_checked: bool) -> Result<Progress> {
        let snapshot = transitions::read(db, &self.attempt)?;
        let event = match workflow::next(&snapshot, &queue::pauses(db, snapshot.now)?) {
            Next::Nothing => return Ok(Progress::Stopped),
            Next::Stop(event) => *event,
            Next::Record(event) => {
                transitions::apply(db, &snapshot, *event)?;
                return self.begin_next(db, is_checked);
            }
            Next::Repair(evidence) => {
                transitions::apply(db, &snapshot, EngineEvent::RepairRequested(prompts::repair_request(&evidence)))?;
                return self.begin_next(db, is_checked);
            }
            Next::Step { .. } if self.finish.is_cancelled() || self.cancel.is_cancelled() => EngineEvent::PutBack,
            Next::Step { needs_check: true, .. } if !is_checked => {
                return Ok(Progress::NeedsCheck(snapshot.attempt.policy));
            }
            // This is a subtask, and its root ticket was given up or is claimed by a teammate.
            Next::Step { .. } if snapshot.site_to_claim_on.is_some() => EngineEvent::Failed(Error::wrong_state(
                msg!("ticket-not-claimed", ticket = subtasks::root(db, &self.ticket)?.artifact_id),
                msg!("ticket-not-claimed-hint"),
            )),
            Next::Step { kind, .. } => {
                let step = begin_step(db, &snapshot, kind)?;
                return Ok(Progress::StepBegun(Box::new((snapshot, step))));
            }
        };
        transitions::apply(db, &snapshot, event).map(|()| Progress::Stopped)
    }
}

fn begin_step(db: &Db, snapshot: &AttemptSnapshot, kind: StepKind) -> Result<Step> {
    transitions::apply(db, snapshot, EngineEvent::StepBegan(kind))?;
    // The job of a step that was cancelled is being stopped.
    let can_continue = |last: &Step| match last.status {
        StepStatus::Deferred => recovery::can_continue(db, last),
        _ => Ok(steps::answer(db, &last.id)?.is_some()),
    };
    let agent = snapshot.agent_of(kind).map(|agent| agent.command.as_str());
    let step = match snapshot.steps.last() {
        Some(last) if last.kind == kind && can_continue(last)? => {
            steps::set_status(db, last, StepStatus::Running, None)?;
            last.clone()
        }
        // A worker may be away for a whole night, and that is one wait.
        Some(last) if last.kind == kind && last.waits_for_worker() && last.agent.as_deref() == agent => {
            steps::restart(db, last)?
        }
        _ => steps::insert(db, &snapshot.attempt, kind, agent)?,
    };
    let started = TicketProcessingStarted {
        ticket_id: step.ticket_id.clone(),
        step_id: step.id.clone(),
        step: kind.label().to_owned(),
        candidate: snapshot.attempt.facts.group.as_ref().map(|_| snapshot.attempt.number),
    };
    events::record(db, &Event::TicketProcessingStarted(started))?;
    Ok(step)
}
