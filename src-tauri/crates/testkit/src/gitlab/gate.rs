//! What every request goes through: the sub-path, authentication, and the reading of parameters.

use super::routes::{self, Answer, Request};
use super::state::{DEVELOPER, PROJECT, Project, Shared};
use super::{SUB_PATH, TOKEN};
use crate::bare::basic_credential;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use serde_json::{Map, Value, json};
use url::form_urlencoded;

pub fn routes(project: Shared) -> Router {
    Router::new().fallback(handle).layer(DefaultBodyLimit::disable()).with_state(project)
}

async fn handle(State(project): State<Shared>, method: Method, uri: Uri, headers: HeaderMap, body: Bytes) -> Response {
    let mut project = project.lock();
    let Some(path) = uri.path().strip_prefix(SUB_PATH) else {
        return (StatusCode::NOT_FOUND, Html("<h1>nginx</h1>")).into_response();
    };
    let mut response = if let Some(path) = path.strip_prefix("/api/v4/") {
        project.requests += 1;
        let query: Vec<_> = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
        let request = Request { method: method.as_str(), path, parameters: parameters(&query, &headers, &body), query };
        refusal(&project, &headers).unwrap_or_else(|| routes::answer(&mut project, &request)).into_response()
    } else if path.starts_with(&format!("/{PROJECT}.git/")) {
        git(&mut project, &method, &uri, &headers, &body)
    } else {
        // Web pages, and the links to uploads among them, take no token.
        Html("<h1>Sign in</h1>").into_response()
    };
    let date = project.now().format("%a, %d %b %Y %H:%M:%S GMT").to_string();
    response.headers_mut().insert("date", date.parse().unwrap());
    response
}

fn refusal(project: &Project, headers: &HeaderMap) -> Option<Answer> {
    let header = |name| headers.get(name)?.to_str().ok();
    if header("private-token").or_else(|| header("authorization")?.strip_prefix("Bearer ")) != Some(TOKEN) {
        return Some(Answer::error(401, "401 Unauthorized"));
    }
    let expired = || Answer::new(401, json!({ "error": "invalid_token", "error_description": "Token is expired." }));
    project.token_expired.then(expired)
}

/// GitLab reads a parameter from the query or the body alike.
fn parameters(query: &[(String, String)], headers: &HeaderMap, body: &[u8]) -> Value {
    let mut all: Map<_, _> = query.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
    if headers.get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"application/json")) {
        all.extend(serde_json::from_slice::<Map<_, _>>(body).unwrap_or_default());
    } else {
        all.extend(form_urlencoded::parse(body).map(|(name, value)| (name.into_owned(), json!(value))));
    }
    all.into()
}

/// Anyone may fetch. A push takes any user name, with the token as the password.
fn git(project: &mut Project, method: &Method, uri: &Uri, headers: &HeaderMap, body: &[u8]) -> Response {
    let pushes = uri.to_string().ends_with("git-receive-pack");
    let is_token =
        |given: String| given.split_once(':').is_some_and(|(user, secret)| !user.is_empty() && secret == TOKEN);
    if !basic_credential(headers).map_or(!pushes, |given| is_token(given) && !project.token_expired) {
        let challenge = [("www-authenticate", "Basic realm=\"GitLab\"")];
        return (StatusCode::UNAUTHORIZED, challenge, "HTTP Basic: Access denied.").into_response();
    }
    let response = project.bare.serve(method, uri, headers, body);
    if pushes && method == Method::POST {
        project.follow_branches(DEVELOPER);
    }
    response
}
