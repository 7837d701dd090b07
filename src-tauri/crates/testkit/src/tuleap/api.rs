//! The REST routes.

use super::gate::{self, error};
use super::site::{Row, Shared, Site};
use super::{Comment, LOGIN, Mode, pull_requests, sample, update};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Parameters {
    limit: Option<usize>,
    #[serde(default)]
    offset: usize,
    values: Option<String>,
    fields: Option<String>,
    query: Option<String>,
}

impl Parameters {
    pub fn criteria(&self) -> Value {
        self.query.as_ref().and_then(|query| serde_json::from_str(query).ok()).unwrap_or_default()
    }

    /// Slices first and hides afterwards, as Tuleap does. A limit past the most is refused, not clamped.
    pub fn page<T>(&self, (default, most): (usize, usize), all: &[T], body: impl FnOnce(&[T]) -> Value) -> Response {
        let limit = self.limit.unwrap_or(default);
        if limit > most {
            return error(StatusCode::BAD_REQUEST, "invalid value specified for `limit`");
        }
        let slice = &all[self.offset.min(all.len())..(self.offset + limit).min(all.len())];
        let headers = [
            ("X-PAGINATION-SIZE", all.len()),
            ("X-PAGINATION-LIMIT", limit),
            ("X-PAGINATION-OFFSET", self.offset),
            ("X-PAGINATION-LIMIT-MAX", most),
        ];
        (headers.map(|(name, value)| (name, value.to_string())), Json(body(slice))).into_response()
    }

    pub fn small_page(&self, all: &[Value]) -> Response {
        self.page((10, 50), all, |page| page.iter().filter(|item| !item.is_null()).cloned().collect())
    }
}

pub fn routes(site: Shared) -> Router {
    let api = Router::new()
        .route("/users/self", get(async || Json(sample::user(LOGIN))))
        .route("/access_keys/self", get(async || Json(json!({"expiration_date": "2036-01-01T00:00:00+02:00"}))))
        .route("/users", get(users))
        .route("/projects", get(projects))
        .route("/projects/{id}/trackers", get(trackers))
        .route("/trackers/{id}", get(tracker))
        .route("/trackers/{id}/artifacts", get(artifacts_of_tracker))
        .route("/artifacts", get(artifacts_by_id))
        .route("/artifacts/{id}", get(artifact).put(update::artifact))
        .route("/artifacts/{id}/changesets", get(changesets))
        .route("/artifact_files/{id}", get(file))
        .route("/user_groups/{id}/users", get(members))
        .merge(pull_requests::routes())
        .fallback(async || not_found())
        .layer(middleware::from_fn_with_state(site.clone(), gate::pass))
        .with_state(site);
    Router::new().nest("/api", api)
}

pub fn not_found() -> Response {
    error(StatusCode::NOT_FOUND, "No such resource")
}

async fn users(State(site): State<Shared>, Query(parameters): Query<Parameters>) -> Response {
    let (criteria, text) = (parameters.criteria(), parameters.query.clone().unwrap_or_default().to_lowercase());
    if text.len() < 3 {
        return error(StatusCode::BAD_REQUEST, "invalid value specified for `query`");
    }
    let found = sample::USERS.iter().rev().filter(|(_, login, name)| {
        criteria["username"] == *login || login.contains(&text) || name.to_lowercase().contains(&text)
    });
    let namesakes = if criteria.is_object() { 0 } else { site.lock().sample.namesakes };
    let namesakes = (0..namesakes).map(|number| json!({"id": 1000 + number, "username": format!("a{number}-{text}")}));
    parameters.small_page(&namesakes.chain(found.map(|user| sample::user(user.1))).collect::<Vec<_>>())
}

/// The useful ones come last, past the first page of the largest size.
async fn projects(State(site): State<Shared>, Query(parameters): Query<Parameters>) -> Response {
    let others = (1..=55).map(|number| json!({"id": 200 + number, "label": format!("Workshop {number:02}")}));
    let useful = site.lock().structures().into_iter().map(|structure| structure["project"].clone());
    let criteria = parameters.criteria();
    let is_wanted = |project: &Value| criteria.get("shortname").is_none_or(|name| project["shortname"] == *name);
    parameters.small_page(&others.chain(useful).filter(is_wanted).collect::<Vec<_>>())
}

/// The one group that the fake can list: the project's members.
async fn members(Path(id): Path<String>, Query(parameters): Query<Parameters>) -> Response {
    if id != format!("{}_3", sample::PROJECT) {
        return not_found();
    }
    parameters.small_page(&sample::MEMBERS.map(sample::user))
}

