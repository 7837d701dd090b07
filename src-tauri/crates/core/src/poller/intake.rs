//! Records what was read of a tracker, and queues the tickets that are wanted.

use super::github::{self, SubIssueOrigin};
use super::item::Item;
use super::snapshot::TrackerSnapshot;
use crate::context::Context;
use crate::error::Result;
use crate::github::requires_label;
use crate::model::{DropReason, Fit, NewTicket, TrackerConfig, TrackerId, WatchedTracker};
use crate::notifier;
use crate::store::artifacts::{self, Seen};
use crate::store::{Db, backlog, schedule, tickets, tracking};
use chrono::TimeDelta;
use std::collections::{HashMap, HashSet};

/// The tickets to queue, by number. They are chosen before the transaction, because checking one may need a request.
pub type TicketsToQueue = HashMap<u32, TicketToQueue>;

pub struct TicketToQueue {
    trusted: bool,
    origin: SubIssueOrigin,
}

/// Chooses the tickets to queue. `wanted` is called for each matching ticket, and is told whether it matched when
/// `tracker` last saw it.
pub async fn choose(
    cx: &Context,
    tracker: Option<&TrackerId>,
    config: &TrackerConfig,
    snapshot: &TrackerSnapshot,
    wanted: impl Fn(&Item, bool) -> bool,
) -> Result<TicketsToQueue> {
    let known = tracker.map(|id| cx.store.read(|db| artifacts::of_tracker(db, id))).transpose()?.unwrap_or_default();
    let mut to_queue = TicketsToQueue::new();
    for item in &snapshot.items {
        let matched_before = known.get(&item.number().to_string()).is_some_and(|seen| seen.matched);
        if snapshot.fit(&config.filters, item) == Fit::Matches && wanted(item, matched_before) {
            to_queue.insert(item.number(), judge(cx, config, snapshot, item).await?);
        }
    }
    Ok(to_queue)
}

async fn judge(cx: &Context, config: &TrackerConfig, snapshot: &TrackerSnapshot, item: &Item) -> Result<TicketToQueue> {
    let trusted = config.options.trusts(item.reporter().as_ref());
    let (Item::Github(tracked), Some(repo)) = (item, &snapshot.repo) else {
        return Ok(TicketToQueue { trusted, origin: SubIssueOrigin::Unrelated });
    };
    // Anyone can open an issue in a public repository, but a stranger can't label one.
    let is_trusted_here = repo.details.private
        || !config.options.trusted_reporters.is_empty()
        || requires_label(&config.filters)
        || repo.can_write(tracked.issue.user.as_ref()).await?;
    Ok(TicketToQueue { trusted: trusted && is_trusted_here, origin: github::origin(cx, repo, tracked).await? })
}

/// Stores what was read, queues the chosen tickets, and keeps the other matches in the backlog. Returns how many were queued.
pub fn record(db: &Db, tracker: &WatchedTracker, snapshot: &TrackerSnapshot, to_queue: &TicketsToQueue) -> Result<u32> {
    let (known, reference) = (artifacts::of_tracker(db, &tracker.id)?, tracker.reference());
    schedule_syncs(db, tracker, snapshot, &known)?;
    let mut in_backlog: HashSet<_> = backlog::artifact_ids(db, &tracker.id)?.into_iter().collect();
    let priority_field = tracker.options.priority_field.as_deref();
    let mut queued = Vec::new();
    for item in &snapshot.items {
        let id = item.number().to_string();
        let content = || item.content(&tracker.site_url, &snapshot.structure.semantics, priority_field);
        if let Some(TicketToQueue { trusted, origin }) = to_queue.get(&item.number()) {
            if origin.awaits_issue_number(db, &tracker.project_id, &reference, &id)? {
                continue;
            }
            let ticket = NewTicket {
                project_id: tracker.project_id.clone(),
                tracker_id: Some(tracker.id.clone()),
                source: reference.source(),
                artifact_id: id.clone(),
                content: content(),
                by_hand: false,
                trusted: *trusted,
            };
            queued.extend(origin.enqueue(db, &ticket)?);
        }
        // Dates are only precise to the second, so another change in the same second would go unnoticed.
        let modified = item.modified().filter(|date| date.0 + TimeDelta::seconds(1) < snapshot.site_time.0);
        let seen = Seen { modified, matched: snapshot.fit(&tracker.filters, item) == Fit::Matches };
        let has_changed = known.get(&id) != Some(&seen);
        if has_changed {
            artifacts::save(db, &tracker.id, &id, seen)?;
        }
        let was_in_backlog = in_backlog.remove(&id);
        if !seen.matched || to_queue.contains_key(&item.number()) {
            if was_in_backlog {
                backlog::remove(db, &tracker.id, &id)?;
            }
        } else if (has_changed || modified.is_none() || !was_in_backlog)
            && tickets::by_source(db, &tracker.project_id, &reference.source(), &id)?.is_none()
        {
            backlog::save(db, tracker, &id, &content())?;
        }
    }
    let is_gone =
        |id: &&String| snapshot.listed.as_ref().is_some_and(|listed| !id.parse().is_ok_and(|id| listed.contains(&id)));
    in_backlog.iter().filter(is_gone).try_for_each(|id| backlog::remove(db, &tracker.id, id))?;
    notifier::new_tickets(db, &tracker.project_id, Some(&tracker.id), &queued)?;
    Ok(queued.len() as u32)
}

/// Schedules a sync of each known ticket for which the snapshot shows a relevant change.
fn schedule_syncs(
    db: &Db,
    tracker: &WatchedTracker,
    snapshot: &TrackerSnapshot,
    known: &HashMap<String, Seen>,
) -> Result<()> {
    let items: HashMap<_, _> = snapshot.items.iter().map(|item| (item.number(), item)).collect();
    for ticket in tracking::followed(db, &tracker.id)? {
        let (Ok(number), drop_reason) = (ticket.artifact_id.parse(), ticket.tracking.departure) else { continue };
        let has_news = match (items.get(&number), &snapshot.listed) {
            (Some(item), _) => {
                let filters = if ticket.ignores_filter { &[] } else { tracker.filters.as_slice() };
                let seen = known.get(&ticket.artifact_id).and_then(|seen| seen.modified);
                item.drop_reason(filters, &snapshot.structure.semantics) != drop_reason
                    || (!ticket.is_over && (seen.is_none() || seen != item.modified()))
            }
            (None, Some(listed)) if listed.contains(&number) => drop_reason == Some(DropReason::Deleted),
            (None, Some(_)) => matches!(drop_reason, None | Some(DropReason::Unmatched)),
            (None, None) => false,
        };
        if has_news {
            schedule::sync_now(db, &ticket.id)?;
        }
    }
    Ok(())
}
