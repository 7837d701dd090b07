//! Queues tickets from a tracker's backlog.

use super::intake;
use super::intake::{TicketToQueue, TicketsToQueue};
use super::snapshot::Tickets;
use crate::context::Context;
use crate::error::Result;
use crate::model::{Changed, Delivery, NewTicket, TrackerConfig, WatchedTracker, checked_filters};
use crate::services::login::{self, OnRateLimit};
use crate::services::{Item, Listing, Query};
use crate::store::{backlog, events};

/// Reads the tickets again, and queues those that still match the filter. As in a poll, one whose reporter is not
/// trusted is held.
pub async fn queue_from_backlog(cx: &Context, watched: &WatchedTracker, ids: &[String]) -> Result<()> {
    let (tickets, to_queue) = read_matching(cx, watched, ids).await?;
    cx.store.write(|db| {
        ids.iter().try_for_each(|id| backlog::remove(db, &watched.id, id))?;
        intake::record(db, watched, &tickets, &to_queue)?;
        events::changed(db, Changed::Trackers)
    })
}

/// Reads the tickets again, and returns those that still match the filter, each with where its fix would go. They stay
/// in the backlog.
pub async fn read_from_backlog(
    cx: &Context,
    watched: &WatchedTracker,
    ids: &[String],
) -> Result<Vec<(NewTicket, Delivery)>> {
    let (tickets, to_queue) = read_matching(cx, watched, ids).await?;
    let describe = |item: &Item| {
        let TicketToQueue { trusted, origin } = to_queue.get(&item.id)?;
        Some((intake::new_ticket(watched, item, *trusted), origin.delivery(item, &watched.options)))
    };
    Ok(tickets.listing.items.iter().filter_map(describe).collect())
}

async fn read_matching(cx: &Context, watched: &WatchedTracker, ids: &[String]) -> Result<(Tickets, TicketsToQueue)> {
    let tracker = login::open_tracker(cx, &watched.reference(), OnRateLimit::Fail).await?;
    let site_time = tracker.client().server_time();
    let config =
        TrackerConfig { filters: checked_filters(&watched.filters, &tracker.structure().await?)?, ..watched.config() };
    let mut items = tracker.read_many(ids).await?;
    items.retain(|item| !item.has_moved);
    let tickets =
        Tickets { listing: Listing { all_ids: None, ..Listing::of(items, &Query::default()) }, tracker, site_time };
    let to_queue = intake::choose(cx, Some(&watched.id), &config, &tickets, |_: &Item, _| true).await?;
    Ok((tickets, to_queue))
}
