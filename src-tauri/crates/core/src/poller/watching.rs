//! Adds a tracker or changes its settings, and applies the user's choice about the backlog.

use super::intake::{self, TicketsToQueue};
use super::snapshot::{SnapshotCache, TrackerSnapshot, fit};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{
    Backlog, FilterGroup, Fit, PollCursor, ProjectId, TrackerConfig, TrackerId, TrackerRef, WatchedTracker,
    checked_filters, ticket_number,
};
use crate::services::{Item, remotes};
use crate::store::{Db, artifacts, projects, trackers};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A change to what a project watches. It has been checked against the site, so saving it needs no request.
pub struct Change {
    target: Target,
    config: TrackerConfig,
    to_queue: TicketsToQueue,
}

enum Target {
    New {
        project_id: ProjectId,
        tracker: TrackerRef,
        snapshot: Arc<TrackerSnapshot>,
    },
    /// With no snapshot, the filters stay as they are.
    Watched {
        id: TrackerId,
        snapshot: Option<Arc<TrackerSnapshot>>,
    },
}

impl Change {
    pub async fn add(
        cx: &Context,
        snapshots: &SnapshotCache,
        project_id: &ProjectId,
        tracker: &TrackerRef,
        config: TrackerConfig,
        backlog: &Backlog,
    ) -> Result<Self> {
        config.validate()?;
        let tracker = TrackerRef { site_url: tracker.site_url.trim_end_matches('/').to_owned(), ..tracker.clone() };
        if config.options.pull_request {
            require_forge(cx, project_id).await?;
        }
        cx.store.read(|db| ensure_unwatched(db, project_id, &tracker))?;
        let snapshot = snapshots.get(cx, &tracker).await?;
        let config = checked(config, &snapshot)?;
        let to_queue = choose(cx, None, &config, &snapshot, backlog, None).await?;
        Ok(Self { target: Target::New { project_id: project_id.clone(), tracker, snapshot }, config, to_queue })
    }

    pub async fn update(
        cx: &Context,
        snapshots: &SnapshotCache,
        id: &TrackerId,
        config: TrackerConfig,
        backlog: &Backlog,
    ) -> Result<Self> {
        config.validate()?;
        let before = cx.store.read(|db| trackers::get(db, id))?;
        if config.options.pull_request && !before.options.pull_request {
            require_forge(cx, &before.project_id).await?;
        }
        let reads_the_same =
            config.filters == before.filters && config.options.priority_field == before.options.priority_field;
        if reads_the_same && *backlog == Backlog::None {
            let target = Target::Watched { id: id.clone(), snapshot: None };
            return Ok(Self { target, config, to_queue: TicketsToQueue::new() });
        }
        let snapshot = snapshots.get(cx, &before.reference()).await?;
        let config = checked(config, &snapshot)?;
        // If the old filter is no longer valid, no ticket counts as having matched it.
        let former = checked_filters(&before.filters, &snapshot.structure).ok();
        let to_queue = choose(cx, Some(id), &config, &snapshot, backlog, former.as_deref()).await?;
        Ok(Self { target: Target::Watched { id: id.clone(), snapshot: Some(snapshot) }, config, to_queue })
    }

    pub fn save(&self, db: &Db) -> Result<WatchedTracker> {
        match &self.target {
            Target::New { project_id, tracker, snapshot } => {
                ensure_unwatched(db, project_id, tracker)?;
                let id = trackers::insert(db, project_id, tracker, &self.config)?;
                start_from(db, &id, snapshot, &self.to_queue)
            }
            Target::Watched { id, snapshot } => {
                trackers::set_config(db, id, &self.config)?;
                let Some(snapshot) = snapshot else { return trackers::get(db, id) };
                // Polls after the snapshot used the old filter, so those tickets must be read again.
                artifacts::forget_versions(db, id)?;
                start_from(db, id, snapshot, &self.to_queue)
            }
        }
    }
}

async fn require_forge(cx: &Context, project_id: &ProjectId) -> Result<()> {
    remotes::refresh(cx, &cx.store.read(|db| projects::get(db, project_id))?).await.map(drop)
}

fn ensure_unwatched(db: &Db, project_id: &ProjectId, tracker: &TrackerRef) -> Result<()> {
    projects::get(db, project_id)?;
    trackers::find(db, project_id, tracker)?.map_or(Ok(()), |watched| {
        Err(Error::new(
            ErrorCode::AlreadyExists,
            msg!("tracker-already-watched", tracker = watched.tracker_label),
            msg!("tracker-already-watched-hint"),
        ))
    })
}

fn checked(config: TrackerConfig, snapshot: &TrackerSnapshot) -> Result<TrackerConfig> {
    Ok(TrackerConfig { filters: checked_filters(&config.filters, &snapshot.structure)?, ..config })
}

async fn choose(
    cx: &Context,
    id: Option<&TrackerId>,
    config: &TrackerConfig,
    snapshot: &TrackerSnapshot,
    backlog: &Backlog,
    former: Option<&[FilterGroup]>,
) -> Result<TicketsToQueue> {
    let chosen = chosen(backlog, snapshot, &config.filters)?;
    // A ticket that the next poll would have queued anyway is not part of the backlog.
    let was_due = |item: &Item| former.is_some_and(|former| fit(former, item) == Fit::Matches);
    let wanted = |item: &Item, matched_before: bool| chosen.contains(&item.id) || (!matched_before && was_due(item));
    intake::choose(cx, id, config, &snapshot.tickets, wanted).await
}

fn start_from(
    db: &Db,
    id: &TrackerId,
    snapshot: &TrackerSnapshot,
    to_queue: &TicketsToQueue,
) -> Result<WatchedTracker> {
    let (tickets, details) = (&snapshot.tickets, snapshot.tickets.tracker.details());
    trackers::set_names(db, id, &details.reference, &snapshot.structure.label, &details.url)?;
    intake::record(db, &trackers::get(db, id)?, tickets, to_queue)?;
    let mut cursor = PollCursor::default();
    cursor.last_update_field = snapshot.structure.semantics.last_update.clone();
    cursor.advance(tickets.site_time, tickets.listing.newest.into_iter(), true);
    trackers::record_poll(db, id, &cursor)?;
    trackers::get(db, id)
}

fn chosen(backlog: &Backlog, snapshot: &TrackerSnapshot, filters: &[FilterGroup]) -> Result<BTreeSet<String>> {
    let matching = snapshot.items().iter().filter(|item| fit(filters, item) == Fit::Matches);
    let matching: BTreeSet<_> = matching.map(|item| item.id.clone()).collect();
    let named = |name: &String| {
        Some(ticket_number(name).to_uppercase()).filter(|id| matching.contains(id)).ok_or_else(|| {
            Error::invalid(msg!("ticket-not-in-preview", ticket = name.trim()), msg!("ticket-not-in-preview-hint"))
        })
    };
    match backlog {
        Backlog::None => Ok(BTreeSet::new()),
        Backlog::All => Ok(matching.clone()),
        Backlog::Some(names) => names.iter().map(named).collect(),
    }
}
