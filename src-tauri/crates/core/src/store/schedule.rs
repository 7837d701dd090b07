//! When each ticket is next synced with its tracker, and when its pull request is next polled.

use super::column::Json;
use super::{Db, all, events, execute, first};
use crate::error::Result;
use crate::model::{TicketId, Timestamp, TrackerId};

/// A kind of request that is made for a ticket at a set time.
#[derive(Clone, Copy)]
pub enum Schedule {
    /// Reading the ticket on its tracker, and posting the comments that are due.
    TrackerSyncs,
    /// Reading the ticket's pull request.
    PullRequests,
}

pub struct Scheduled {
    pub ticket: TicketId,
    pub site: String,
    pub at: Timestamp,
}

/// The earliest request of the schedule, leaving out those to `busy_sites`.
pub fn next(db: &Db, schedule: Schedule, by_hand_only: bool, busy_sites: &[String]) -> Result<Option<Scheduled>> {
    let time = match schedule {
        Schedule::TrackerSyncs => "sync_at",
        Schedule::PullRequests => "poll_pull_request_at",
    };
    let sql = format!(
        "SELECT id, coalesce(source_json ->> 'site_url', '') AS site, {time} FROM processed_tickets
         WHERE {time} IS NOT NULL AND (by_hand OR NOT ?) AND site NOT IN (SELECT value FROM json_each(?))
         ORDER BY {time} LIMIT 1"
    );
    first(db, &sql, (by_hand_only, Json(busy_sites)), |row| {
        let (ticket, site, at) = row.try_into()?;
        Ok(Scheduled { ticket, site, at })
    })
}

pub fn sync_now(db: &Db, id: &TicketId) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET sync_at = ? WHERE id = ?", (Timestamp::now(), id))?;
    events::ticket_changed(db, id)
}

/// Schedules a sync of the tickets whose claim expires by `own` if it is this copy's, or by `others` if not.
///
/// The times are by the server's clock, which may jump, or differ from this machine's.
pub fn sync_where_claims_end(db: &Db, tracker: &TrackerId, own: Timestamp, others: Timestamp) -> Result<()> {
    let sql = "SELECT id FROM processed_tickets WHERE sync_at IS NOT NULL AND tracker_id = ?1
               AND julianday(tracking_json ->> '$.claim.until') <= julianday(iif(tracking_json ->> '$.claim.mine', ?2, ?3))";
    all(db, sql, (tracker, own, others), |row| row.get(0))?.iter().try_for_each(|id| sync_now(db, id))
}

pub fn sync_time(db: &Db, id: &TicketId) -> Result<Option<Timestamp>> {
    Ok(first(db, "SELECT sync_at FROM processed_tickets WHERE id = ?", [id], |row| row.get(0))?.flatten())
}

/// Moves the ticket's sync from `former` to `next`. Does nothing if another sync was asked for meanwhile.
pub fn postpone_sync(db: &Db, id: &TicketId, former: Option<Timestamp>, next: Option<Timestamp>) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET sync_at = ? WHERE id = ? AND sync_at IS ?", (next, id, former))?;
    if former == next { Ok(()) } else { events::ticket_changed(db, id) }
}

pub fn is_a_sync_due(db: &Db) -> Result<bool> {
    Ok(next(db, Schedule::TrackerSyncs, false, &[])?.is_some_and(|sync| sync.at <= Timestamp::now()))
}

/// Sets when to poll the ticket's pull request next. None stops polling.
pub fn poll_pull_request_at(db: &Db, id: &TicketId, when: Option<Timestamp>) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET poll_pull_request_at = ? WHERE id = ?", (when, id)).map(drop)
}

/// The tickets that have a pull request to poll, or that wait for one.
pub fn with_pull_request_to_poll(db: &Db) -> Result<Vec<TicketId>> {
    let sql = "SELECT id FROM processed_tickets WHERE poll_pull_request_at IS NOT NULL ORDER BY poll_pull_request_at";
    all(db, sql, (), |row| row.get(0))
}
