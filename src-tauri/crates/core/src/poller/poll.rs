//! Polls one tracker. A poll asks only for what has changed, and now and then for the whole list.

use super::intake;
use super::snapshot::Tickets;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{
    Pause, PollReport, ProjectId, Timestamp, TrackerConfig, TrackerId, WatchedTracker, checked_filters,
};
use crate::notifier;
use crate::services::login::{self, OnRateLimit};
use crate::services::{Item, Query};
use crate::store::{Db, artifacts, queue, schedule, trackers, tracking};
use crate::workflow::claim;
use futures_util::future::try_join_all;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use tokio::sync::{Mutex, OwnedMutexGuard};

/// Polls all sites at the same time, so that a slow site doesn't delay the others.
pub async fn poll_all(cx: &Context, project: Option<&ProjectId>) -> Result<Vec<PollReport>> {
    let trackers = cx.store.read(|db| trackers::list(db, project))?;
    try_join_all(trackers.iter().map(|tracker| poll(cx, &tracker.id))).await
}

/// Polls a tracker. A failed poll is not returned as an error: it is reported, and stored with the tracker.
pub async fn poll(cx: &Context, id: &TrackerId) -> Result<PollReport> {
    let _turn = turn_on_site(cx, id).await?;
    poll_now(cx, id).await
}

/// Polls a tracker, unless it was polled while this call waited for its turn.
pub(super) async fn poll_if_due(cx: &Context, id: &TrackerId) -> Result<()> {
    let _turn = turn_on_site(cx, id).await?;
    if cx.store.read(|db| trackers::due(db, Timestamp::now()))?.iter().any(|(due, _)| due == id) {
        poll_now(cx, id).await?;
    }
    Ok(())
}

/// Waits until no other poll of this process runs on the site, so that a refused credential is sent only once.
async fn turn_on_site(cx: &Context, id: &TrackerId) -> Result<OwnedMutexGuard<()>> {
    type Turns = BTreeMap<(PathBuf, String), Arc<Mutex<()>>>;
    static TURNS: Mutex<Turns> = Mutex::const_new(BTreeMap::new());
    let site = cx.store.read(|db| trackers::get(db, id))?.site_url;
    let turn = TURNS.lock().await.entry((cx.host.data_dir.clone(), site)).or_default().clone();
    Ok(turn.lock_owned().await)
}

async fn poll_now(cx: &Context, id: &TrackerId) -> Result<PollReport> {
    let tracker = cx.store.read(|db| trackers::get(db, id))?;
    let (queued, error) = match queue_new_matches(cx, &tracker).await {
        Ok(queued) => {
            tracing::info!(tracker = tracker.url, queued, "polled");
            (queued, None)
        }
        Err(error) => {
            tracing::warn!(tracker = tracker.url, ?error, "the poll failed");
            cx.store.write(|db| record_failure(db, &tracker, &error))?;
            (0, Some(error))
        }
    };
    Ok(PollReport { tracker_id: tracker.id, label: tracker.tracker_label, queued, error })
}

/// A refused credential stops all the trackers of its site, and each project is told once.
fn record_failure(db: &Db, tracker: &WatchedTracker, error: &Error) -> Result<()> {
    let is_refused = |other: &WatchedTracker| {
        other.site_url == tracker.site_url
            && other.last_error.as_ref().is_some_and(|last| last.code == ErrorCode::BadCredential)
    };
    if error.code == ErrorCode::BadCredential && !trackers::list(db, Some(&tracker.project_id))?.iter().any(is_refused)
    {
        notifier::problem(db, &tracker.project_id, &msg!("polling-stopped"), &error.to_message())?;
    }
    trackers::record_failure(db, &tracker.id, error)
}

/// Checks that a poll would work. It queues nothing.
pub async fn check_tracker(cx: &Context, watched: &WatchedTracker) -> Result<()> {
    let tracker = login::open_tracker(cx, &watched.reference(), OnRateLimit::Fail).await?;
    checked_filters(&watched.filters, &tracker.structure().await?).map(drop)
}

async fn queue_new_matches(cx: &Context, watched: &WatchedTracker) -> Result<u32> {
    let id = &watched.id;
    let (mut cursor, known, followed) = cx
        .store
        .read(|db| Ok((trackers::cursor(db, id)?, artifacts::of_tracker(db, id)?, tracking::followed(db, id)?)))?;
    let tracker = login::open_tracker(cx, &watched.reference(), OnRateLimit::Wait).await?;
    let site_time = tracker.client().server_time();
    let query = Query {
        since: cursor.window(site_time),
        last_update_field: cursor.last_update_field.as_deref(),
        known: known.iter().filter_map(|(number, seen)| Some((number.as_str(), seen.version.as_deref()?))).collect(),
        followed: followed.iter().map(|ticket| ticket.artifact_id.as_str()).collect(),
    };
    let listing = tracker.list(&query).await?;
    let is_new =
        |item: &Item| item.version().is_none_or(|version| query.known.get(item.number()) != Some(&version.as_str()));
    let has_changes = listing.all_ids.is_some() || listing.items.iter().any(is_new);
    cursor.advance(site_time, listing.newest.into_iter(), listing.all_ids.is_some());
    let read = Tickets { tracker, listing, site_time };
    let mut news = None;
    if has_changes {
        let structure = read.tracker.structure().await?;
        cursor.last_update_field.clone_from(&structure.semantics.last_update);
        let config = TrackerConfig { filters: checked_filters(&watched.filters, &structure)?, ..watched.config() };
        let to_queue = intake::choose(cx, Some(id), &config, &read, |_, matched_before| !matched_before).await?;
        news = Some((structure.label, config.filters, to_queue));
    }
    cx.store.write(|db| {
        let current = trackers::get(db, id)?;
        // The filter was changed meanwhile, and that change read the tracker for itself.
        if current.filters != watched.filters {
            return Ok(0);
        }
        trackers::record_poll(db, id, &cursor)?;
        schedule::sync_where_claims_end(db, id, Timestamp(site_time.0 + claim::RENEWAL), site_time)?;
        let is_over = |pause: &Pause| matches!(pause, Pause::Team { site_url, .. } if *site_url == watched.site_url);
        queue::update(db, |state| state.pauses.retain(|pause| !is_over(pause)))?;
        let details = read.tracker.details();
        // Where a tracker's label is its name, a renaming shows even when no ticket has changed.
        let renamed =
            details.reference.name.as_ref().filter(|_| current.repository.as_ref() == Some(&current.tracker_label));
        let label = news.as_ref().map(|(label, ..)| label).or(renamed).unwrap_or(&current.tracker_label);
        trackers::set_names(db, id, &details.reference, label, &details.url)?;
        let Some((_, filters, to_queue)) = &news else {
            return intake::schedule_syncs(db, &current, &read, &known).map(|()| 0);
        };
        trackers::set_filters(db, id, filters)?;
        intake::record(db, &trackers::get(db, id)?, &read, to_queue)
    })
}
