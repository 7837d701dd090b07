//! Takes one ticket from step to step, until it ends, needs the user or has to wait.

use super::situation::Situation;
use super::{RETRY_DELAY, ending, live, recovery, slow_service, steps as work};
use crate::agents::prompts;
use crate::context::Context;
use crate::error::{ErrorCode, Result};
use crate::model::Wait;
use crate::model::{
    Event, Review, ReviewAuthor, Step, StepKind, StepStatus, TicketId, TicketProcessingStarted, TicketStatus, Timestamp,
};
use crate::notifier;
use crate::store::tickets::Standing;
use crate::store::{Db, attempts, events, queue, reviews, steps, subtasks, tickets};
use crate::workflow::Decision;
use tokio_util::sync::CancellationToken;

/// Gives the id back when it is done with the ticket.
pub async fn drive(cx: Context, id: TicketId, finish: CancellationToken, cancel: CancellationToken) -> TicketId {
    // A step's own failure is recorded on its ticket. What comes here could not be recorded, as with a full disk.
    while let Err(error) = take_steps(&cx, &id, &finish, &cancel).await {
        tracing::error!(ticket = %id, %error, "could not record the ticket's progress");
        if error.code == ErrorCode::NotFound
            || finish.run_until_cancelled(tokio::time::sleep(RETRY_DELAY)).await.is_none()
        {
            break;
        }
    }
    id
}

async fn take_steps(cx: &Context, id: &TicketId, finish: &CancellationToken, cancel: &CancellationToken) -> Result<()> {
    for step in cx.store.read(steps::running)?.iter().filter(|step| step.ticket_id == *id) {
        recovery::close(cx, step).await?;
    }
    let (mut is_cleared, mut note) = (false, None);
    loop {
        let leaving = finish.is_cancelled() || cancel.is_cancelled();
        match cx.store.write(|db| begin_next(db, id, leaving, is_cleared))? {
            Next::Stop => return Ok(()),
            Next::Clear => {
                let reading = slow_service::watch(slow_service::SLOW_READ, live::clear(cx, id));
                let clearing = finish.run_until_cancelled(cancel.run_until_cancelled(reading));
                match clearing.await.flatten() {
                    Some(Ok(unread)) => (is_cleared, note) = (true, unread),
                    Some(Err(error)) => return cx.store.write(|db| ending::not_cleared(db, id, error)),
                    None => {}
                }
            }
            Next::Take(begun) => {
                let (situation, step) = *begun;
                tracing::info!(ticket = %id, step = %step.kind, "step started");
                is_cleared = false;
                if let Err(failure) = work::run(cx, &situation, &step, note.take(), cancel).await {
                    tracing::warn!(ticket = %id, step = %step.kind, code = ?failure.error.code, "step did not succeed");
                    let stopped = cancel.is_cancelled();
                    return cx.store.write(|db| ending::step_failed(db, &situation, &step, failure, stopped));
                }
            }
        }
    }
}

enum Next {
    /// The ticket has to be read on its tracker first.
    Clear,
    Take(Box<(Situation, Step)>),
    Stop,
}

/// Begins the next step, or leaves the ticket where it has to stop.
fn begin_next(db: &Db, id: &TicketId, leaving: bool, is_cleared: bool) -> Result<Next> {
    let situation = Situation::read(db, id)?;
    if !situation.ticket.status.is_open() {
        return Ok(Next::Stop);
    }
    match situation.decide() {
        Decision::Run(_) if leaving || situation.held_by(&queue::pauses(db, Timestamp::now())?).is_some() => {
            ending::put_back(db, &situation)?
        }
        Decision::Run(kind) if !is_cleared && (kind.role().is_some() || situation.claim_on.is_some()) => {
            return Ok(Next::Clear);
        }
        Decision::Run(_) if situation.claim_on.is_some() => ending::not_claimed(db, &situation)?,
        Decision::Run(kind) => {
            let step = begin(db, &situation, kind)?;
            return Ok(Next::Take(Box::new((situation, step))));
        }
        Decision::Repair(failure) => {
            let (commit, body) = (situation.fix().map(str::to_owned), prompts::repair_request(&failure));
            reviews::insert(
                db,
                &Review::requesting_changes(&situation.attempt.id, ReviewAuthor::Checks, commit, body),
            )?;
            return begin_next(db, id, leaving, is_cleared);
        }
        Decision::Wait(wait) => {
            subtasks::update_route(db, id, |route| route.landing &= !situation.must_yield_turn(wait))?;
            tickets::set_standing(db, id, &Standing::Open(TicketStatus::Waiting))?;
            if wait == Wait::Approvals && situation.ticket.status != TicketStatus::Waiting {
                notifier::approval_wanted(db, &situation.ticket)?;
            }
        }
        Decision::Fail(error) => ending::settle(db, &situation, &Standing::Failed(error))?,
        Decision::Ask(question) => ending::settle(db, &situation, &Standing::NeedsInput(question))?,
        Decision::Finish(outcome) => ending::settle(db, &situation, &Standing::Done(outcome))?,
        Decision::GiveUp => ending::give_up(db, &situation)?,
    }
    Ok(Next::Stop)
}

fn begin(db: &Db, situation: &Situation, kind: StepKind) -> Result<Step> {
    let step = match situation.steps.last() {
        // Its agent has answered already, and is not paid twice.
        Some(last) if last.kind == kind && steps::answer(db, &last.id)?.is_some() => {
            steps::set_status(db, last, StepStatus::Running, None)?;
            last.clone()
        }
        _ => steps::insert(db, &situation.attempt, kind, situation.agent_of(kind).map(|agent| agent.command.as_str()))?,
    };
    // The folder may have gone since it was set up; a crash before it is set up again must not hide that.
    attempts::update(db, &step.attempt_id, |attempt| attempt.progress.set_up = situation.attempt.progress.set_up)?;
    // The turn to land lasts through the sync, its checks and its review, but not through another round of coding.
    subtasks::update_route(db, &step.ticket_id, |route| {
        route.landing = kind == StepKind::Land || (route.landing && kind != StepKind::Develop)
    })?;
    live::step_begins(db, &step.ticket_id, kind)?;
    tickets::set_standing(db, &step.ticket_id, &Standing::Open(kind.status()))?;
    let started = TicketProcessingStarted {
        ticket_id: step.ticket_id.clone(),
        step_id: step.id.clone(),
        step: kind.actor().to_owned(),
    };
    events::record(db, &Event::TicketProcessingStarted(started))?;
    Ok(step)
}