async fn trackers(State(site): State<Shared>, Path(id): Path<u32>, Query(parameters): Query<Parameters>) -> Response {
    let own = site.lock().structures().into_iter().filter(|structure| structure["project"]["id"] == id);
    let minimal = own.map(|structure| json!({"id": structure["id"], "label": structure["label"]}));
    let unreadable = std::iter::repeat_n(Value::Null, 50);
    parameters.small_page(&unreadable.chain(minimal).collect::<Vec<_>>())
}

async fn tracker(State(site): State<Shared>, Path(id): Path<u32>) -> Response {
    site.lock().structure(id).map_or_else(not_found, |structure| Json(structure).into_response())
}

async fn artifacts_of_tracker(
    State(site): State<Shared>,
    Path(id): Path<u32>,
    Query(parameters): Query<Parameters>,
) -> Response {
    let site = site.lock();
    let Some(structure) = site.structure(id) else { return not_found() };
    let mut rows = site.rows(id);
    if parameters.query.is_some() {
        if site.mode == Mode::CappedReports {
            return error(StatusCode::INTERNAL_SERVER_ERROR, "Too many artifacts match");
        }
        let Some(since) = changed_since(&structure, &parameters.criteria()) else {
            return error(StatusCode::BAD_REQUEST, "Unknown field or operator in the query");
        };
        rows.retain(|row| !row.hidden && row.modified >= since);
        // A query's results come in no promised order.
        rows.reverse();
    }
    let with_values = parameters.values.as_deref() == Some("all");
    let shown = |rows: &[Row]| rows.iter().filter_map(|row| site.artifact(row.id, with_values)).collect();
    parameters.page((100, 1000), &rows, shown)
}

/// The one criterion that the fake knows: `between`, on the last-update field.
fn changed_since(structure: &Value, criteria: &Value) -> Option<DateTime<Utc>> {
    let field = structure["fields"].as_array()?.iter().find(|field| field["type"] == "lud")?;
    let criterion = criteria.get(field["field_id"].to_string()).filter(|it| it["operator"] == "between")?;
    criterion["value"][0].as_str()?.parse().ok()
}

async fn artifacts_by_id(State(site): State<Shared>, Query(parameters): Query<Parameters>) -> Response {
    let Ok(ids) = serde_json::from_value::<Vec<u32>>(parameters.criteria()["id"].take()) else {
        return error(StatusCode::BAD_REQUEST, "The query needs a list of ids");
    };
    if ids.len() > 100 {
        return error(StatusCode::FORBIDDEN, "No more than 100 artifacts can be requested at once");
    }
    let site = site.lock();
    let found = |ids: &[u32]| ids.iter().rev().filter_map(|&id| site.artifact(id, true)).collect::<Vec<_>>();
    parameters.page((100, 100), &ids, |ids| json!({"collection": found(ids)}))
}

async fn artifact(State(site): State<Shared>, Path(id): Path<u32>) -> Response {
    let site = site.lock();
    site.artifact(id, true).map_or_else(|| refusal(&site, id), |artifact| Json(artifact).into_response())
}

pub fn refusal(site: &Site, id: u32) -> Response {
    if site.tickets.contains_key(&id) { error(StatusCode::FORBIDDEN, "You can't see it") } else { not_found() }
}

async fn changesets(State(site): State<Shared>, Path(id): Path<u32>, Query(parameters): Query<Parameters>) -> Response {
    let site = site.lock();
    if site.artifact(id, false).is_none() {
        return refusal(&site, id);
    }
    let history = site.tickets.get(&id).into_iter().flat_map(|ticket| {
        let is_shown =
            |comment: &Comment| !comment.body.is_empty() && (!comment.has_no_group || site.sample.administrator);
        ticket.comments.iter().map(move |comment| json!(is_shown(comment).then(|| sample::changeset(ticket, comment))))
    });
    // A changeset without a comment is left out if only comments are asked for.
    let filed =
        site.as_filed.get(&id).or(site.tickets.get(&id)).filter(|_| parameters.fields.as_deref() != Some("comments"));
    let creation = json!(filed.map(|ticket| json!({"values": site.sample.artifact(id, ticket, true)["values"]})));
    parameters.small_page(&[creation].into_iter().chain(history).collect::<Vec<_>>())
}

async fn file(State(site): State<Shared>, Path(id): Path<u32>, Query(parameters): Query<Parameters>) -> Response {
    const CHUNK: usize = 1024 * 1024;
    let site = site.lock();
    let ticket = site.tickets.get(&(id / sample::FILES_PER_TICKET));
    match ticket.and_then(|ticket| ticket.files.get((id % sample::FILES_PER_TICKET) as usize)).map(|file| &file.bytes) {
        None => not_found(),
        Some(None) => Json(json!({"data": null})).into_response(),
        Some(Some(bytes)) => {
            parameters.page((CHUNK, CHUNK), bytes, |chunk| json!({"data": BASE64_STANDARD.encode(chunk)}))
        }
    }
}
