//! Hands attempts to drivers, in the queue's order, and stops the driver of an attempt that was cancelled.

use super::driver::Driver;
use super::known_waits::KnownWaits;
use super::slow_service::Signal;
use super::{housekeeping, recovery};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::follower::Follower;
use crate::model::{Attempt, AttemptId, Pause, Ticket, TicketId, Timestamp};
use crate::process::{platform, tool};
use crate::store::attempts::{self, Queued};
use crate::store::jobs;
use crate::store::{Db, queue, settings, steps, subtasks, tickets};
use crate::{transitions, workflow};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

/// How long a site that was slow is not allowed to take another site's slot. Otherwise two slow sites would swap
/// forever.
const SLOW_SITE_KEPT_FOR: Duration = Duration::from_secs(10 * 60);

#[derive(Clone)]
pub struct RunOptions {
    /// Runs only tickets started by hand, and returns when none of them can run.
    pub by_hand_only: bool,
    /// These two replace the settings' limits.
    pub max_tickets: Option<u32>,
    pub max_agents: Option<u32>,
    /// Start no further step.
    pub finish: CancellationToken,
    /// Stop the steps in progress too.
    pub stop: CancellationToken,
}

/// The caller holds the engine's lock. When this returns, no step is running.
pub async fn run(cx: &Context, options: &RunOptions) -> Result<()> {
    platform::allow_more_open_files();
    let mut follower = Follower::new(&cx.store)?;
    tool::cancellable(options.stop.clone(), recovery::recover(cx)).await?;
    let backup = tokio::spawn(housekeeping::back_up(cx.clone()));
    let mut drivers = Drivers::default();
    let mut background = JoinSet::new();
    if !options.by_hand_only {
        background.spawn(housekeeping::run(cx.clone()));
    }
    loop {
        let idle_time = cx.store.read(|db| drivers.update_drivers(cx, db, options)).unwrap_or_else(log_and_wait);
        let finishing = options.finish.is_cancelled();
        if drivers.attempts.is_empty() && (finishing || options.by_hand_only) {
            return Ok(backup.await?);
        }
        tokio::select! {
            Some(ended) = drivers.tasks.join_next() => drop(drivers.attempts.remove(&ended?)),
            changed = follower.changed() => {
                if let Err(error) = changed {
                    tokio::time::sleep(log_and_wait(error)).await;
                }
            }
            () = options.finish.cancelled(), if !finishing => {}
            () = drivers.wake.notified() => {}
            () = tokio::time::sleep(idle_time) => {}
        }
    }
}

fn log_and_wait(error: Error) -> Duration {
    tracing::error!(?error, "could not read the queue");
    super::RETRY_DELAY
}

#[derive(Default)]
struct Drivers {
    tasks: JoinSet<AttemptId>,
    attempts: HashMap<AttemptId, Slot>,
    waiting: KnownWaits,
    /// When each site last lost a slot for being slow.
    slow_sites: HashMap<String, Instant>,
    wake: Arc<Notify>,
}

/// One of the limited places for a running driver. The settings say how many there are.
struct Slot {
    cancel: CancellationToken,
    /// Its ticket, unless that is a subtask.
    root: Option<TicketId>,
    /// None for a typed ticket.
    site: Option<String>,
    signal: Signal,
    /// Its driver was told to stop, and another attempt has the slot.
    is_given_away: bool,
}

impl Drivers {
    /// Starts and stops drivers to match the database. Returns how long to wait before checking again if no event
    /// comes.
    fn update_drivers(&mut self, cx: &Context, db: &Db, options: &RunOptions) -> Result<Duration> {
        let in_step: Vec<_> = steps::running(db)?.into_iter().map(|step| step.attempt_id).collect();
        for (id, slot) in &self.attempts {
            let attempt = attempts::find(db, id)?;
            if !attempt.map_or(Ok(false), |attempt| may_continue(db, &attempt, in_step.contains(id)))? {
                slot.cancel.cancel();
            }
        }
        let settings = settings::general(db)?;
        let max_tickets = options.max_tickets.unwrap_or(settings.max_tickets) as usize;
        let max_agents = options.max_agents.unwrap_or(settings.max_agents) as usize;
        let now = Timestamp::now();
        let pauses = queue::pauses(db, now)?;
        // These use a worker's slot until they are collected, so they must not wait behind attempts that need that slot.
        for id in jobs::detached_attempts(db)?.into_iter().filter(|_| !options.finish.is_cancelled()) {
            if !self.attempts.contains_key(&id) {
                let snapshot = transitions::read(db, &id)?;
                let is_in_scope = snapshot.ticket.by_hand || !options.by_hand_only;
                let is_free = workflow::blocking_pause(&snapshot, &pauses).is_none();
                if is_in_scope && is_free && workflow::waits_for(&snapshot).is_none() {
                    self.start(cx, options, id, &snapshot.ticket);
                }
            }
        }
        while !options.finish.is_cancelled() {
            let slots = || self.attempts.values().filter(|slot| !slot.is_given_away);
            let room_for_agent = slots().count() < max_agents;
            // The attempts of one ticket count as one ticket.
            let roots: HashSet<_> = slots().filter_map(|slot| slot.root.as_ref()).collect();
            let room_for_root = roots.len() < max_tickets;
            let wanted = |queued: &Queued| {
                !self.attempts.contains_key(&queued.id)
                    && (queued.by_hand || !options.by_hand_only)
                    && (room_for_root || queued.parent_attempt.is_some() || roots.contains(&queued.ticket_id))
            };
            let next =
                if room_for_agent { next_attempt(db, &pauses, &mut self.waiting, wanted, |_| true)? } else { None };
            let next = match next {
                None if !(room_for_agent && room_for_root) => {
                    self.take_slow_slot(db, &pauses, options, room_for_root)?
                }
                next => next,
            };
            let Some((attempt, ticket)) = next else { break };
            self.start(cx, options, attempt, &ticket);
        }
        let resets = pauses.iter().filter_map(|pause| (pause.until()?.0 - now.0).to_std().ok());
        // Timers stop while the machine sleeps, and there is no event at midnight, so check at least once a minute.
        Ok(resets.fold(Duration::from_secs(60), Duration::min))
    }

