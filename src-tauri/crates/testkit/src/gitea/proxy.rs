//! The address at which one test reaches the shared Gitea. It counts that test's requests to the API.
//!
//! Gitea writes its one configured address into links and JSON. The proxy replaces it with the address that the client
//! used, and changes nothing else.

use super::process::{ORIGIN, Process};
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub fn routes(requests: Arc<AtomicUsize>) -> Router {
    Router::new().fallback(handle).layer(DefaultBodyLimit::disable()).with_state(requests)
}

async fn handle(
    State(requests): State<Arc<AtomicUsize>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    if uri.path().starts_with("/api/") {
        requests.fetch_add(1, Ordering::Relaxed);
    }
    let answer = forward(method, &uri, headers, body).await;
    answer.unwrap_or_else(|error| (StatusCode::BAD_GATEWAY, error.to_string()).into_response())
}

async fn forward(method: Method, uri: &Uri, mut headers: HeaderMap, body: Bytes) -> reqwest::Result<Response> {
    let host = headers.remove("host");
    let own = format!("http://{}", host.as_ref().and_then(|host| host.to_str().ok()).unwrap_or_default());
    remove_framing(&mut headers);
    let target = format!("{ORIGIN}{}", uri.path_and_query().map_or("/", |path| path.as_str()));
    let answer = Process::shared().client.request(method, target).headers(headers).body(body).send().await?;

    let (status, mut headers) = (answer.status(), answer.headers().clone());
    remove_framing(&mut headers);
    for value in headers.values_mut() {
        if let Some(text) = value.to_str().ok().filter(|text| text.contains(ORIGIN)) {
            *value = text.replace(ORIGIN, &own).parse().expect("an address fits in a header");
        }
    }
    let is_json = headers.get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    let mut body = answer.bytes().await?;
    if is_json {
        body = String::from_utf8_lossy(&body).replace(ORIGIN, &own).into();
    }
    Ok((status, headers, body).into_response())
}

/// Removes the headers that describe one connection only.
fn remove_framing(headers: &mut HeaderMap) {
    for name in ["connection", "content-length", "transfer-encoding", "accept-encoding", "expect"] {
        headers.remove(name);
    }
}
