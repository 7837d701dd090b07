//! Queues tickets from a tracker's backlog.

use super::item::Item;
use super::snapshot::TrackerSnapshot;
use super::{github, intake};
use crate::context::Context;
use crate::error::Result;
use crate::model::{Changed, TrackerConfig, WatchedTracker, checked_filters};
use crate::store::events;
use crate::tuleap;

/// Reads the tickets again, and queues those that still match the filter. As in a poll, one whose reporter is not
/// trusted is held.
pub async fn queue_from_backlog(cx: &Context, tracker: &WatchedTracker, numbers: &[u32]) -> Result<()> {
    let snapshot = match tracker.repository {
        Some(_) => TrackerSnapshot::of_github(github::open(cx, &tracker.reference(), false).await?).await?,
        None => {
            let (client, identity) = tuleap::login::connect(cx, &tracker.site_url).await?;
            let structure = client.structure(tracker.tracker_id).await?;
            let artifacts = client.artifacts_by_id(numbers, &structure.semantics).await?;
            TrackerSnapshot::of_tuleap(structure, artifacts, None, identity.site_time)
        }
    };
    let config = TrackerConfig { filters: checked_filters(&tracker.filters, &snapshot.structure)?, ..tracker.config() };
    // What was read is recorded as seen, so a new match has to be queued now: the next poll would not.
    let wanted = |item: &Item, matched_before: bool| numbers.contains(&item.number()) || !matched_before;
    let to_queue = intake::choose(cx, Some(&tracker.id), &config, &snapshot, wanted).await?;
    cx.store.write(|db| {
        intake::record(db, tracker, &snapshot, &to_queue)?;
        events::changed(db, Changed::Trackers)
    })
}
