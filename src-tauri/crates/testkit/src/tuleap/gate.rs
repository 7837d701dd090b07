//! What every request goes through first: authentication, and simulated failures of a site or its proxy.

use super::site::{self, Shared};
use super::{ACCESS_KEY, LOGIN, PASSWORD, sample};
use crate::server::endless_body;
use axum::Json;
use axum::body::{HttpBody, to_bytes};
use axum::extract::{OriginalUri, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Normal,
    /// Artifacts don't say whether they are open, and their ids are quoted.
    Version13,
    /// A cap on matches makes every `query` on a tracker fail.
    CappedReports,
    /// Every credential is refused.
    Revoked,
    /// The key is good, but its account is suspended.
    Suspended,
    /// A proxy drops the credential, so the site serves its public view.
    Anonymous,
    /// A single sign-on answers with its form.
    LoginPage,
    /// A single sign-on redirects to its form.
    LoginRedirect,
    /// A proxy answers for a site that is down.
    Down,
    /// A required field is empty, so even a comment is refused.
    RefusesUpdates,
    /// A proxy gives up on an update, which takes effect anyway.
    LosesUpdateReplies,
    /// A proxy answers a request for one ticket with this status, and a page of its own.
    ProxyRefusesTickets(u16),
    /// No request is ever answered.
    Hangs,
    /// Every answer continues forever.
    EndlessAnswers,
    /// A proxy drops the paging headers and the offset, so every list has one more page.
    EndlessLists,
    /// Every 😀 has lost its second half, as in a text that was cut by UTF-16 units.
    CutsEmoji,
}

pub fn error(status: StatusCode, detail: &str) -> Response {
    let message = format!("{}: {detail}", status.canonical_reason().unwrap_or_default());
    (status, Json(json!({"error": {"code": status.as_u16(), "message": message}}))).into_response()
}

pub async fn pass(State(site): State<Shared>, OriginalUri(uri): OriginalUri, request: Request, next: Next) -> Response {
    let mode = site.lock().mode;
    let is_update = request.method() == "PUT";
    let mut response = match (mode, is_authentic(&request)) {
        (Mode::Down, _) => (StatusCode::BAD_GATEWAY, Html("<h1>502 Bad Gateway</h1>")).into_response(),
        (Mode::LoginPage, _) => Html("<form><input name=password></form>").into_response(),
        (Mode::LoginRedirect, _) => (StatusCode::FOUND, [("Location", "/api/sign-on")]).into_response(),
        (Mode::Anonymous, _) | (_, None) => public_view(uri.path()),
        (Mode::Revoked, _) | (_, Some(false)) => error(StatusCode::UNAUTHORIZED, "Invalid credentials"),
        (Mode::Suspended, _) => error(StatusCode::FORBIDDEN, "The account is not active"),
        (Mode::RefusesUpdates, _) if is_update => error(StatusCode::BAD_REQUEST, "The field Version is required."),
        (Mode::LosesUpdateReplies, _) if is_update => {
            next.run(request).await;
            StatusCode::GATEWAY_TIMEOUT.into_response()
        }
        (Mode::ProxyRefusesTickets(status), _) if uri.path().starts_with("/api/artifacts/") => {
            (StatusCode::from_u16(status).unwrap(), Html("<h1>nginx</h1>")).into_response()
        }
        (Mode::Hangs, _) => std::future::pending().await,
        (Mode::EndlessAnswers, _) => endless_body().into_response(),
        (Mode::EndlessLists, _) if uri.path().ends_with("/artifacts") => Json(json!([{"id": 1001}])).into_response(),
        (Mode::CutsEmoji, _) => {
            let (parts, body) = next.run(request).await.into_parts();
            let text = String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().into()).unwrap();
            let mut response = Response::from_parts(parts, text.replace('😀', r"\ud83d").into());
            response.headers_mut().remove("content-length");
            response
        }
        (_, Some(true)) => next.run(request).await,
    };
    let date = site.lock().now().format("%a, %d %b %Y %H:%M:%S GMT").to_string();
    response.headers_mut().insert("Date", date.parse().unwrap());
    let answer_bytes = response.body().size_hint().lower();
    site.lock().requests.push(site::Request { path: uri.to_string(), answer_bytes });
    response
}

/// None if the request has no credential.
fn is_authentic(request: &Request) -> Option<bool> {
    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{LOGIN}:{PASSWORD}")));
    let holds = |header: &str, expected: &str| request.headers().get(header).map(|value| value == expected);
    holds("X-Auth-AccessKey", ACCESS_KEY).or_else(|| holds("Authorization", &basic))
}

/// Public trackers look empty, which is what makes an anonymous answer easy to miss.
fn public_view(path: &str) -> Response {
    match path.rsplit('/').next() {
        Some("self") => Json(sample::anonymous()).into_response(),
        Some("projects" | "artifacts") => ([("X-PAGINATION-SIZE", "0")], Json(json!([]))).into_response(),
        _ => error(StatusCode::NOT_FOUND, "Nothing public here"),
    }
}
