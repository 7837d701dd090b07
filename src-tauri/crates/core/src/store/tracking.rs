//! What ties a ticket to its tracker: the tracking, dealings and basis columns of `processed_tickets`.

use super::column::{Json, json};
use super::{Db, all, events, execute, first, tickets, trackers};
use crate::error::{Error, Result};
use crate::model::{TicketChange, TicketContent, TicketId, Timestamp, TrackerId, TrackerSyncState, Tracking};

fn both(db: &Db, id: &TicketId) -> Result<(Tracking, TrackerSyncState)> {
    let sql = "SELECT tracking_json, dealings_json FROM processed_tickets WHERE id = ?";
    first(db, sql, [id], |row| Ok((json(row, "tracking_json")?, json(row, "dealings_json")?)))?
        .ok_or_else(|| Error::not_found(format_args!("ticket {id}")))
}

pub fn dealings(db: &Db, id: &TicketId) -> Result<TrackerSyncState> {
    Ok(both(db, id)?.1)
}

/// Changes them as they are now, so that what another process wrote meanwhile is kept.
pub fn update<T>(db: &Db, id: &TicketId, change: impl FnOnce(&mut Tracking, &mut TrackerSyncState) -> T) -> Result<T> {
    let before = both(db, id)?;
    let (mut tracking, mut dealings) = before.clone();
    let value = change(&mut tracking, &mut dealings);
    if (&tracking, &dealings) != (&before.0, &before.1) {
        let sql = "UPDATE processed_tickets SET tracking_json = ?, dealings_json = ? WHERE id = ?";
        execute(db, sql, (Json(&tracking), Json(&dealings), id))?;
    }
    if tracking != before.0 {
        events::ticket_changed(db, id)?;
    }
    Ok(value)
}

/// The ticket's site, if it is shared with a team and this copy has no claim on it that still holds.
pub fn site_to_claim_on(db: &Db, id: &TicketId) -> Result<Option<String>> {
    let ticket = tickets::get(db, id)?;
    if !trackers::options_for(db, &ticket)?.team {
        return Ok(None);
    }
    let is_good = dealings(db, id)?.good_until.is_none_or(|until| until > Timestamp::now());
    let is_held = is_good && ticket.tracking.claim.is_some_and(|claim| claim.mine);
    Ok(ticket.source.tracker().filter(|_| !is_held).map(|tracker| tracker.site_url))
}

/// The ticket as it was analysed, or as the user vetted it. None while it is still the same.
pub fn basis(db: &Db, id: &TicketId) -> Result<Option<TicketContent>> {
    let sql = "SELECT basis_json FROM processed_tickets WHERE id = ?";
    Ok(first(db, sql, [id], |row| json::<Option<TicketContent>>(row, "basis_json"))?.flatten())
}

pub fn set_basis(db: &Db, id: &TicketId, basis: Option<&TicketContent>) -> Result<()> {
    execute(db, "UPDATE processed_tickets SET basis_json = ? WHERE id = ?", (basis.map(Json), id))?;
    update(db, id, |tracking, _| tracking.stale = basis.is_some())
}

pub fn changes(db: &Db, id: &TicketId, content: &TicketContent) -> Result<Vec<TicketChange>> {
    Ok(basis(db, id)?.map(|basis| content.changes_since(&basis)).unwrap_or_default())
}

/// Of a ticket from an untrusted reporter, agents get nothing that the user has not read.
pub fn content_for_agents(db: &Db, id: &TicketId) -> Result<TicketContent> {
    let vetted = if dealings(db, id)?.untrusted { basis(db, id)? } else { None };
    vetted.map_or_else(|| tickets::content(db, id), Ok)
}

/// A ticket of a tracker, as far as a poll needs it.
pub struct Followed {
    pub id: TicketId,
    pub artifact_id: String,
    pub tracking: Tracking,
    pub exempt: bool,
    /// Nothing but its being reopened can matter any more.
    pub is_over: bool,
}

pub fn followed(db: &Db, tracker: &TrackerId) -> Result<Vec<Followed>> {
    let sql = "SELECT id, artifact_id, tracking_json, coalesce(dealings_json ->> 'exempt', 0) AS exempt,
                 coalesce(outcome IN ('applied', 'merged', 'discarded'), 0) AS is_over
               FROM processed_tickets WHERE tracker_id = ? AND parent_attempt_id IS NULL";
    all(db, sql, [tracker], |row| {
        Ok(Followed {
            id: row.get("id")?,
            artifact_id: row.get("artifact_id")?,
            tracking: json(row, "tracking_json")?,
            exempt: row.get("exempt")?,
            is_over: row.get("is_over")?,
        })
    })
}
