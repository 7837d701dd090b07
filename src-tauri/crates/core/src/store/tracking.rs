//! What ties a ticket to its tracker: the tracking, sync and basis columns of `processed_tickets`.

use super::column::{Json, json};
use super::{Db, all, events, execute, first, tickets};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{TicketChange, TicketContent, TicketId, TrackerId, TrackerSyncState, Tracking};

fn both(db: &Db, id: &TicketId) -> Result<(Tracking, TrackerSyncState)> {
    let sql = "SELECT tracking_json, sync_json FROM processed_tickets WHERE id = ?";
    first(db, sql, [id], |row| Ok((json(row, "tracking_json")?, json(row, "sync_json")?)))?
        .ok_or_else(|| Error::not_found(msg!("item-ticket", id)))
}

pub fn sync_state(db: &Db, id: &TicketId) -> Result<TrackerSyncState> {
    Ok(both(db, id)?.1)
}

/// Updates the tracking and the sync state from their current stored values, so that another process's changes are
/// kept.
pub fn update<T>(db: &Db, id: &TicketId, change: impl FnOnce(&mut Tracking, &mut TrackerSyncState) -> T) -> Result<T> {
    let before = both(db, id)?;
    let (mut tracking, mut sync) = before.clone();
    let value = change(&mut tracking, &mut sync);
    if (&tracking, &sync) != (&before.0, &before.1) {
        let sql = "UPDATE processed_tickets SET tracking_json = ?, sync_json = ? WHERE id = ?";
        execute(db, sql, (Json(&tracking), Json(&sync), id))?;
    }
    if tracking != before.0 {
        events::ticket_changed(db, id)?;
    }
    Ok(value)
}

/// The ticket's basis: its text as it was analysed, or as the user was shown it. None while it is still the same.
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

/// Returns the ticket's text that agents may get. If the reporter is untrusted, that is only what the user has read.
pub fn content_for_agents(db: &Db, id: &TicketId) -> Result<TicketContent> {
    let shown = if sync_state(db, id)?.untrusted { basis(db, id)? } else { None };
    shown.map_or_else(|| tickets::content(db, id), Ok)
}

/// The fields of a tracker's ticket that a poll needs.
pub struct Followed {
    pub id: TicketId,
    pub artifact_id: String,
    pub tracking: Tracking,
    pub ignores_filter: bool,
    /// The ticket is finished, so only a reopening still matters.
    pub is_over: bool,
}

/// Newest first.
pub fn followed(db: &Db, tracker: &TrackerId) -> Result<Vec<Followed>> {
    let sql = "SELECT id, artifact_id, tracking_json, coalesce(sync_json ->> 'ignores_filter', 0) AS ignores_filter,
                 coalesce(outcome IN ('applied', 'merged', 'discarded'), 0) AS is_over
               FROM processed_tickets WHERE tracker_id = ? AND parent_attempt_id IS NULL ORDER BY arrival DESC";
    all(db, sql, [tracker], |row| {
        Ok(Followed {
            id: row.get("id")?,
            artifact_id: row.get("artifact_id")?,
            tracking: json(row, "tracking_json")?,
            ignores_filter: row.get("ignores_filter")?,
            is_over: row.get("is_over")?,
        })
    })
}
