//! When each ticket is next read on its tracker: the `visit_at` column of `processed_tickets`.

use super::timetable::{self, Timetable};
use super::{Db, all, events, execute, first};
use crate::error::Result;
use crate::model::{TicketId, Timestamp, TrackerId};

pub fn ask_now(db: &Db, id: &TicketId) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET visit_at = ? WHERE id = ?", (Timestamp::now(), id))?;
    events::ticket_changed(db, id)
}

/// A server's clock may jump, or run on while this machine's is wrong.
pub fn ask_where_claims_end(db: &Db, tracker: &TrackerId, own: Timestamp, others: Timestamp) -> Result<()> {
    let sql = "SELECT id FROM processed_tickets WHERE visit_at IS NOT NULL AND tracker_id = ?1
               AND julianday(tracking_json ->> '$.claim.until') <= julianday(iif(tracking_json ->> '$.claim.mine', ?2, ?3))";
    all(db, sql, (tracker, own, others), |row| row.get(0))?.iter().try_for_each(|id| ask_now(db, id))
}

/// For a ticket that has just come to rest: it may owe its tracker a note or a status, or be answered already.
pub(super) fn ask_if_owed(db: &Db, id: &TicketId) -> Result<()> {
    let sql = "UPDATE processed_tickets SET visit_at = ?1 WHERE id = ?2 AND (
        tracking_json ->> '$.claim.mine' OR dealings_json ->> 'sending' IS NOT NULL
        OR (question = 'need_info' AND tracking_json ->> 'stale')
        OR (outcome = 'applied' AND parent_attempt_id IS NULL AND EXISTS (SELECT 1 FROM watched_trackers w
            WHERE w.id = processed_tickets.tracker_id AND options_json ->> 'applied_status' IS NOT NULL)))";
    execute(db, sql, (Timestamp::now(), id)).map(drop)
}

pub fn time(db: &Db, id: &TicketId) -> Result<Option<Timestamp>> {
    Ok(first(db, "SELECT visit_at FROM processed_tickets WHERE id = ?", [id], |row| row.get(0))?.flatten())
}

/// Does nothing if a visit was asked for since the time was `former`.
pub fn put_off(db: &Db, id: &TicketId, former: Option<Timestamp>, next: Option<Timestamp>) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET visit_at = ? WHERE id = ? AND visit_at IS ?", (next, id, former))?;
    if former == next { Ok(()) } else { events::ticket_changed(db, id) }
}

pub fn any_is_due(db: &Db) -> Result<bool> {
    Ok(timetable::next(db, Timetable::Visits, false, &[])?.is_some_and(|visit| visit.at <= Timestamp::now()))
}
