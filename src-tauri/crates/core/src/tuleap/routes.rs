//! The routes that Orchai uses, each within the limit that Tuleap sets for it.

use super::artifact::{self, Artifact, Stamp};
use super::client::{Client, PARALLEL_REQUESTS};
use super::json::{choices, list, number, text};
use super::structure;
use crate::error::{Error, ErrorCode, Result};
use crate::model::{Choice, Semantics, TicketComment, Timestamp, TrackerRef, TrackerStructure, TuleapItem, fold};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::SecondsFormat;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

const SMALL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1000;
/// Artifacts with their values are slow for Tuleap to build. It is also the most ids that one request may name.
const FULL_PAGE: usize = 100;
const FILE_CHUNK: usize = 1024 * 1024;

impl Client {
    pub async fn projects(&self) -> Result<Vec<TuleapItem>> {
        Ok(by_label(self.get_all("the list of projects", "projects", &[], SMALL_PAGE, item).await?))
    }

    pub async fn trackers(&self, project: u32) -> Result<Vec<TuleapItem>> {
        let (what, path) = (format!("project {project}"), format!("projects/{project}/trackers"));
        Ok(by_label(self.get_all(&what, &path, &[("representation", "minimal".to_owned())], SMALL_PAGE, item).await?))
    }

    /// Tuleap searches from three characters on. A shorter text can only be a whole login.
    pub async fn users(&self, name: &str) -> Result<Vec<Choice>> {
        let query = if name.chars().count() < 3 { json!({ "username": name }).to_string() } else { name.to_owned() };
        let query = [("query", query), ("limit", SMALL_PAGE.to_string())];
        Ok(choices(&self.get("the list of users", "users", &query).await?.body))
    }

    pub async fn structure(&self, tracker: i64) -> Result<TrackerStructure> {
        let answer = self.get(&format!("tracker {tracker}"), &format!("trackers/{tracker}"), &[]).await?;
        structure::read(&answer.body).ok_or_else(|| self.not_tuleap())
    }

    /// Every artifact with its values, oldest first.
    pub async fn artifacts(&self, tracker: i64, semantics: &Semantics) -> Result<Vec<Artifact>> {
        let query = [("values", "all".to_owned())];
        let all = self.list_artifacts(tracker, &query, FULL_PAGE, |artifact| Artifact::read(artifact, semantics));
        Ok(oldest_first(all.await?))
    }

    pub async fn stamps(&self, tracker: i64) -> Result<Vec<Stamp>> {
        self.list_artifacts(tracker, &[], LARGEST_PAGE, Stamp::read).await
    }

    /// The artifacts changed at `since` or later, by the tracker's last-update field. None if they fill more than one
    /// page: a query's results have no order, so its pages can't be trusted to fit together.
    pub async fn stamps_since(&self, tracker: i64, field: &str, since: Timestamp) -> Result<Option<Vec<Stamp>>> {
        // Only `between` keeps its lower bound to the second: `>` adds a day.
        let range = [since.0.to_rfc3339_opts(SecondsFormat::Secs, true), "2037-01-01T00:00:00Z".to_owned()];
        let criteria = json!({ field: { "operator": "between", "value": range } });
        let query = [("query", criteria.to_string()), ("limit", LARGEST_PAGE.to_string())];
        let answer = self.get(&format!("tracker {tracker}"), &format!("trackers/{tracker}/artifacts"), &query).await?;
        let page = answer.body.as_array().ok_or_else(|| self.not_tuleap())?;
        let is_whole = answer.total.map_or(page.len() < LARGEST_PAGE, |total| total <= LARGEST_PAGE);
        Ok(is_whole.then(|| page.iter().filter_map(Stamp::read).collect()))
    }

    /// Oldest first. Those that are gone or hidden are left out.
    pub async fn artifacts_by_id(&self, ids: &[u32], semantics: &Semantics) -> Result<Vec<Artifact>> {
        let batch = |ids: Value| async move {
            let query = [("query", ids.to_string()), ("limit", FULL_PAGE.to_string())];
            let answer = self.get("the changed tickets", "artifacts", &query).await?;
            let read = |artifact| Artifact::read(artifact, semantics);
            Ok::<_, Error>(list(&answer.body["collection"]).iter().filter_map(read).collect::<Vec<_>>())
        };
        let batches: Vec<_> = ids.chunks(FULL_PAGE).map(|ids| json!({ "id": ids })).collect();
        Ok(oldest_first(stream::iter(batches).map(batch).buffered(PARALLEL_REQUESTS).try_concat().await?))
    }

