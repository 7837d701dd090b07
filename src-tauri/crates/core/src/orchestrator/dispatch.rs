//! Hands tickets to drivers, first in first out, and stops the driver of a ticket that was cancelled.

use super::known_waits::KnownWaits;
use super::situation::Situation;
use super::slow_service::Signal;
use super::{driver, housekeeping, live, recovery};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::follower::Follower;
use crate::model::{Pause, Ticket, TicketFilter, TicketId, TicketStatus, Timestamp};
use crate::process::tool;
use crate::store::subtasks::{self, Queued};
use crate::store::{Db, queue, settings, steps, tickets};
use crate::workflow::{self, Decision, Upcoming};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

/// For how long a site that was slow may not take the slot of another. Two slow sites would otherwise swap for ever.
const SLOW_SITE_KEPT_FOR: Duration = Duration::from_secs(10 * 60);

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
    tool::cancellable(orders.stop.clone(), recovery::take_over(cx)).await?;
    let backup = tokio::spawn(housekeeping::back_up(cx.clone()));
    let mut drivers = Drivers::default();
    let mut chores = JoinSet::new();
    if !orders.by_hand_only {
        chores.spawn(housekeeping::run(cx.clone()));
    }
    loop {
        let nap = cx.store.read(|db| drivers.align(cx, db, orders)).unwrap_or_else(wait_out);
        let finishing = orders.finish.is_cancelled();
        if drivers.tickets.is_empty() && (finishing || orders.by_hand_only) {
            return Ok(backup.await?);
        }
        tokio::select! {
            Some(ended) = drivers.tasks.join_next() => drop(drivers.tickets.remove(&ended?)),
            changed = follower.changed() => {
                if let Err(error) = changed {
                    tokio::time::sleep(wait_out(error)).await;
                }
            }
            () = orders.finish.cancelled(), if !finishing => {}
            () = drivers.wake.notified() => {}
            () = tokio::time::sleep(nap) => {}
        }
    }
}

fn wait_out(error: Error) -> Duration {
    tracing::error!(%error, "could not read the queue");
    super::RETRY_DELAY
}

#[derive(Default)]
struct Drivers {
    tasks: JoinSet<TicketId>,
    tickets: HashMap<TicketId, Driver>,
    waiting: KnownWaits,
    /// When each site last lost a slot for being slow.
    slow_sites: HashMap<String, Instant>,
    wake: Arc<Notify>,
}

