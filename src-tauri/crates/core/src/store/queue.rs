//! The queue's pauses, and today's spend.

use super::{Db, events, settings, steps, tickets};
use crate::error::{Error, Result};
use crate::model::{Changed, Outcome, Pause, Spend, TicketFilter, TicketStatus, Timestamp};
use crate::workflow::QueueState;
use chrono::Local;

const KEY: &str = "queue";

fn stored(db: &Db) -> Result<QueueState> {
    Ok(settings::get(db, KEY)?.unwrap_or_default())
}

pub fn update<T>(db: &Db, change: impl FnOnce(&mut QueueState) -> T) -> Result<T> {
    let before = stored(db)?;
    let mut state = before.clone();
    let value = change(&mut state);
    if state != before {
        settings::set(db, KEY, &state)?;
        events::changed(db, Changed::Queue)?;
    }
    Ok(value)
}

/// Lists the active pauses: the stored ones, and those caused by a limit that has been reached.
pub fn pauses(db: &Db, now: Timestamp) -> Result<Vec<Pause>> {
    let mut pauses = stored(db)?.pauses;
    pauses.retain(|pause| pause.until().is_none_or(|until| until > now));
    let settings = settings::general(db)?;
    if let Some(cap_usd) = settings.daily_cap_usd
        && spend_today(db, now)?.cost_usd.is_some_and(|spent| spent >= cap_usd)
    {
        pauses.push(Pause::DailyCap { cap_usd });
    }
    let awaiting = TicketFilter { outcome: Some(Outcome::FixReady), ..TicketFilter::in_queue(&[TicketStatus::Done]) };
    if let Some(cap) = settings.max_awaiting_review
        && tickets::count(db, None, &awaiting)? >= cap
    {
        pauses.push(Pause::AwaitingReview { cap });
    }
    Ok(pauses)
}

/// The agents that are at their usage limit, each with the time when it ends.
pub fn usage_limits(db: &Db, now: Timestamp) -> Result<Vec<(String, Timestamp)>> {
    Ok(crate::workflow::usage_limits(&stored(db)?.pauses, now))
}

pub fn spend_today(db: &Db, now: Timestamp) -> Result<Spend> {
    let today = now.0.with_timezone(&Local).date_naive();
    steps::spend_since(db, Timestamp::start_of_local_day(today).unwrap_or(now))
}

/// Why a worker last failed, unless a job has run there since.
pub fn worker_problem(db: &Db, worker: &str) -> Result<Option<Error>> {
    let pauses = stored(db)?.pauses;
    Ok(pauses.into_iter().find_map(|pause| match pause {
        Pause::Worker { name, error, .. } if name == worker => Some(error),
        _ => None,
    }))
}