    /// An artifact, with the tracker that it is in today.
    pub async fn artifact(&self, id: u32) -> Result<(Artifact, TrackerRef, TrackerStructure)> {
        let body = self.get(&format!("ticket {id}"), &format!("artifacts/{id}"), &[]).await?.body;
        let tracker_id = number(&body["tracker"]["id"]).ok_or_else(|| self.not_tuleap())?;
        let structure = self.structure(tracker_id).await?;
        let artifact = Artifact::read(&body, &structure.semantics).ok_or_else(|| self.not_tuleap())?;
        Ok((artifact, TrackerRef { site_url: self.site().to_owned(), tracker_id, repository: None }, structure))
    }

    pub async fn comments(&self, id: u32) -> Result<Vec<TicketComment>> {
        let (what, path) = (format!("the comments of ticket {id}"), format!("artifacts/{id}/changesets"));
        self.get_all(&what, &path, &[("fields", "comments".to_owned())], SMALL_PAGE, artifact::comment).await
    }

    /// A field that is not sent keeps its value.
    pub async fn comment(&self, id: u32, markdown: &str) -> Result<()> {
        let change = json!({ "values": [], "comment": { "body": markdown, "format": "commonmark" } });
        self.put(&format!("ticket {id}"), &format!("artifacts/{id}"), &change).await
    }

    pub async fn set_list_value(&self, id: u32, field: &str, value: &str) -> Result<()> {
        let [field, value] = [field, value].map(|id| id.parse::<u64>().ok());
        let change = json!({ "values": [{ "field_id": field, "bind_value_ids": [value] }] });
        self.put(&format!("ticket {id}"), &format!("artifacts/{id}"), &change).await
    }

    /// None if it holds more than `most` bytes, whatever size was announced.
    pub async fn file(&self, id: u32, most: u64) -> Result<Option<Vec<u8>>> {
        let (what, path) = (format!("attachment {id}"), format!("artifact_files/{id}"));
        let damaged = || {
            Error::new(
                ErrorCode::TrackerFailed,
                format!("{} has lost or damaged attachment {id}.", self.site()),
                "Ask the reporter to attach it again.",
            )
        };
        let mut bytes = Vec::new();
        loop {
            let query = [("offset", bytes.len().to_string()), ("limit", FILE_CHUNK.to_string())];
            let answer = self.get(&what, &path, &query).await?;
            let chunk = answer.body["data"].as_str().and_then(|data| BASE64_STANDARD.decode(data).ok());
            let chunk = chunk.ok_or_else(damaged)?;
            bytes.extend_from_slice(&chunk);
            if answer.total.unwrap_or(0).max(bytes.len()) as u64 > most {
                return Ok(None);
            }
            if answer.total.map_or(chunk.len() < FILE_CHUNK, |total| bytes.len() >= total) {
                return Ok(Some(bytes));
            }
            if chunk.is_empty() {
                return Err(damaged());
            }
        }
    }

    async fn list_artifacts<T: Send>(
        &self,
        tracker: i64,
        query: &[(&str, String)],
        limit: usize,
        read: impl Fn(&Value) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        self.get_all(&format!("tracker {tracker}"), &format!("trackers/{tracker}/artifacts"), query, limit, read).await
    }
}

fn item(value: &Value) -> Option<TuleapItem> {
    Some(TuleapItem { id: number(&value["id"])?, label: text(&value["label"])? })
}

fn by_label(mut items: Vec<TuleapItem>) -> Vec<TuleapItem> {
    items.sort_by_cached_key(|item| fold(&item.label));
    items
}

fn oldest_first(mut artifacts: Vec<Artifact>) -> Vec<Artifact> {
    artifacts.sort_by_key(|artifact| artifact.stamp.id);
    artifacts.dedup_by_key(|artifact| artifact.stamp.id);
    artifacts
}
