//! The routes that Orchai uses, each within the limit that Tuleap sets for it.

use super::artifact::{self, Stamp};
use super::client::{PARALLEL_REQUESTS, Site};
use super::json::{choices, list, number, text};
use super::structure;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{Choice, Semantics, TicketContent, Timestamp, TrackerStructure, TuleapItem, fold};
use crate::services::http::ListBudget;
use crate::services::{Comment, Item};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::SecondsFormat;
use futures_util::{StreamExt, stream};
use reqwest::Method;
use serde_json::{Value, json};

const SMALL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1000;
/// Artifacts with their values are slow for Tuleap to build. It is also the most ids that one request may name.
const FULL_PAGE: usize = 100;
const FILE_CHUNK: usize = 1024 * 1024;
/// If more tickets than this are each too large to read, the fault is the site's.
const MOST_OVERSIZED: usize = 3;
/// Sent with a change of status when the tracker's workflow requires a comment.
const STATUS_COMMENT: &str = "A fix for this ticket was applied with Orchai.";

impl Site {
    pub async fn projects(&self) -> Result<Vec<TuleapItem>> {
        Ok(by_label(self.get_all(&msg!("item-project-list"), "projects", &[], SMALL_PAGE, self.budget(), item).await?))
    }

    pub async fn trackers(&self, project: u32) -> Result<Vec<TuleapItem>> {
        let (what, path) = (msg!("item-project", id = project), format!("projects/{project}/trackers"));
        let query = [("representation", "minimal".to_owned())];
        Ok(by_label(self.get_all(&what, &path, &query, SMALL_PAGE, self.budget(), item).await?))
    }

    /// The user whose login is `name`, then those that a search finds. Tuleap searches from three characters on, and
    /// the login itself need not be on the first page of its results.
    pub(super) async fn users(&self, name: &str) -> Result<Vec<Choice>> {
        let search = (name.chars().count() >= 3).then(|| name.to_owned());
        let mut users: Vec<Choice> = Vec::new();
        for query in [Some(json!({ "username": name }).to_string()), search].into_iter().flatten() {
            let query = [("query", query), ("limit", SMALL_PAGE.to_string())];
            let mut found = choices(&self.get(&msg!("item-user-list"), "users", &query).await?.body);
            found.retain(|user| !users.contains(user));
            users.append(&mut found);
        }
        Ok(users)
    }

    pub(super) async fn structure(&self, tracker: i64) -> Result<TrackerStructure> {
        structure::read(&self.tracker(tracker).await?).ok_or_else(|| self.not_tuleap())
    }

    /// Every artifact with its values, oldest first.
    pub(super) async fn artifacts(&self, tracker: i64, semantics: &Semantics) -> Result<Vec<Item>> {
        let query = [("values", "all".to_owned())];
        let all =
            self.list_artifacts(tracker, &query, FULL_PAGE, |artifact| artifact::read(self.url(), artifact, semantics));
        match all.await {
            Err(error) if error.code == ErrorCode::AnswerTooLarge => {
                let ids: Vec<_> = self.stamps(tracker).await?.iter().map(|stamp| stamp.id).collect();
                self.artifacts_by_id(&ids, semantics).await
            }
            all => Ok(oldest_first(all?)),
        }
    }

    pub(super) async fn stamps(&self, tracker: i64) -> Result<Vec<Stamp>> {
        self.list_artifacts(tracker, &[], LARGEST_PAGE, Stamp::read).await
    }

    /// The artifacts changed at `since` or later, by the tracker's last-update field. None if they fill more than one
    /// page: a query's results have no order, so its pages can't be trusted to fit together.
    pub(super) async fn stamps_since(&self, tracker: i64, field: &str, since: Timestamp) -> Result<Option<Vec<Stamp>>> {
        // Only `between` keeps its lower bound to the second: `>` adds a day.
        let range = [since.0.to_rfc3339_opts(SecondsFormat::Secs, true), "2037-01-01T00:00:00Z".to_owned()];
        let criteria = json!({ field: { "operator": "between", "value": range } });
        let query = [("query", criteria.to_string()), ("limit", LARGEST_PAGE.to_string())];
        let answer =
            self.get(&msg!("item-tracker", id = tracker), &format!("trackers/{tracker}/artifacts"), &query).await?;
        let page = answer.body.as_array().ok_or_else(|| self.not_tuleap())?;
        let is_whole = answer.total.map_or(page.len() < LARGEST_PAGE, |total| total <= LARGEST_PAGE);
        Ok(is_whole.then(|| page.iter().filter_map(Stamp::read).collect()))
    }

