//! Hands tickets to drivers, first in first out, and stops the driver of a ticket that was cancelled.

use super::situation::Situation;
use super::{driver, housekeeping, recovery};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::follower::Follower;
use crate::model::{Pause, Ticket, TicketFilter, TicketId, TicketStatus, Timestamp};
use crate::store::{Db, queue, settings, tickets};
use crate::workflow;
use std::collections::HashMap;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub struct Orders {
    /// Runs only tickets started by hand, and returns when none of them can run.
    pub by_hand_only: bool,
    pub jobs: Option<u32>,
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
    tickets: HashMap<TicketId, CancellationToken>,
}

impl Drivers {
    /// Makes the drivers match the database. Returns how long nothing can change by time alone.
    fn align(&mut self, cx: &Context, db: &Db, orders: &Orders) -> Result<Duration> {
        for (id, cancel) in &self.tickets {
            if !tickets::find(db, id)?.is_some_and(|ticket| ticket.status.is_open()) {
                cancel.cancel();
            }
        }
        let settings = settings::general(db)?;
        let slots = orders.jobs.unwrap_or(settings.max_tickets.min(settings.max_agents)) as usize;
        let now = Timestamp::now();
        let pauses = queue::pauses(db, now)?;
        while self.tickets.len() < slots && !orders.finish.is_cancelled() {
            let wanted =
                |ticket: &Ticket| !self.tickets.contains_key(&ticket.id) && (ticket.by_hand || !orders.by_hand_only);
            let Some(id) = next_ticket(db, &pauses, wanted)? else { break };
            let cancel = orders.stop.child_token();
            self.tasks.spawn(driver::drive(cx.clone(), id.clone(), orders.finish.clone(), cancel.clone()));
            self.tickets.insert(id, cancel);
        }
        let resets = pauses.iter().filter_map(|pause| {
            if let Pause::UsageLimit { until, .. } = pause { (until.0 - now.0).to_std().ok() } else { None }
        });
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

fn next_ticket(db: &Db, pauses: &[Pause], wanted: impl Fn(&Ticket) -> bool) -> Result<Option<TicketId>> {
    const PAGE: u32 = 100;
    if pauses.iter().any(|pause| workflow::holds(pause, None, true)) {
        return Ok(None);
    }
    let mut page = TicketFilter { limit: Some(PAGE), ..TicketFilter::in_queue(&TicketStatus::QUEUED) };
    loop {
        let queued = tickets::list(db, None, &page)?;
        for ticket in queued.iter().filter(|ticket| wanted(ticket)) {
            if pauses.is_empty() || Situation::read(db, &ticket.id)?.held_by(pauses).is_none() {
                return Ok(Some(ticket.id.clone()));
            }
        }
        if queued.len() < PAGE as usize {
            return Ok(None);
        }
        page.offset += PAGE;
    }
}
