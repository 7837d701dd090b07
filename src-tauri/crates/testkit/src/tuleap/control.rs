//! Routes that the real Tuleap doesn't have, through which another program controls the fake. Bodies are JSON.
//!
//! - `POST /control/tickets` takes a list of [`Ticket`]s and answers with their ids.
//! - `PATCH /control/tickets/{id}` takes the members to change.
//! - `DELETE /control/requests` answers with the API requests since it was last called.

use super::Ticket;
use super::site::{Request, Shared};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::routing::{delete, patch, post};
use axum::{Json, Router};
use serde_json::{Map, Value, json};

pub fn routes(site: Shared) -> Router {
    Router::new()
        .route("/control/tickets", post(add))
        .route("/control/tickets/{id}", patch(edit))
        .route("/control/requests", delete(take_requests))
        .layer(DefaultBodyLimit::disable())
        .with_state(site)
}

async fn add(State(site): State<Shared>, Json(tickets): Json<Vec<Ticket>>) -> Json<Vec<u32>> {
    let mut site = site.lock();
    Json(tickets.into_iter().map(|ticket| site.add(ticket)).collect())
}

async fn edit(
    State(site): State<Shared>,
    Path(id): Path<u32>,
    Json(changes): Json<Map<String, Value>>,
) -> Result<(), StatusCode> {
    let mut site = site.lock();
    let mut members = json!(Ticket { modified: None, ..site.tickets.get(&id).ok_or(StatusCode::NOT_FOUND)?.clone() });
    changes.into_iter().for_each(|(name, value)| members[name] = value);
    let changed = serde_json::from_value(members).map_err(|_| StatusCode::UNPROCESSABLE_ENTITY)?;
    site.edit(id, |ticket| *ticket = changed).ok_or(StatusCode::NOT_FOUND)
}

async fn take_requests(State(site): State<Shared>) -> Json<Vec<Request>> {
    Json(std::mem::take(&mut site.lock().requests))
}
