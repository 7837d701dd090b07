//! Reads all the tickets of a tracker, to preview filters and to start watching it.

use super::github;
use super::item::Item;
use crate::context::Context;
use crate::error::Error;
use crate::error::Result;
use crate::github::Repo;
use crate::github::Tracked;
use crate::message::msg;
use crate::model::{
    FilterGroup, Fit, GithubRole, PreviewTicket, Timestamp, TrackerPreview, TrackerRef, TrackerStructure,
    checked_filters, fit,
};
use crate::store::credentials;
use crate::store::github::accounts;
use crate::tuleap;
use crate::tuleap::Artifact;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;

const KEPT_FOR: Duration = Duration::from_secs(5 * 60);

/// A tracker's tickets at one moment, with the definitions of their fields.
pub struct TrackerSnapshot {
    pub structure: TrackerStructure,
    pub items: Vec<Item>,
    /// The numbers of all that the tracker lists, if its whole list was read. GitHub lists open issues only.
    pub listed: Option<HashSet<u32>>,
    /// The site's clock just before they were read.
    pub site_time: Timestamp,
    /// Where they were read, if that is GitHub.
    pub repo: Option<Repo>,
}

/// Caches the last tracker that was read in full, so that a filter can be previewed while it is edited. It also makes
/// sure that the backlog is exactly the tickets that the user was shown.
#[derive(Clone, Default)]
pub struct SnapshotCache {
    last: Arc<Mutex<Option<Cached>>>,
}

struct Cached {
    tracker: TrackerRef,
    /// Identifies the login that was used, because another account may see other tickets.
    login: Option<Timestamp>,
    snapshot: Arc<TrackerSnapshot>,
}

impl SnapshotCache {
    pub async fn preview(&self, cx: &Context, tracker: &TrackerRef, filters: &[FilterGroup]) -> Result<TrackerPreview> {
        let snapshot = self.get(cx, tracker).await?;
        let filters = checked_filters(filters, &snapshot.structure)?;
        let mut preview = TrackerPreview { total: snapshot.items.len() as u32, closed: 0, matches: Vec::new() };
        for item in &snapshot.items {
            match snapshot.fit(&filters, item) {
                Fit::Matches => {
                    let content = item.content(&tracker.site_url, &snapshot.structure.semantics, None);
                    preview.matches.push(PreviewTicket {
                        artifact_id: item.number().to_string(),
                        title: content.title,
                        status: content.status,
                        reporter: content.reporter,
                        url: content.url.unwrap_or_default(),
                    });
                }
                Fit::Closed => preview.closed += 1,
                Fit::No => {}
            }
        }
        Ok(preview)
    }

    /// Returns the cached snapshot, or reads the tracker. Concurrent callers share one read.
    pub(super) async fn get(&self, cx: &Context, tracker: &TrackerRef) -> Result<Arc<TrackerSnapshot>> {
        let login = cx.store.read(|db| {
            let on_github = accounts::find(db, &tracker.site_url, GithubRole::Main)?.map(|own| own.account.updated_at);
            Ok(credentials::find(db, &tracker.site_url)?.map(|(site, _)| site.updated_at).or(on_github))
        })?;
        let mut last = self.last.lock().await;
        if let Some(cached) = last.as_ref().filter(|cached| cached.tracker == *tracker && cached.login == login) {
            return Ok(cached.snapshot.clone());
        }
        let snapshot = Arc::new(TrackerSnapshot::take(cx, tracker).await?);
        *last = Some(Cached { tracker: tracker.clone(), login, snapshot: snapshot.clone() });
        let (cache, expiring) = (self.clone(), Arc::downgrade(&snapshot));
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            cache.last.lock().await.take_if(|cached| Arc::as_ptr(&cached.snapshot) == expiring.as_ptr());
        });
        Ok(snapshot)
    }

    pub async fn clear(&self) {
        *self.last.lock().await = None;
    }
}

impl TrackerSnapshot {
    async fn take(cx: &Context, tracker: &TrackerRef) -> Result<Self> {
        if tracker.repository.is_some() {
            return Self::of_github(github::open(cx, tracker, false).await?).await;
        }
        let (client, identity) = tuleap::login::connect(cx, &tracker.site_url).await?;
        let structure = client.structure(tracker.tracker_id).await?;
        let artifacts = client.artifacts(tracker.tracker_id, &structure.semantics).await?;
        let listed = artifacts.iter().map(|artifact| artifact.stamp.id).collect();
        Ok(Self::of_tuleap(structure, artifacts, Some(listed), identity.site_time))
    }

    pub async fn of_github(repo: Repo) -> Result<Self> {
        if repo.details.has_issues == Some(false) {
            return Err(Error::invalid(
                msg!("github-issues-off", repository = repo.details.full_name),
                msg!("github-issues-off-hint"),
            ));
        }
        let issues: Vec<_> = repo.open_issues().await?.into_iter().map(Tracked::from).collect();
        Ok(Self {
            structure: repo.structure(&issues).await?,
            listed: Some(issues.iter().map(|tracked| tracked.issue.number).collect()),
            items: issues.into_iter().map(Item::Github).collect(),
            site_time: repo.site_time,
            repo: Some(repo),
        })
    }

    pub fn of_tuleap(
        structure: TrackerStructure,
        artifacts: Vec<Artifact>,
        listed: Option<HashSet<u32>>,
        site_time: Timestamp,
    ) -> Self {
        Self { structure, items: artifacts.into_iter().map(Item::Tuleap).collect(), listed, site_time, repo: None }
    }

    pub fn fit(&self, filters: &[FilterGroup], item: &Item) -> Fit {
        match item {
            Item::Github(tracked) if tracked.is_premature() => Fit::No,
            Item::Github(_) | Item::Tuleap(_) => fit(filters, self.structure.semantics.status.as_deref(), item),
        }
    }
}

/// The tracker's fields as they are now.
pub async fn structure(cx: &Context, tracker: &TrackerRef) -> Result<TrackerStructure> {
    match tracker.repository {
        Some(_) => Ok(TrackerSnapshot::take(cx, tracker).await?.structure),
        None => tuleap::login::connect(cx, &tracker.site_url).await?.0.structure(tracker.tracker_id).await,
    }
}
