//! Polls one tracker. On Tuleap, it first lists the tickets that may have changed, without their values, then reads
//! only the changed ones in full.

use super::snapshot::{self, TrackerSnapshot};
use super::{github, intake};
use crate::context::Context;
use crate::error::{ErrorCode, Result};
use crate::message::msg;
use crate::model::{
    Pause, PollCursor, PollReport, ProjectId, Timestamp, TrackerConfig, TrackerId, WatchedTracker, checked_filters,
};
use crate::notifier;
use crate::store::schedule;
use crate::store::{artifacts, queue, trackers};
use crate::tuleap;
use crate::tuleap::{Client, Stamp};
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
            // For Tuleap, the login code already notifies the user, for all the trackers of the site.
            let is_news =
                tracker.repository.is_some() && tracker.last_error.as_ref().map(|last| last.code) != Some(error.code);
            cx.store.write(|db| {
                if is_news && error.code == ErrorCode::BadCredential {
                    notifier::problem(db, &tracker.project_id, &msg!("polling-stopped"), &error.to_message())?;
                }
                trackers::record_failure(db, id, &error)
            })?;
            (0, Some(error))
        }
    };
    Ok(PollReport { tracker_id: tracker.id, label: tracker.tracker_label, queued, error })
}

/// Checks that a poll would work. It queues nothing.
pub async fn check_tracker(cx: &Context, tracker: &WatchedTracker) -> Result<()> {
    checked_filters(&tracker.filters, &snapshot::structure(cx, &tracker.reference()).await?).map(drop)
}

async fn queue_new_matches(cx: &Context, tracker: &WatchedTracker) -> Result<u32> {
    let id = &tracker.id;
    let mut cursor = cx.store.read(|db| trackers::cursor(db, id))?;
    let (site_time, snapshot) = match tracker.repository {
        Some(_) => {
            let snapshot = TrackerSnapshot::of_github(github::open(cx, &tracker.reference(), true).await?).await?;
            (snapshot.site_time, Some(snapshot))
        }
        None => changes_on_tuleap(cx, tracker, &mut cursor).await?,
    };
    let mut news = None;
    if let Some(snapshot) = snapshot {
        let config =
            TrackerConfig { filters: checked_filters(&tracker.filters, &snapshot.structure)?, ..tracker.config() };
        let to_queue = intake::choose(cx, Some(id), &config, &snapshot, |_, matched_before| !matched_before).await?;
        news = Some((snapshot, config.filters, to_queue));
    }
    cx.store.write(|db| {
        let current = trackers::get(db, id)?;
        // The filter was changed meanwhile, and that change read the tracker for itself.
        if current.filters != tracker.filters {
            return Ok(0);
        }
        trackers::record_poll(db, id, &cursor)?;
        schedule::sync_where_claims_end(db, id, Timestamp(site_time.0 + claim::RENEWAL), site_time)?;
        let is_over = |pause: &Pause| matches!(pause, Pause::Team { site_url, .. } if *site_url == tracker.site_url);
        queue::update(db, |state| state.pauses.retain(|pause| !is_over(pause)))?;
        let Some((snapshot, filters, to_queue)) = &news else { return Ok(0) };
        trackers::set_labels(db, id, &snapshot.structure.label, filters)?;
        intake::record(db, &current, snapshot, to_queue)
    })
}

/// Reads the changes on a Tuleap tracker. Returns the site's time, and a snapshot if anything has changed.
async fn changes_on_tuleap(
    cx: &Context,
    tracker: &WatchedTracker,
    cursor: &mut PollCursor,
) -> Result<(Timestamp, Option<TrackerSnapshot>)> {
    let known = cx.store.read(|db| artifacts::of_tracker(db, &tracker.id))?;
    let (client, identity) = tuleap::login::connect(cx, &tracker.site_url).await?;
    let site_time = identity.site_time;
    let (stamps, full_pass) = match recent_stamps(&client, tracker, cursor, site_time).await? {
        Some(stamps) => (stamps, false),
        None => (client.stamps(tracker.tracker_id).await?, true),
    };
    cursor.advance(site_time, stamps.iter().filter_map(|stamp| stamp.modified), full_pass);
    let has_changed = |stamp: &&Stamp| {
        stamp.modified.is_none() || stamp.modified != known.get(&stamp.id.to_string()).and_then(|seen| seen.modified)
    };
    let changed: Vec<_> = stamps.iter().filter(has_changed).map(|stamp| stamp.id).collect();
    if !full_pass && changed.is_empty() {
        return Ok((site_time, None));
    }
    let structure = client.structure(tracker.tracker_id).await?;
    let artifacts = client.artifacts_by_id(&changed, &structure.semantics).await?;
    cursor.last_update_field = structure.semantics.last_update.clone();
    let listed = full_pass.then(|| stamps.iter().map(|stamp| stamp.id).collect());
    Ok((site_time, Some(TrackerSnapshot::of_tuleap(structure, artifacts, listed, site_time))))
}

/// Lists the recently changed tickets. Returns None if the whole list has to be read.
async fn recent_stamps(
    client: &Client,
    tracker: &WatchedTracker,
    cursor: &PollCursor,
    site_time: Timestamp,
) -> Result<Option<Vec<Stamp>>> {
    let Some((field, since)) = cursor.window(site_time) else { return Ok(None) };
    match client.stamps_since(tracker.tracker_id, field, since).await {
        // The field was removed, or the site caps how many tickets a query may match.
        Err(error) if error.code == ErrorCode::TrackerFailed => Ok(None),
        stamps => stamps,
    }
}
