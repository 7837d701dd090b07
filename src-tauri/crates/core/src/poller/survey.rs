//! A tracker read whole, to try filters on and to start watching from.

use super::site;
use crate::context::Context;
use crate::error::Result;
use crate::model::{
    FilterGroup, Fit, PreviewTicket, Timestamp, TrackerPreview, TrackerRef, TrackerStructure, checked_filters, fit,
};
use crate::store::credentials;
use crate::tuleap::{Artifact, address};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;

const KEPT_FOR: Duration = Duration::from_secs(5 * 60);

/// Artifacts as they were at one moment, with the structure that explains them.
pub struct Survey {
    pub structure: TrackerStructure,
    pub artifacts: Vec<Artifact>,
    /// The site's clock just before they were read.
    pub site_time: Timestamp,
}

/// The tracker that was last read whole, kept for a while so that a filter can be tried as it is edited. It also makes
/// the backlog the very tickets that the user was shown.
#[derive(Clone, Default)]
pub struct SurveyCache {
    last: Arc<Mutex<Option<Cached>>>,
}

struct Cached {
    tracker: TrackerRef,
    /// Another account may see other tickets.
    login: Option<Timestamp>,
    survey: Arc<Survey>,
}

impl SurveyCache {
    pub async fn preview(&self, cx: &Context, tracker: &TrackerRef, filters: &[FilterGroup]) -> Result<TrackerPreview> {
        let survey = self.get(cx, tracker).await?;
        let filters = checked_filters(filters, &survey.structure)?;
        let mut preview = TrackerPreview { total: survey.artifacts.len() as u32, closed: 0, matches: Vec::new() };
        for artifact in &survey.artifacts {
            match survey.fit(&filters, artifact) {
                Fit::Matches => preview.matches.push(PreviewTicket {
                    artifact_id: artifact.stamp.id.to_string(),
                    title: artifact.title.clone(),
                    status: artifact.status.clone(),
                    reporter: artifact.reporter.as_ref().map(|reporter| reporter.label.clone()),
                    url: address::artifact_url(&tracker.site_url, artifact.stamp.id),
                }),
                Fit::Closed => preview.closed += 1,
                Fit::No => {}
            }
        }
        Ok(preview)
    }

    /// Callers that come while the tracker is being read wait for that one reading.
    pub(super) async fn get(&self, cx: &Context, tracker: &TrackerRef) -> Result<Arc<Survey>> {
        let login = cx.store.read(|db| credentials::find(db, &tracker.site_url))?.map(|(site, _)| site.updated_at);
        let mut last = self.last.lock().await;
        if let Some(cached) = last.as_ref().filter(|cached| cached.tracker == *tracker && cached.login == login) {
            return Ok(cached.survey.clone());
        }
        let (client, identity) = site::connect(cx, &tracker.site_url).await?;
        let structure = client.structure(tracker.tracker_id).await?;
        let artifacts = client.artifacts(tracker.tracker_id, &structure.semantics).await?;
        let survey = Arc::new(Survey { structure, artifacts, site_time: identity.site_time });
        *last = Some(Cached { tracker: tracker.clone(), login, survey: survey.clone() });
        let (cache, expiring) = (self.clone(), Arc::downgrade(&survey));
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            cache.last.lock().await.take_if(|cached| Arc::as_ptr(&cached.survey) == expiring.as_ptr());
        });
        Ok(survey)
    }

    pub(super) async fn clear(&self) {
        *self.last.lock().await = None;
    }
}

impl Survey {
    pub fn fit(&self, filters: &[FilterGroup], artifact: &Artifact) -> Fit {
        fit(filters, self.structure.semantics.status.as_deref(), artifact)
    }
}
