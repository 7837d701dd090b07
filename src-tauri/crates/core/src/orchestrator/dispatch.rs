//! Hands tickets to drivers, first in first out, and stops the driver of a ticket that was cancelled.

use super::situation::Situation;
use super::{driver, housekeeping, live, recovery};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::follower::Follower;
use crate::model::{Pause, Ticket, TicketFilter, TicketId, TicketStatus, Timestamp};
use crate::store::{Db, queue, settings, steps, tickets};
use crate::workflow::{self, Decision, Upcoming};
use std::collections::HashMap;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub struct Orders {
    /// Runs only tickets started by hand, and returns when none of them can run.
    pub by_hand_only: bool,
    /// These two replace the settings' limits.
    pub max_tickets: Option<u32>,
    pub max_agents: Option<u32>,
    /// Start no further step.
    pub finish: CancellationToken,
    /// Stop the steps under way too.
    pub stop: CancellationToken,
}

/// The caller holds the engine's lock. When this returns, no step is running.
pub async fn run(cx: &Context, orders: &Orders) -> Result<()> {
    let mut follower = Follower::new(&cx.store)?;
    recovery::take_over(cx).await?;
    let mut drivers = Drivers { tasks: JoinSet::new(), tickets: HashMap::new() };
    let mut chores = JoinSet::new();
    if !orders.by_hand_only {
        chores.spawn(housekeeping::run(cx.clone()));
    }
    loop {
        let nap = cx.store.read(|db| drivers.align(cx, db, orders)).unwrap_or_else(wait_out);
        let finishing = orders.finish.is_cancelled();
        if drivers.tickets.is_empty() && (finishing || orders.by_hand_only) {
            return Ok(());
        }
        tokio::select! {
            Some(ended) = drivers.tasks.join_next() => drop(drivers.tickets.remove(&ended?)),
            changed = follower.changed() => {
                if let Err(error) = changed {
                    tokio::time::sleep(wait_out(error)).await;
                }
            }
            () = orders.finish.cancelled(), if !finishing => {}
            () = tokio::time::sleep(nap) => {}
        }
    }
}

fn wait_out(error: Error) -> Duration {
    tracing::error!(%error, "could not read the queue");
    super::RETRY_DELAY
}

struct Drivers {
    tasks: JoinSet<TicketId>,
    tickets: HashMap<TicketId, Driver>,
}

struct Driver {
    cancel: CancellationToken,
    is_root: bool,
}

impl Drivers {
    /// Makes the drivers match the database. Returns how long nothing can change by time alone.
    fn align(&mut self, cx: &Context, db: &Db, orders: &Orders) -> Result<Duration> {
        // A queued ticket with a step under way was stopped and queued again since the last look.
        let in_step: Vec<_> = steps::running(db)?.into_iter().map(|step| step.ticket_id).collect();
        let goes_on = |ticket: &Ticket| {
            if in_step.contains(&ticket.id) { ticket.status.is_running() } else { ticket.status.is_open() }
        };
        for (id, Driver { cancel, .. }) in &self.tickets {
            let open = tickets::find(db, id)?.filter(goes_on);
            if open.map_or(Ok(true), |ticket| live::has_lapsed(db, &ticket))? {
                cancel.cancel();
            }
        }
        let settings = settings::general(db)?;
        let max_tickets = orders.max_tickets.unwrap_or(settings.max_tickets) as usize;
        let max_agents = orders.max_agents.unwrap_or(settings.max_agents) as usize;
        let now = Timestamp::now();
        let pauses = queue::pauses(db, now)?;
        while self.tickets.len() < max_agents && !orders.finish.is_cancelled() {
            let room_for_root = self.tickets.values().filter(|driver| driver.is_root).count() < max_tickets;
            let wanted = |ticket: &Ticket| {
                !self.tickets.contains_key(&ticket.id)
                    && (ticket.by_hand || !orders.by_hand_only)
                    && (room_for_root || ticket.parent_id.is_some())
            };
            let Some(Ticket { id, parent_id, .. }) = next_ticket(db, &pauses, wanted)? else { break };
            let cancel = orders.stop.child_token();
            self.tasks.spawn(driver::drive(cx.clone(), id.clone(), orders.finish.clone(), cancel.clone()));
            self.tickets.insert(id, Driver { cancel, is_root: parent_id.is_none() });
        }
        let resets = pauses.iter().filter_map(|pause| (pause.until()?.0 - now.0).to_std().ok());
        // Timers stand still while the machine sleeps, and midnight comes with no event.
        Ok(resets.fold(Duration::from_secs(60), Duration::min))
    }
}

/// Whether a ticket is running, or could start now.
pub fn has_work(db: &Db, by_hand_only: bool) -> Result<bool> {
    let wanted = |ticket: &Ticket| ticket.by_hand || !by_hand_only;
    Ok(tickets::list(db, None, &TicketFilter::in_queue(&TicketStatus::RUNNING))?.iter().any(wanted)
        || next_ticket(db, &queue::pauses(db, Timestamp::now())?, wanted)?.is_some())
}

fn next_ticket(db: &Db, pauses: &[Pause], wanted: impl Fn(&Ticket) -> bool) -> Result<Option<Ticket>> {
    const PAGE: u32 = 200;
    if pauses.iter().any(|pause| workflow::holds(pause, &Upcoming::default())) {
        return Ok(None);
    }
    let mut page = TicketFilter { limit: Some(PAGE), ..TicketFilter::in_queue(&TicketStatus::QUEUED) };
    loop {
        let queued = tickets::list(db, None, &page)?;
        for ticket in queued.iter().filter(|ticket| wanted(ticket)) {
            let situation = Situation::read(db, &ticket.id)?;
            // One that has just come to wait goes to a driver once, to be marked so and to give up its turn to land.
            let waits = matches!(situation.decide(), Decision::Wait(wait) if ticket.status == TicketStatus::Waiting && !situation.must_yield_turn(wait));
            if !waits && situation.held_by(pauses).is_none() {
                return Ok(Some(situation.ticket));
            }
        }
        if queued.len() < PAGE as usize {
            return Ok(None);
        }
        page.offset += PAGE;
    }
}