    /// Oldest first. Those that are gone or hidden are left out, and so is one that is too large to read.
    pub(super) async fn artifacts_by_id(&self, ids: &[u32], semantics: &Semantics) -> Result<Vec<Item>> {
        let (mut all, mut budget, mut oversized) = (Vec::new(), self.budget(), 0);
        let mut batches: Vec<_> = ids.chunks(FULL_PAGE).map(<[u32]>::to_vec).collect();
        while !batches.is_empty() {
            let read = |ids: Vec<u32>| async move { (self.batch(ids.clone(), semantics).await, ids) };
            let mut answers = stream::iter(std::mem::take(&mut batches)).map(read).buffered(PARALLEL_REQUESTS);
            while let Some((answer, ids)) = answers.next().await {
                match (answer, &ids[..]) {
                    (Ok((artifacts, bytes)), _) => {
                        budget.add_page(artifacts.len(), bytes)?;
                        all.extend(artifacts);
                    }
                    (Err(error), _) if error.code != ErrorCode::AnswerTooLarge => return Err(error),
                    (Err(error), [_]) if oversized == MOST_OVERSIZED => return Err(error),
                    (Err(error), [ticket]) => {
                        tracing::warn!(ticket, ?error, "a ticket is too large to read, and is left out");
                        oversized += 1;
                    }
                    (Err(_), _) => batches.extend(ids.iter().map(|id| vec![*id])),
                }
            }
        }
        Ok(oldest_first(all))
    }

    /// An artifact, with the id of the tracker that it is in today.
    pub(super) async fn artifact(&self, id: u32) -> Result<(Item, i64)> {
        let body = self.get(&msg!("item-ticket", id), &format!("artifacts/{id}"), &[]).await?.body;
        let tracker_id = number(&body["tracker"]["id"]).ok_or_else(|| self.not_tuleap())?;
        let tracker = self.tracker(tracker_id).await?;
        let read =
            structure::read(&tracker).and_then(|structure| artifact::read(self.url(), &body, &structure.semantics));
        // An administrator also gets the private comments that have no group, and they look like public ones.
        let hides_privacy = structure::is_administrator(&tracker);
        Ok((Item { hides_privacy, ..read.ok_or_else(|| self.not_tuleap())? }, tracker_id))
    }

    /// An artifact's first changeset holds the values that it was created with.
    pub(super) async fn as_filed(&self, id: u32, semantics: &Semantics) -> Result<Option<TicketContent>> {
        let query = [("limit", "1".to_owned())];
        let changesets = self.get(&msg!("item-ticket", id), &format!("artifacts/{id}/changesets"), &query).await?.body;
        Ok(artifact::title_and_description(&changesets[0], semantics))
    }

    pub(super) async fn comments(&self, id: u32) -> Result<Vec<Comment>> {
        let (what, path) = (msg!("item-ticket-comments", id), format!("artifacts/{id}/changesets"));
        let (query, budget) = ([("fields", "comments".to_owned())], ListBudget::for_comments(self.url()));
        let read = |changeset: &Value| artifact::comment(changeset).filter(|comment| comment.body != STATUS_COMMENT);
        self.get_all(&what, &path, &query, SMALL_PAGE, budget, read).await
    }

    /// A field that is not sent keeps its value.
    pub(super) async fn comment(&self, id: u32, markdown: &str) -> Result<()> {
        let change = json!({ "values": [], "comment": { "body": markdown, "format": "commonmark" } });
        self.put(&msg!("item-ticket", id), &format!("artifacts/{id}"), &change).await
    }

