//! Reads all the tickets of a tracker, to preview filters and to start watching it.

use crate::context::Context;
use crate::error::Result;
use crate::model::{
    AccountRole, FieldContent, FilterGroup, Filterable, Fit, PreviewTicket, Timestamp, TrackerPreview, TrackerRef,
    TrackerStructure, checked_filters,
};
use crate::services::login::{self, OnRateLimit};
use crate::services::{Item, Listing, Query, Tracker};
use crate::store::credentials;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;

const KEPT_FOR: Duration = Duration::from_secs(5 * 60);

/// Tickets that were read at one moment.
pub struct Tickets {
    pub tracker: Box<dyn Tracker>,
    pub listing: Listing,
    /// The site's clock just before they were read.
    pub site_time: Timestamp,
}

/// All of a tracker's tickets, with the definitions of their fields.
pub struct TrackerSnapshot {
    pub structure: TrackerStructure,
    pub tickets: Tickets,
}

/// Caches the last tracker that was read in full, so that a filter can be previewed while it is edited. It also makes
/// sure that the backlog is exactly the tickets that the user was shown.
#[derive(Clone, Default)]
pub struct SnapshotCache {
    last: Arc<Mutex<Option<Cached>>>,
}

struct Cached {
    /// Identifies the login that was used, because another account may see other tickets.
    login: Option<Timestamp>,
    snapshot: Arc<TrackerSnapshot>,
}

impl SnapshotCache {
    pub async fn preview(&self, cx: &Context, tracker: &TrackerRef, filters: &[FilterGroup]) -> Result<TrackerPreview> {
        let snapshot = self.get(cx, tracker).await?;
        let filters = checked_filters(filters, &snapshot.structure)?;
        let mut preview = TrackerPreview { total: snapshot.items().len() as u32, closed: 0, matches: Vec::new() };
        for item in snapshot.items() {
            match fit(&filters, item) {
                Fit::Matches => preview.matches.push(PreviewTicket {
                    artifact_id: item.id.clone(),
                    title: item.title.clone(),
                    status: item.status.clone(),
                    reporter: item.reporter.as_ref().map(|reporter| reporter.label.clone()),
                    url: item.url.clone(),
                }),
                Fit::Closed => preview.closed += 1,
                Fit::No => {}
            }
        }
        Ok(preview)
    }

    /// The tracker's fields, with all their values.
    pub async fn structure(&self, cx: &Context, reference: &TrackerRef) -> Result<TrackerStructure> {
        let tracker = login::open_tracker(cx, reference, OnRateLimit::Fail).await?;
        if tracker.details().offers_all_values {
            return tracker.structure().await;
        }
        Ok(self.get(cx, reference).await?.structure.clone())
    }

    /// Returns the cached snapshot, or reads the tracker. Concurrent callers share one read.
    pub(super) async fn get(&self, cx: &Context, tracker: &TrackerRef) -> Result<Arc<TrackerSnapshot>> {
        let stored =
            cx.store.read(|db| credentials::find(db, &tracker.service, &tracker.site_url, AccountRole::Main))?;
        let login = stored.map(|stored| stored.connection.updated_at);
        let mut last = self.last.lock().await;
        let is_it =
            |cached: &&Cached| cached.snapshot.tickets.tracker.details().reference.is(tracker) && cached.login == login;
        if let Some(cached) = last.as_ref().filter(is_it) {
            return Ok(cached.snapshot.clone());
        }
        let snapshot = Arc::new(TrackerSnapshot::take(cx, tracker).await?);
        *last = Some(Cached { login, snapshot: snapshot.clone() });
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
    async fn take(cx: &Context, reference: &TrackerRef) -> Result<Self> {
        let tracker = login::open_tracker(cx, reference, OnRateLimit::Fail).await?;
        let site_time = tracker.client().server_time();
        let (listing, mut structure) = (tracker.list(&Query::default()).await?, tracker.structure().await?);
        if !tracker.details().offers_all_values {
            add_values_in_use(&mut structure, &listing.items);
        }
        Ok(Self { structure, tickets: Tickets { tracker, listing, site_time } })
    }

    pub fn items(&self) -> &[Item] {
        &self.tickets.listing.items
    }
}

impl Tickets {
    /// The ticket's version, unless it is so recent that another change could leave it as it is.
    pub fn final_version(&self, item: &Item) -> Option<String> {
        let is_recent = |date: Timestamp| date.0 + self.tracker.details().date_precision >= self.site_time.0;
        item.version().filter(|_| item.fingerprint.is_some() || !item.modified.is_some_and(is_recent))
    }
}

/// Whether a ticket is one to queue.
pub fn fit(filters: &[FilterGroup], item: &Item) -> Fit {
    if item.is_premature() { Fit::No } else { item.fit(filters) }
}

fn add_values_in_use(structure: &mut TrackerStructure, items: &[Item]) {
    for field in &mut structure.fields {
        let mut ids: HashSet<_> = field.choices.iter().map(|choice| choice.id.clone()).collect();
        for item in items {
            if let Some(FieldContent::Choices(used)) = item.field_content(&field.id) {
                field.choices.extend(used.iter().filter(|choice| ids.insert(choice.id.clone())).cloned());
            }
        }
        field.choices.sort_by_cached_key(|choice| choice.label.to_lowercase());
    }
}