struct Driver {
    cancel: CancellationToken,
    is_root: bool,
    /// None for a typed ticket.
    site: Option<String>,
    signal: Signal,
    /// It was told to stop, and another ticket has its slot.
    replaced: bool,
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
        while !orders.finish.is_cancelled() {
            let with_slot = || self.tickets.values().filter(|driver| !driver.replaced);
            let room_for_agent = with_slot().count() < max_agents;
            let room_for_root = with_slot().filter(|driver| driver.is_root).count() < max_tickets;
            let wanted = |queued: &Queued| {
                !self.tickets.contains_key(&queued.id)
                    && (queued.by_hand || !orders.by_hand_only)
                    && (room_for_root || queued.parent_attempt.is_some())
            };
            let next =
                if room_for_agent { next_ticket(db, &pauses, &mut self.waiting, wanted, |_| true)? } else { None };
            let next = match next {
                None if !(room_for_agent && room_for_root) => {
                    self.take_slow_slot(db, &pauses, orders, room_for_root)?
                }
                next => next,
            };
            let Some(ticket) = next else { break };
            let (cancel, signal) = (orders.stop.child_token(), Signal::new(self.wake.clone()));
            let driving = driver::drive(cx.clone(), ticket.id.clone(), orders.finish.clone(), cancel.clone());
            let driving = signal.clone().attach(tool::cancellable(cancel.clone(), driving));
            let (cx, stop) = (cx.clone(), orders.stop.clone());
            self.tasks.spawn(async move {
                let id = driving.await;
                stop.run_until_cancelled(housekeeping::after_ticket(&cx, &id)).await;
                id
            });
            let (is_root, site) = (ticket.parent_id.is_none(), site_of(&ticket));
            self.tickets.insert(ticket.id, Driver { cancel, is_root, site, signal, replaced: false });
        }
        let resets = pauses.iter().filter_map(|pause| (pause.until()?.0 - now.0).to_std().ok());
        // Timers stand still while the machine sleeps, and midnight comes with no event.
        Ok(resets.fold(Duration::from_secs(60), Duration::min))
    }

    /// Finds a ticket that waits for a slow service, and one that doesn't need that service. Returns the second, and
    /// sends the first back to its place in the queue.
    fn take_slow_slot(
        &mut self,
        db: &Db,
        pauses: &[Pause],
        orders: &Orders,
        room_for_root: bool,
    ) -> Result<Option<Ticket>> {
        let slow = self.tickets.iter().filter(|(_, driver)| driver.signal.is_slow() && !driver.replaced);
        let slow = slow.filter_map(|(id, driver)| Some((driver.is_root, id.clone(), driver.site.clone()?)));
        let Some((is_root, id, site)) = slow.max_by_key(|(is_root, ..)| *is_root) else { return Ok(None) };
        self.slow_sites.retain(|_, since| since.elapsed() < SLOW_SITE_KEPT_FOR);
        self.slow_sites.insert(site, Instant::now());
        let wanted = |queued: &Queued| {
            !self.tickets.contains_key(&queued.id)
                && (queued.by_hand || !orders.by_hand_only)
                && (is_root || room_for_root || queued.parent_attempt.is_some())
        };
        let needs_no_slow_site =
            |ticket: &Ticket| site_of(ticket).is_none_or(|site| !self.slow_sites.contains_key(&site));
        let next = next_ticket(db, pauses, &mut self.waiting, wanted, needs_no_slow_site)?;
        if let Some(driver) = self.tickets.get_mut(&id).filter(|_| next.is_some()) {
            driver.replaced = true;
            driver.cancel.cancel();
        }
        Ok(next)
    }
}

fn site_of(ticket: &Ticket) -> Option<String> {
    ticket.source.tracker().map(|tracker| tracker.site_url)
}

/// Whether a ticket is running, or could start now.
pub fn has_work(db: &Db, by_hand_only: bool) -> Result<bool> {
    let running = tickets::list(db, None, &TicketFilter::in_queue(&TicketStatus::RUNNING))?;
    if running.iter().any(|ticket| ticket.by_hand || !by_hand_only) {
        return Ok(true);
    }
    let (pauses, wanted) = (queue::pauses(db, Timestamp::now())?, |queued: &Queued| queued.by_hand || !by_hand_only);
    Ok(next_ticket(db, &pauses, &mut KnownWaits::default(), wanted, |_| true)?.is_some())
}

/// The first queued ticket that can go on. `wanted` is asked first, and `accepted` only of those that it lets through.
fn next_ticket(
    db: &Db,
    pauses: &[Pause],
    waiting: &mut KnownWaits,
    wanted: impl Fn(&Queued) -> bool,
    accepted: impl Fn(&Ticket) -> bool,
) -> Result<Option<Ticket>> {
    const PAGE: u32 = 200;
    if pauses.iter().any(|pause| workflow::holds(pause, &Upcoming::default())) {
        return Ok(None);
    }
    for offset in (0..).step_by(PAGE as usize) {
        let page = subtasks::queued(db, PAGE, offset)?;
        let is_last_page = page.len() < PAGE as usize;
        for queued in waiting.remove_from(db, page)?.iter().filter(|queued| wanted(queued)) {
            if !accepted(&tickets::get(db, &queued.id)?) {
                continue;
            }
            let situation = Situation::read(db, &queued.id)?;
            match situation.decide() {
                // One that has just come to wait goes to a driver once, to be marked so and to give up its turn to land.
                Decision::Wait(wait) if queued.status == TicketStatus::Waiting && !situation.must_yield_turn(wait) => {
                    waiting.remember(queued, &situation, wait);
                }
                _ if situation.held_by(pauses).is_none() => return Ok(Some(situation.ticket)),
                _ => {}
            }
        }
        if is_last_page {
            break;
        }
    }
    Ok(None)
}