    /// Sets the status field, if the tracker's workflow allows it. A comment is added only if Tuleap refuses the change
    /// without one, since the API tells only administrators which transitions need it.
    pub(super) async fn set_status(&self, id: u32, field: &str, status: &Choice) -> Result<()> {
        let (what, path) = (msg!("item-ticket", id), format!("artifacts/{id}"));
        let artifact = self.get(&what, &path, &[]).await?.body;
        let tracker = self.tracker(number(&artifact["tracker"]["id"]).ok_or_else(|| self.not_tuleap())?).await?;
        let entry = list(&artifact["values"]).iter().find(|entry| text(&entry["field_id"]).as_deref() == Some(field));
        let current = entry.and_then(|entry| choices(&entry["values"]).pop()).unwrap_or_else(Choice::none);
        if current.id == status.id {
            return Ok(());
        }
        if !structure::allows_transition(&tracker, field, &current.id, &status.id) {
            return Err(Error::new(
                ErrorCode::Rejected,
                msg!("no-transition", from = current.label, to = status.label),
                msg!("no-transition-hint"),
            ));
        }
        let [field, value] = [field, &status.id].map(|id| id.parse::<u64>().ok());
        let mut change = json!({ "values": [{ "field_id": field, "bind_value_ids": [value] }] });
        match self.put(&what, &path, &change).await {
            Err(error) if error.code == ErrorCode::Rejected => {
                change["comment"] = json!({ "body": STATUS_COMMENT, "format": "commonmark" });
                self.put(&what, &path, &change).await
            }
            outcome => outcome,
        }
    }

    /// None if it contains more than `most` bytes, whatever size was announced.
    pub(super) async fn file(&self, id: u32, most: u64) -> Result<Option<Vec<u8>>> {
        let (what, path) = (msg!("item-attachment", id), format!("artifact_files/{id}"));
        let damaged = || {
            Error::new(
                ErrorCode::TrackerFailed,
                msg!("tuleap-attachment-lost", site = self.url(), id),
                msg!("tuleap-attachment-lost-hint"),
            )
        };
        let (mut bytes, mut budget) = (Vec::new(), self.budget());
        loop {
            let query = [("offset", bytes.len().to_string()), ("limit", FILE_CHUNK.to_string())];
            let answer = self.get(&what, &path, &query).await?;
            budget.add_page(0, answer.bytes)?;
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
        let (what, path) = (msg!("item-tracker", id = tracker), format!("trackers/{tracker}/artifacts"));
        self.get_all(&what, &path, query, limit, self.budget(), read).await
    }

    async fn tracker(&self, id: i64) -> Result<Value> {
        Ok(self.get(&msg!("item-tracker", id), &format!("trackers/{id}"), &[]).await?.body)
    }

    /// The artifacts, and the size of the answer.
    async fn batch(&self, ids: Vec<u32>, semantics: &Semantics) -> Result<(Vec<Item>, usize)> {
        let query = [("query", json!({ "id": ids }).to_string()), ("limit", FULL_PAGE.to_string())];
        let answer = self.get(&msg!("item-changed-tickets"), "artifacts", &query).await?;
        let read = |artifact| artifact::read(self.url(), artifact, semantics);
        Ok((list(&answer.body["collection"]).iter().filter_map(read).collect(), answer.bytes))
    }

    async fn put(&self, what: &Message, path: &str, body: &Value) -> Result<()> {
        Ok(self.change(what, Method::PUT, path, body).await.map(drop)?)
    }
}

fn item(value: &Value) -> Option<TuleapItem> {
    Some(TuleapItem { id: number(&value["id"])?, label: text(&value["label"])? })
}

fn by_label(mut items: Vec<TuleapItem>) -> Vec<TuleapItem> {
    items.sort_by_cached_key(|item| fold(&item.label));
    items
}

fn oldest_first(mut artifacts: Vec<Item>) -> Vec<Item> {
    artifacts.sort_by_key(|artifact| artifact.id.parse::<u32>().ok());
    artifacts.dedup_by(|a, b| a.id == b.id);
    artifacts
}
