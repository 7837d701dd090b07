//! Reads the state of Orchai's pods. All the jobs that wait for a pod share one list, so that a hundred of them cost the
//! cluster no more requests than one.

use super::Cluster;
use super::manifest::{JOB_LABEL, MANAGED_BY};
use crate::error::Result;
use crate::model::{KubernetesAccess, cut};
use crate::workers::link;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tokio::time::Instant;

const PERIOD: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, PartialEq)]
pub enum PodState {
    Absent,
    Unscheduled(String),
    Starting,
    CantPull(String),
    CantStart(String),
    /// It contains the pod's name.
    Running(String),
    Ended(String),
}

struct Listing {
    /// When it was asked for.
    began: Instant,
    /// By the name of the Job.
    pods: Result<HashMap<String, PodState>>,
}

type Shared = Arc<tokio::sync::Mutex<Option<Listing>>>;

static LISTINGS: Mutex<Vec<(KubernetesAccess, Shared)>> = Mutex::new(Vec::new());

/// The state of a Job's pod, from a list that is no older than this call.
pub async fn state(cluster: Cluster<'_>, job: &str) -> Result<PodState> {
    state_since(cluster, job, Instant::now()).await
}

/// Like [`state`], from a list that may be a few seconds old.
pub async fn recent_state(cluster: Cluster<'_>, job: &str) -> Result<PodState> {
    state_since(cluster, job, Instant::now().checked_sub(10 * PERIOD).unwrap_or_else(Instant::now)).await
}

async fn state_since(cluster: Cluster<'_>, job: &str, since: Instant) -> Result<PodState> {
    let shared = {
        let mut all = LISTINGS.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all.iter().find(|(access, _)| access == cluster.access).map(|(_, shared)| shared.clone());
        known.unwrap_or_else(|| all.push_mut((cluster.access.clone(), Shared::default())).1.clone())
    };
    let mut slot = shared.lock().await;
    let listing = match &mut *slot {
        Some(listing) if listing.began >= since => listing,
        slot => {
            tokio::time::sleep_until(slot.as_ref().map_or(since, |last| last.began + PERIOD)).await;
            let began = Instant::now();
            match list(cluster).await {
                // Only the caller was cancelled, and not the others that share the list.
                Err(error) if error.code == crate::ErrorCode::Cancelled => return Err(error),
                pods => slot.insert(Listing { began, pods }),
            }
        }
    };
    Ok(listing.pods.as_ref().map_err(Clone::clone)?.get(job).cloned().unwrap_or(PodState::Absent))
}

async fn list(cluster: Cluster<'_>) -> Result<HashMap<String, PodState>> {
    let listed = cluster.text(&["get", "pods", "-l", &format!("{MANAGED_BY}=orchai"), "-o", "json"]).await?;
    let listed: List = serde_json::from_str(&listed).map_err(|cause| link::invalid_answer(cluster.worker, cause))?;
    Ok(listed.items.iter().filter_map(|pod| Some((pod.metadata.labels.get(JOB_LABEL)?.clone(), pod.state()))).collect())
}

#[derive(Deserialize)]
struct List {
    items: Vec<Pod>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pod {
    metadata: Metadata,
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    name: String,
    labels: HashMap<String, String>,
    deletion_timestamp: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    phase: String,
    message: String,
    conditions: Vec<Cause>,
    init_container_statuses: Vec<Container>,
    container_statuses: Vec<Container>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Container {
    name: String,
    /// It has one key: `waiting`, `running` or `terminated`.
    state: HashMap<String, Cause>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cause {
    reason: String,
    message: String,
}

impl Cause {
    fn text(&self) -> String {
        cut(if self.message.is_empty() { &self.reason } else { self.message.trim_end_matches('.') }, 500)
    }
}

impl Pod {
    fn state(&self) -> PodState {
        let Status { phase, message, conditions, init_container_statuses, container_statuses } = &self.status;
        let own = container_statuses.iter().find(|container| container.name == super::manifest::CONTAINER);
        let own = |state: &str| own?.state.get(state);
        if let Some(cause) = own("terminated").filter(|cause| cause.reason == "StartError") {
            return PodState::CantStart(cause.text());
        }
        if self.metadata.deletion_timestamp.is_some()
            || ["Failed", "Succeeded"].contains(&&**phase)
            || own("terminated").is_some()
        {
            let reason = own("terminated").filter(|_| message.is_empty()).map(Cause::text);
            return PodState::Ended(reason.unwrap_or_else(|| cut(message.trim_end_matches('.'), 500)));
        }
        if own("running").is_some() && !container_statuses.iter().any(|it| it.state.contains_key("waiting")) {
            return PodState::Running(self.metadata.name.clone());
        }
        for cause in init_container_statuses.iter().chain(container_statuses).filter_map(|it| it.state.get("waiting")) {
            if cause.reason.contains("Image") {
                return PodState::CantPull(cause.text());
            } else if cause.reason.ends_with("Error") {
                return PodState::CantStart(cause.text());
            }
        }
        let unscheduled =
            conditions.iter().find(|cause| ["Unschedulable", "SchedulingGated"].contains(&&*cause.reason));
        unscheduled.map_or(PodState::Starting, |cause| PodState::Unscheduled(cause.text()))
    }
}
