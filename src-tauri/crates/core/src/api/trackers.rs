//! Watched trackers and their filters.

use super::Api;
use crate::error::{Error, ErrorCode, Result};

use crate::message::msg;
use crate::model::{
    Backlog, FilterGroup, PollReport, ProjectId, TrackerConfig, TrackerId, TrackerPreview, TrackerRef,
    TrackerStructure, WatchedTracker, fold,
};
use crate::poller::watching::Change;
use crate::poller::{self, names};
use crate::services::{Location, sites};
use crate::store::trackers;

impl Api {
    /// Finds a tracker from its address, or from the address of one of its tickets.
    pub async fn resolve_tracker_url(&self, url: &str) -> Result<TrackerRef> {
        poller::tracker_at(&self.cx, url).await
    }

    pub async fn get_tracker_fields(&self, tracker: &TrackerRef) -> Result<TrackerStructure> {
        self.snapshots.structure(&self.cx, tracker).await
    }

    /// Reads conditions such as `status=New,Open`. Each text is one OR group.
    pub async fn parse_filters(&self, tracker: &TrackerRef, texts: &[String]) -> Result<Vec<FilterGroup>> {
        names::filters(&self.cx, &self.snapshots, tracker, texts).await
    }

    /// The tickets that match. The tracker is read once, and then kept for five minutes.
    pub async fn preview_tracker(&self, tracker: &TrackerRef, filters: &[FilterGroup]) -> Result<TrackerPreview> {
        self.snapshots.preview(&self.cx, tracker, filters).await
    }

    pub async fn add_tracker(
        &self,
        project_id: &ProjectId,
        tracker: &TrackerRef,
        config: TrackerConfig,
        backlog: Backlog,
    ) -> Result<WatchedTracker> {
        self.save_tracker(Change::add(&self.cx, &self.snapshots, project_id, tracker, config, &backlog).await?).await
    }

    /// Changes a tracker's settings. `backlog` says what to do with the tickets that already match the new filters.
    pub async fn update_tracker(
        &self,
        id: &TrackerId,
        config: TrackerConfig,
        backlog: Backlog,
    ) -> Result<WatchedTracker> {
        self.save_tracker(Change::update(&self.cx, &self.snapshots, id, config, &backlog).await?).await
    }

    async fn save_tracker(&self, change: Change) -> Result<WatchedTracker> {
        let saved = self.cx.store.write(|db| change.save(db))?;
        self.snapshots.clear().await;
        Ok(saved)
    }

    /// Stops watching a tracker. Its tickets stay.
    pub fn remove_tracker(&self, id: &TrackerId) -> Result<()> {
        self.cx.store.write(|db| trackers::remove(db, id))
    }

    pub fn get_tracker(&self, id: &TrackerId) -> Result<WatchedTracker> {
        self.cx.store.read(|db| trackers::get(db, id))
    }

    pub fn list_trackers(&self, project_id: &ProjectId) -> Result<Vec<WatchedTracker>> {
        self.cx.store.read(|db| trackers::list(db, Some(project_id)))
    }

    /// The project's tracker with this number, label, address or id. With no name, its only one.
    pub fn find_tracker(&self, project_id: &ProjectId, name: Option<&str>) -> Result<WatchedTracker> {
        let all = self.list_trackers(project_id)?;
        let address = name.and_then(|name| sites::resolve(&self.cx, name).ok());
        let location = address.and_then(|address| Some((address.location()?, address.site)));
        let is_named = |tracker: &&WatchedTracker| {
            let is_there = |(Location { key, name, .. }, site): &(Location, String)| {
                let has_name = |name: &String| {
                    Some(fold(name)) == tracker.repository.as_deref().map(fold)
                        || name.ends_with(&format!("/{}", tracker.key))
                };
                *site == tracker.site_url && (key.as_ref() == Some(&tracker.key) || name.as_ref().is_some_and(has_name))
            };
            let own = [&tracker.id.0, &tracker.tracker_id.to_string(), &tracker.tracker_label];
            let is_own = |name: &str| own.into_iter().chain(&tracker.repository).any(|own| fold(own) == fold(name));
            name.is_none_or(is_own) || location.as_ref().is_some_and(is_there)
        };
        let listed: Vec<_> = all.iter().map(|tracker| format!("{} ({})", tracker.tracker_label, tracker.url)).collect();
        let hint = msg!("tracker-pick-hint", trackers = listed);
        match all.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [only] => Ok(only.clone()),
            [] if all.is_empty() => Err(Error::new(ErrorCode::NotFound, msg!("no-tracker"), msg!("no-tracker-hint"))),
            [] => Err(Error::new(ErrorCode::NotFound, msg!("tracker-unknown"), hint)),
            _ => Err(Error::invalid(msg!("tracker-ambiguous"), hint)),
        }
    }

    pub async fn manual_poll(&self, id: &TrackerId) -> Result<PollReport> {
        let report = poller::poll(&self.cx, id).await?;
        self.catch_up(Some(&self.get_tracker(id)?.project_id)).await?;
        Ok(report)
    }

    /// Polls the trackers of one project, or of all.
    pub async fn poll_trackers(&self, project_id: Option<&ProjectId>) -> Result<Vec<PollReport>> {
        let reports = poller::poll_all(&self.cx, project_id).await?;
        self.catch_up(project_id).await?;
        Ok(reports)
    }
}
