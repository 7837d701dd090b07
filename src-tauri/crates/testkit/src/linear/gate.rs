//! What every request goes through: the key, the limits, the form of errors and the record of queries.

use super::execute::{self, Failure};
use super::workspace::Workspace;
use super::{KEY, syntax};
use crate::wire::{Reply, Request, json_reply, reply, with_header};
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

const MOST_POINTS: f64 = 10_000.0;

pub fn answer(workspace: &mut Workspace, request: &Request) -> Reply {
    let has_key = !workspace.key_revoked && request.header("authorization") == Some(KEY);
    match (request.method.as_str(), request.path.as_str(), workspace.uploads.get(&request.path)) {
        ("POST", "/graphql", _) => api(workspace, request, has_key),
        ("GET", _, Some(bytes)) if has_key => reply(200, "application/octet-stream", bytes.clone()),
        ("GET", _, Some(_)) => json_reply(401, &json!({ "error": "unauthorized" })),
        _ => reply(404, "text/plain", "Not Found"),
    }
}

fn api(workspace: &mut Workspace, request: &Request, has_key: bool) -> Reply {
    workspace.request_count += 1;
    if request.header("authorization").is_some_and(|value| value.starts_with("Bearer lin_api_")) {
        return error(400, "invalid input", "INPUT_ERROR", "Remove the Bearer prefix from the Authorization header.");
    }
    if !has_key {
        return error(
            401,
            "authentication error",
            "AUTHENTICATION_ERROR",
            "Authentication required, not authenticated",
        );
    }
    if let Some(time) = workspace.next_limit.take() {
        workspace.limited_until = Some(Utc::now() + time);
    }
    let (reply, remaining, reset) = match workspace.limited_until.filter(|until| Utc::now() < *until) {
        Some(until) => (error(400, "ratelimited", "RATELIMITED", "Rate limit exceeded"), 0, until),
        None => (query(workspace, &request.json().unwrap_or_default()), 2499, Utc::now() + TimeDelta::hours(1)),
    };
    let headers = [
        ("x-ratelimit-requests-limit", 2500),
        ("x-ratelimit-requests-remaining", remaining),
        ("x-ratelimit-requests-reset", reset.timestamp_millis()),
        ("x-ratelimit-complexity-limit", 3_000_000),
        ("x-ratelimit-complexity-remaining", 2_990_000),
        ("x-ratelimit-complexity-reset", reset.timestamp_millis()),
    ];
    headers.into_iter().fold(reply, |reply, (name, value)| with_header(reply, name, value))
}

fn query(workspace: &mut Workspace, posted: &Value) -> Reply {
    let Some(text) = posted["query"].as_str() else {
        return error(400, "graphql error", "BAD_REQUEST", "The body must be JSON with a `query`.");
    };
    let mut exchange = json!({ "query": text, "variables": posted["variables"] });
    let operation = syntax::parse(text, &posted["variables"]).map_err(Failure::Invalid);
    let points = operation.as_ref().map_or(0.0, |operation| execute::complexity(&operation.selection).ceil());
    let reply = if points > MOST_POINTS {
        error(400, "invalid input", "INPUT_ERROR", &format!("Query too complex: {points} of {MOST_POINTS} points."))
    } else {
        match operation.and_then(|operation| execute::run(workspace, &operation)) {
            Ok(data) => {
                let reply = reply(200, "application/json", format!("{{\"data\":{data}}}"));
                exchange["data"] = data;
                reply
            }
            Err(Failure::Invalid(message)) => error(400, "graphql error", "GRAPHQL_VALIDATION_FAILED", &message),
            Err(Failure::Input(message)) => error(200, "invalid input", "INPUT_ERROR", &message),
            Err(Failure::NotFound(kind)) => {
                error(200, "invalid input", "INPUT_ERROR", &format!("Entity not found: {kind}"))
            }
        }
    };
    workspace.exchanges.push(exchange);
    with_header(reply, "x-complexity", points)
}

fn error(status: u16, kind: &str, code: &str, message: &str) -> Reply {
    let extensions = json!({ "type": kind, "code": code, "userError": true, "userPresentableMessage": message });
    let mut body = json!({ "errors": [{ "message": message, "extensions": extensions }] });
    // Only an operation that started to run has `data`.
    if status == 200 {
        body["data"] = Value::Null;
    }
    json_reply(status, &body)
}
