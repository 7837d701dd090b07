//! Finds the ticket whose next request to its site is due first.

use super::column::Json;
use super::{Db, first};
use crate::error::Result;
use crate::model::{TicketId, Timestamp};

/// A kind of request that is made for a ticket at a set time.
#[derive(Clone, Copy)]
pub enum Timetable {
    /// Reading the ticket on its tracker, and posting what is owed there.
    Visits,
    /// Reading the ticket's pull request.
    PullRequests,
}

pub struct Planned {
    pub ticket: TicketId,
    pub site: String,
    pub at: Timestamp,
}

/// The earliest request of the timetable, leaving out those to `busy_sites`.
pub fn next(db: &Db, timetable: Timetable, by_hand_only: bool, busy_sites: &[String]) -> Result<Option<Planned>> {
    let time = match timetable {
        Timetable::Visits => "visit_at",
        Timetable::PullRequests => "look_at",
    };
    let sql = format!(
        "SELECT id, coalesce(source_json ->> 'site_url', '') AS site, {time} FROM processed_tickets
         WHERE {time} IS NOT NULL AND (by_hand OR NOT ?) AND site NOT IN (SELECT value FROM json_each(?))
         ORDER BY {time} LIMIT 1"
    );
    first(db, &sql, (by_hand_only, Json(busy_sites)), |row| {
        let (ticket, site, at) = row.try_into()?;
        Ok(Planned { ticket, site, at })
    })
}
