//! Records what was read of a tracker, and queues the tickets that are wanted.

use super::origin::{SubIssueOrigin, origin};
use super::snapshot::{Tickets, fit};
use crate::context::Context;
use crate::error::Result;
use crate::model::{
    DropReason, FilterGroup, FilterOp, Fit, NewTicket, TrackerConfig, TrackerId, WatchedTracker, number_in,
};
use crate::notifier;
use crate::services::{Item, LABELS, Tracker};
use crate::store::artifacts::{self, Seen};
use crate::store::sweeps;
use crate::store::{Db, backlog, schedule, tickets, tracking};
use std::collections::{HashMap, HashSet};

/// The tickets to queue, by id. They are chosen before the transaction, because checking one may need a request.
pub type TicketsToQueue = HashMap<String, TicketToQueue>;

pub struct TicketToQueue {
    pub(super) trusted: bool,
    pub(super) origin: SubIssueOrigin,
}

/// Chooses the tickets to queue. `wanted` is called for each matching ticket, and is told whether it matched when
/// `watched` last saw it.
pub async fn choose(
    cx: &Context,
    watched: Option<&TrackerId>,
    config: &TrackerConfig,
    Tickets { tracker, listing, .. }: &Tickets,
    wanted: impl Fn(&Item, bool) -> bool,
) -> Result<TicketsToQueue> {
    let known = watched.map(|id| cx.store.read(|db| artifacts::of_tracker(db, id))).transpose()?.unwrap_or_default();
    let mut to_queue = TicketsToQueue::new();
    for item in &listing.items {
        let matched_before = known.get(item.number()).is_some_and(|seen| seen.matched);
        if fit(&config.filters, item) == Fit::Matches && wanted(item, matched_before) {
            let trusted = is_trusted(config, &**tracker, item).await?;
            to_queue.insert(item.id.clone(), TicketToQueue { trusted, origin: origin(cx, &**tracker, item).await? });
        }
    }
    Ok(to_queue)
}

pub(super) async fn is_trusted(config: &TrackerConfig, tracker: &dyn Tracker, item: &Item) -> Result<bool> {
    if !config.options.trusted_reporters.is_empty() {
        return Ok(config.options.trusts(item.reporter.as_ref()));
    }
    // Anyone can open an issue in a public repository, but a stranger can't label one.
    let is_vouched_for = !tracker.details().is_public || requires_label(&config.filters);
    Ok(!item.by_outsider && (is_vouched_for || tracker.is_member(item.reporter.as_ref()).await?))
}

/// Whether an issue can only match once somebody has given it a label.
fn requires_label(filters: &[FilterGroup]) -> bool {
    filters.iter().any(|group| {
        group.conditions.iter().all(|filter| {
            filter.field == LABELS
                && matches!(filter.operator, FilterOp::Equals | FilterOp::In)
                && filter.value.iter().all(|value| !value.id.is_empty())
        })
    })
}

/// Stores what was read, queues the chosen tickets, and keeps the other matches in the backlog. Returns how many were
/// queued.
pub fn record(db: &Db, tracker: &WatchedTracker, read: &Tickets, to_queue: &TicketsToQueue) -> Result<u32> {
    let (known, reference) = (artifacts::of_tracker(db, &tracker.id)?, tracker.reference());
    schedule_syncs(db, tracker, read, &known)?;
    let in_backlog = backlog::artifact_ids(db, &tracker.id)?.into_iter();
    let mut in_backlog: HashMap<_, _> = in_backlog.map(|id| (number_in(&id).to_owned(), id)).collect();
    let mut queued = Vec::new();
    for item in &read.listing.items {
        let (id, content) = (&item.id, || item.content(tracker.options.priority_field.as_deref()));
        if let Some(TicketToQueue { trusted, origin }) = to_queue.get(id) {
            if origin.awaits_issue_number(db, &tracker.project_id, &reference, id)? {
                continue;
            }
            queued.extend(origin.enqueue(db, &new_ticket(tracker, item, *trusted), item, &tracker.options)?);
        }
        let seen = Seen { version: read.final_version(item), matched: fit(&tracker.filters, item) == Fit::Matches };
        let has_changed = known.get(item.number()) != Some(&seen);
        if has_changed {
            artifacts::save(db, &tracker.id, item.number(), &seen)?;
        }
        let belongs_in_backlog = seen.matched && !to_queue.contains_key(id);
        let mut stored_id = in_backlog.remove(item.number());
        // A ticket gets another id when its tracker is renamed.
        if let Some(stored_id) = stored_id.take_if(|stored_id| !belongs_in_backlog || stored_id != id) {
            backlog::remove(db, &tracker.id, &stored_id)?;
        }
        if belongs_in_backlog
            && (has_changed || seen.version.is_none() || stored_id.is_none())
            && tickets::by_source(db, &tracker.project_id, &reference.source(), id)?
                .map_or(Ok(true), |known| sweeps::is_only_swept(db, &known.id))?
        {
            backlog::save(db, tracker, id, &content())?;
        }
    }
    let is_gone = |id: &&String| read.listing.all_ids.as_ref().is_some_and(|listed| !listed.contains(*id));
    in_backlog.values().filter(is_gone).try_for_each(|id| backlog::remove(db, &tracker.id, id))?;
    notifier::new_tickets(db, &tracker.project_id, Some(&tracker.id), &queued)?;
    Ok(queued.len() as u32)
}

pub(super) fn new_ticket(tracker: &WatchedTracker, item: &Item, trusted: bool) -> NewTicket {
    NewTicket {
        project_id: tracker.project_id.clone(),
        tracker_id: Some(tracker.id.clone()),
        source: tracker.reference().source(),
        artifact_id: item.id.clone(),
        content: item.content(tracker.options.priority_field.as_deref()),
        by_hand: false,
        trusted,
    }
}

/// Schedules a sync of each known ticket for which the listing shows a relevant change. A ticket that is missing from
/// a list is only read again, because a search may lag behind.
pub fn schedule_syncs(db: &Db, tracker: &WatchedTracker, read: &Tickets, known: &HashMap<String, Seen>) -> Result<()> {
    let listing = &read.listing;
    let items: HashMap<_, _> = listing.items.iter().map(|item| (item.number(), item)).collect();
    let listed: Option<HashSet<_>> = listing.all_ids.as_ref().map(|ids| ids.iter().map(|id| number_in(id)).collect());
    for ticket in tracking::followed(db, &tracker.id)? {
        let (number, drop_reason) = (number_in(&ticket.artifact_id), ticket.tracking.departure);
        let has_news = match (items.get(number), &listed) {
            (Some(item), _) => {
                let filters = if ticket.ignores_filter { &[] } else { tracker.filters.as_slice() };
                let seen = known.get(number).and_then(|seen| seen.version.clone());
                let has_changed = seen.is_none() || seen != item.version();
                item.drop_reason(filters) != drop_reason || (has_changed && (!ticket.is_over || item.has_regressed))
            }
            (None, Some(listed)) if listed.contains(number) => drop_reason == Some(DropReason::Deleted),
            (None, Some(_)) => matches!(drop_reason, None | Some(DropReason::Unmatched)),
            (None, None) => false,
        };
        if has_news || (!ticket.is_over && listing.commented.contains(&ticket.artifact_id)) {
            schedule::sync_now(db, &ticket.id)?;
        }
    }
    Ok(())
}