    fn start(&mut self, cx: &Context, options: &RunOptions, attempt: AttemptId, ticket: &Ticket) {
        let (cancel, signal) = (options.stop.child_token(), Signal::new(self.wake.clone()));
        let driver = Driver {
            cx: cx.clone(),
            attempt: attempt.clone(),
            ticket: ticket.id.clone(),
            finish: options.finish.clone(),
            cancel: cancel.clone(),
        };
        let (own_signal, stop) = (signal.clone(), options.stop.clone());
        self.tasks.spawn(async move {
            own_signal.attach(tool::cancellable(driver.cancel.clone(), driver.run())).await;
            stop.run_until_cancelled(housekeeping::after_ticket(&driver.cx, &driver.ticket)).await;
            driver.attempt
        });
        let root = ticket.parent_id.is_none().then(|| ticket.id.clone());
        self.attempts.insert(attempt, Slot { cancel, root, site: site_of(ticket), signal, is_given_away: false });
    }

    /// Finds an attempt that waits for a slow service, and one that doesn't need that service. Returns the second, and
    /// sends the first back to its place in the queue.
    fn take_slow_slot(
        &mut self,
        db: &Db,
        pauses: &[Pause],
        options: &RunOptions,
        room_for_root: bool,
    ) -> Result<Option<(AttemptId, Ticket)>> {
        let slow = self.attempts.iter().filter(|(_, slot)| slot.signal.is_slow() && !slot.is_given_away);
        let slow = slow.filter_map(|(id, slot)| Some((slot.root.is_some(), id.clone(), slot.site.clone()?)));
        let Some((is_root, id, site)) = slow.max_by_key(|(is_root, ..)| *is_root) else { return Ok(None) };
        self.slow_sites.retain(|_, since| since.elapsed() < SLOW_SITE_KEPT_FOR);
        self.slow_sites.insert(site, Instant::now());
        let wanted = |queued: &Queued| {
            !self.attempts.contains_key(&queued.id)
                && (queued.by_hand || !options.by_hand_only)
                && (is_root || room_for_root || queued.parent_attempt.is_some())
        };
        let needs_no_slow_site =
            |ticket: &Ticket| site_of(ticket).is_none_or(|site| !self.slow_sites.contains_key(&site));
        let next = next_attempt(db, pauses, &mut self.waiting, wanted, needs_no_slow_site)?;
        if let Some(slot) = self.attempts.get_mut(&id).filter(|_| next.is_some()) {
            slot.is_given_away = true;
            slot.cancel.cancel();
        }
        Ok(next)
    }
}

/// Whether the attempt's driver may continue. It may not once the attempt is stopped, or its claim has expired.
fn may_continue(db: &Db, attempt: &Attempt, is_in_step: bool) -> Result<bool> {
    if !attempt.state.is_running() {
        // A queued attempt with a step in progress was stopped and queued again since the last check.
        return Ok(attempt.state.is_open() && !is_in_step);
    }
    Ok(attempt.policy.investigates()
        || transitions::site_to_claim_on(db, &subtasks::root(db, &attempt.ticket_id)?)?.is_none())
}

fn site_of(ticket: &Ticket) -> Option<String> {
    ticket.source.tracker().map(|tracker| tracker.site_url.clone())
}

/// Whether an attempt is running, or could start now.
pub fn has_work(db: &Db, by_hand_only: bool) -> Result<bool> {
    for running in attempts::running(db)? {
        if !by_hand_only || tickets::get(db, &running.ticket_id)?.by_hand {
            return Ok(true);
        }
    }
    let (pauses, wanted) = (queue::pauses(db, Timestamp::now())?, |queued: &Queued| queued.by_hand || !by_hand_only);
    Ok(next_attempt(db, &pauses, &mut KnownWaits::default(), wanted, |_| true)?.is_some())
}

/// Finds the first queued attempt that can continue. `wanted` filters the attempts first, and `accepted` is called only
/// for those that pass.
fn next_attempt(
    db: &Db,
    pauses: &[Pause],
    waiting: &mut KnownWaits,
    wanted: impl Fn(&Queued) -> bool,
    accepted: impl Fn(&Ticket) -> bool,
) -> Result<Option<(AttemptId, Ticket)>> {
    const PAGE: u32 = 200;
    if pauses.iter().any(Pause::needs_resuming) {
        return Ok(None);
    }
    for offset in (0..).step_by(PAGE as usize) {
        let page = attempts::queued(db, PAGE, offset)?;
        let is_last_page = page.len() < PAGE as usize;
        for queued in waiting.remove_from(db, page)?.iter().filter(|queued| wanted(queued)) {
            if !accepted(&tickets::get(db, &queued.ticket_id)?) {
                continue;
            }
            let snapshot = transitions::read(db, &queued.id)?;
            // An attempt that has just started to wait goes to a driver once, which marks it as waiting.
            if let Some(wait) = workflow::is_still_waiting(&snapshot) {
                waiting.remember(queued, &snapshot, wait);
            } else if workflow::blocking_pause(&snapshot, pauses).is_none() {
                return Ok(Some((snapshot.attempt.id, snapshot.ticket)));
            }
        }
        if is_last_page {
            break;
        }
    }
    Ok(None)
}
