//! `PUT /artifacts/{id}`: a comment, a new status, or both. The answer is empty, and a repeat posts the comment again.

use super::api::refusal;
use super::gate::error;
use super::sample::STATUSES;
use super::site::Shared;
use super::{Comment, LOGIN};
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

pub async fn artifact(State(site): State<Shared>, Path(id): Path<u32>, Json(change): Json<Value>) -> Response {
    let mut site = site.lock();
    if site.artifact(id, false).is_none() {
        return refusal(&site, id);
    }
    let body = change["comment"]["body"].as_str().unwrap_or_default();
    let as_status =
        |(value, _): &&(u32, &str)| change["values"] == json!([{"field_id": 503, "bind_value_ids": [value]}]);
    let status = STATUSES.iter().find(as_status).map(|(_, label)| label.to_string());
    if body.len() > 65_535 || (status.is_none() && change["values"] != json!([])) {
        return error(StatusCode::BAD_REQUEST, "The fake takes a comment, and no field but the status");
    }
    if let Some(to) = status.as_deref().filter(|_| !site.sample.transitions.is_empty()) {
        let from = site.tickets[&id].status.as_deref().unwrap_or_default();
        if !site.sample.transitions.contains(&(from, to)) {
            return error(StatusCode::BAD_REQUEST, "The transition is not valid.");
        }
        if site.sample.transitions_need_comment && body.is_empty() {
            return error(StatusCode::BAD_REQUEST, "The comment must not be empty.");
        }
    }
    site.edit(id, |ticket| {
        ticket.status = status.or(ticket.status.take());
        ticket.comments.push(Comment { author: Some(LOGIN.to_owned()), ..Comment::new(body) });
    });
    StatusCode::OK.into_response()
}
