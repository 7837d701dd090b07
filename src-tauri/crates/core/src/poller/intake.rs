//! Records what was read of a tracker, and queues the tickets that are wanted.

use super::survey::Survey;
use crate::error::Result;
use crate::model::{Fit, NewTicket, TicketSource, WatchedTracker};
use crate::notifier;
use crate::store::artifacts::{self, Seen};
use crate::store::{Db, tickets};
use crate::tuleap::Artifact;
use chrono::TimeDelta;

/// `wanted` is asked about each matching artifact, and told whether it matched when it was last seen. Returns how many
/// tickets were queued.
pub fn record(
    db: &Db,
    tracker: &WatchedTracker,
    survey: &Survey,
    wanted: impl Fn(&Artifact, bool) -> bool,
) -> Result<u32> {
    let known = artifacts::of_tracker(db, &tracker.id)?;
    let mut queued = Vec::new();
    for artifact in &survey.artifacts {
        let id = artifact.stamp.id.to_string();
        let matched = survey.fit(&tracker.filters, artifact) == Fit::Matches;
        // Dates stop at the second, so a second change within it would look like no change.
        let modified = artifact.stamp.modified.filter(|date| date.0 + TimeDelta::seconds(1) < survey.site_time.0);
        artifacts::save(db, &tracker.id, &id, Seen { modified, matched })?;
        if matched && wanted(artifact, known.get(&id).is_some_and(|seen| seen.matched)) {
            let priority_field = tracker.options.priority_field.as_deref();
            let ticket = NewTicket {
                project_id: tracker.project_id.clone(),
                tracker_id: Some(tracker.id.clone()),
                source: TicketSource::Tuleap { site_url: tracker.site_url.clone(), tracker_id: tracker.tracker_id },
                artifact_id: id,
                content: artifact.content(&tracker.site_url, &survey.structure.semantics, priority_field),
                by_hand: false,
                trusted: tracker.options.trusts(artifact.reporter.as_ref()),
            };
            queued.extend(tickets::insert(db, &ticket)?);
        }
    }
    notifier::new_tickets(db, &tracker.project_id, Some(&tracker.id), &queued)?;
    Ok(queued.len() as u32)
}
