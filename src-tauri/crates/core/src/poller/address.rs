//! Finds the tracker or the ticket at an address that the user gives.

use super::origin::origin;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{DropReason, NewTicket, ProjectId, Ticket, TicketId, TrackerRef};
use crate::services::sites;
use crate::store::{Db, projects, tickets, trackers, tracking};

/// The tracker at an address, or the one that holds the ticket there.
pub async fn tracker_at(cx: &Context, url: &str) -> Result<TrackerRef> {
    let address = sites::resolve(cx, url)?;
    let location = address.tracker()?;
    Ok(address.service.open_tracker(address.connect(cx).await?, &location).await?.details().reference.clone())
}

/// Queues the ticket at an address, whatever the filters say. If the project has it already, that one is returned.
/// `then` runs in the same transaction, before any engine can see the ticket.
pub async fn queue_url(
    cx: &Context,
    project_id: &ProjectId,
    url: &str,
    then: impl FnOnce(&Db, &TicketId) -> Result<()> + Send,
) -> Result<TicketId> {
    cx.store.read(|db| projects::get(db, project_id))?;
    let address = sites::resolve(cx, url)?;
    let (location, id) = address.ticket()?;
    let tracker = address.service.open_tracker(address.connect(cx).await?, &location).await?;
    let missing = || Error::not_found(msg!("item-ticket-on-tracker", id)).with_hint(msg!("service-not-found-hint"));
    let item = tracker.read(&id).await?.ok_or_else(missing)?;
    if item.has_moved {
        return Err(Error::invalid(msg!("ticket-moved", ticket = id), msg!("ticket-moved-hint", url = item.url)));
    }
    let (origin, reference) = (origin(cx, &*tracker, &item).await?, &tracker.details().reference);
    cx.store.write(|db| {
        let watched = trackers::find(db, project_id, reference)?;
        let options = watched.as_ref().map(|watched| watched.options.clone()).unwrap_or_default();
        let new = NewTicket {
            project_id: project_id.clone(),
            content: item.content(options.priority_field.as_deref()),
            tracker_id: watched.map(|watched| watched.id),
            source: reference.source(),
            artifact_id: item.id.clone(),
            by_hand: true,
            trusted: true,
        };
        origin.enqueue(db, &new, &item, &options)?;
        let Some(Ticket { id, .. }) = tickets::by_source(db, project_id, &new.source, &new.artifact_id)? else {
            return Err(Error::wrong_state(
                msg!("subtask-belongs-elsewhere", number = new.artifact_id),
                msg!("subtask-belongs-elsewhere-hint"),
            ));
        };
        tickets::mark_by_hand(db, &id)?;
        // Remember whether it is closed now. The ticket is dropped only if it is closed later.
        tracking::update(db, &id, |tracking, sync| {
            tracking.departure = (!item.is_open).then_some(DropReason::Closed);
            sync.ignores_filter = true;
            sync.had_private_comment |= item.is_confidential;
        })?;
        then(db, &id)?;
        Ok(id)
    })
}
