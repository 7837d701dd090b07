//! What every request goes through: authentication, faults, rate limits, ETags and the record of calls.

use super::faults::{Call, Fault};
use super::hub::{Account, Hub, Shared};
use super::routes::{self, Answer, Request};
use super::{ACCOUNTS, REPOSITORY_ID};
use crate::bare::basic_credential;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, Response, Uri};
use chrono::TimeDelta;
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};

type Reply = Response<axum::body::Body>;

pub fn routes(hub: Shared) -> Router {
    Router::new().fallback(handle).layer(DefaultBodyLimit::disable()).with_state(hub)
}

struct Incoming {
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
}

async fn handle(State(hub): State<Shared>, method: Method, uri: Uri, headers: HeaderMap, body: Bytes) -> Reply {
    let (fault, reply) = receive(&mut hub.lock(), &Incoming { method, uri, headers, body });
    match fault {
        // Unwinding ends the connection's task, and prints nothing.
        Some(Fault::LoseReply) => std::panic::resume_unwind(Box::new(())),
        Some(Fault::HoldBefore | Fault::HoldAfter) => std::future::pending().await,
        Some(Fault::FailAfter) => Response::builder().status(502).body("<h1>Bad gateway</h1>".into()).unwrap(),
        Some(Fault::ProxyPage(status)) => Response::builder().status(status).body("<h1>nginx</h1>".into()).unwrap(),
        Some(Fault::Endless) => Response::new(crate::server::endless_body()),
        None | Some(Fault::Refuse(..) | Fault::PrimaryLimit(_) | Fault::SecondaryLimit(_)) => reply,
    }
}

fn receive(hub: &mut Hub, incoming: &Incoming) -> (Option<Fault>, Reply) {
    let in_api = incoming.uri.path().strip_prefix("/api/v3/");
    let in_git = incoming.uri.path().split_once(".git/").map(|(_, route)| route);
    let name =
        format!("{} {}", incoming.method, in_api.map(route_name).or(in_git.map(String::from)).unwrap_or_default());
    let writes = incoming.method != Method::GET && in_git != Some("git-upload-pack");
    let mut call = Call { name, writes, status: 0, counted: false, exchange: None };
    let fault = hub.faults.iter_mut().position(|(chosen, _)| chosen(&call)).map(|at| hub.faults.remove(at).1);
    if let Some(fault @ (Fault::PrimaryLimit(seconds) | Fault::SecondaryLimit(seconds))) = fault {
        hub.limit = Some((fault, hub.now() + TimeDelta::seconds(seconds.into())));
    }
    let reply = match (fault, in_api, in_git) {
        (Some(Fault::HoldBefore | Fault::ProxyPage(_)), ..) => Reply::default(),
        (Some(Fault::Refuse(status, message)), ..) => reply(hub, Answer::error(status, message)),
        (_, Some(path), _) => api(hub, incoming, path, &mut call),
        (_, None, Some(route)) => git(hub, incoming, route),
        (_, None, None) => web(hub, incoming),
    };
    call.status = reply.status().as_u16();
    call.counted = in_api.is_some() && call.status != 304;
    hub.calls.push(call);
    (fault, reply)
}

fn api(hub: &mut Hub, incoming: &Incoming, path: &str, call: &mut Call) -> Reply {
    let token = incoming.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
    let Some(account) = account(hub, token) else { return reply(hub, Answer::error(401, "Bad credentials")) };
    if ["user-agent", "x-github-api-version"].iter().any(|name| incoming.header(name).is_none()) {
        return reply(hub, Answer::error(403, "Request forbidden by administrative rules"));
    }
    if let Some(answer) = limited(hub) {
        return reply(hub, answer);
    }
    let query = url::form_urlencoded::parse(incoming.uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
    let body: Value = serde_json::from_slice(&incoming.body).unwrap_or_default();
    let request = Request { account, method: incoming.method.as_str(), path, query, body };
    let mut answer = routes::answer(hub, &request);
    if request.method == "GET" && answer.status == 200 {
        let mut hasher = DefaultHasher::new();
        (account.token, answer.body.to_string()).hash(&mut hasher);
        let etag = format!("W/\"{:x}\"", hasher.finish());
        if incoming.header("if-none-match") == Some(&etag) {
            return reply(hub, Answer { status: 304, body: Value::Null, headers: Vec::new() });
        }
        answer.headers.push(("etag", etag));
    }
    let path = path.replacen(&format!("repositories/{REPOSITORY_ID}"), "repos/owner/name", 1);
    call.exchange = Some(json!({
        "method": request.method, "path": format!("/{path}"), "query": request.query, "request": request.body,
        "status": answer.status, "response": answer.body,
    }));
    reply(hub, answer)
}

/// An upload redirects to where it is stored, which refuses a request that has a token.
fn web(hub: &Hub, incoming: &Incoming) -> Reply {
    let (path, authorization) = (incoming.uri.path(), incoming.header("authorization"));
    let is_allowed =
        !hub.settings.private || account(hub, authorization.and_then(|it| it.strip_prefix("Bearer "))).is_some();
    let start = Response::builder();
    match path.strip_prefix("/stored").and_then(|path| hub.uploads.get(path)) {
        Some(_) if authorization.is_some() => start.status(400).body(Default::default()),
        Some(bytes) => start.body(bytes.clone().into()),
        None if is_allowed && hub.uploads.contains_key(path) => {
            start.status(302).header("location", format!("/stored{path}")).body(Default::default())
        }
        None if path.starts_with("/user-attachments/") => start.status(404).body("Not Found".into()),
        None => start.body("<h1>A web page</h1>".into()),
    }
    .unwrap()
}

/// The batch API of Git LFS, as far as uploads need it.
fn lfs(hub: &mut Hub, incoming: &Incoming, route: &str) -> Reply {
    if let Some(id) = route.strip_prefix("store/") {
        hub.lfs.insert(id.to_owned(), incoming.body.to_vec());
        return Reply::default();
    }
    let mut batch: Value = serde_json::from_slice(&incoming.body).unwrap_or_default();
    for object in batch["objects"].as_array_mut().into_iter().flatten() {
        let href = format!("{}.git/info/lfs/store/{}", hub.page(), object["oid"].as_str().unwrap());
        object["actions"] = json!({ "upload": { "href": href } });
    }
    reply(hub, Answer::new(200, json!({ "objects": batch["objects"] })))
}

fn limited(hub: &Hub) -> Option<Answer> {
    let (limit, until) = hub.limit.filter(|(_, until)| hub.now() < *until)?;
    Some(if let Fault::PrimaryLimit(_) = limit {
        let headers =
            vec![("x-ratelimit-remaining", "0".to_owned()), ("x-ratelimit-reset", until.timestamp().to_string())];
        Answer { headers, ..Answer::error(403, "API rate limit exceeded for user") }
    } else {
        let headers = vec![("retry-after", (until - hub.now()).num_seconds().to_string())];
        Answer { headers, ..Answer::error(429, "You have exceeded a secondary rate limit") }
    })
}

fn git(hub: &mut Hub, incoming: &Incoming, route: &str) -> Reply {
    let basic = basic_credential(&incoming.headers).unwrap_or_default();
    let in_lfs = route.strip_prefix("info/lfs/");
    let pushes = incoming.uri.to_string().ends_with("git-receive-pack") || in_lfs.is_some();
    match account(hub, basic.strip_prefix("x-access-token:")) {
        None if pushes || hub.settings.private => return reply(hub, Answer::error(401, "Requires authentication")),
        Some(account) if pushes && !account.writes => return reply(hub, Answer::error(403, "Permission denied")),
        Some(_) | None => {}
    }
    if let Some(route) = in_lfs {
        return lfs(hub, incoming, route);
    }
    let reply = hub.bare.serve(&incoming.method, &incoming.uri, &incoming.headers, &incoming.body);
    if route == "git-receive-pack" {
        hub.pushed();
    }
    reply
}

fn account(hub: &Hub, token: Option<&str>) -> Option<Account> {
    ACCOUNTS.into_iter().find(|account| Some(account.token) == token && !hub.settings.revoked)
}

fn reply(hub: &Hub, answer: Answer) -> Reply {
    let date = hub.now().format("%a, %d %b %Y %H:%M:%S GMT").to_string();
    let start =
        Response::builder().status(answer.status).header("date", date).header("content-type", "application/json");
    let body = if answer.body.is_null() { String::new() } else { answer.body.to_string() };
    answer.headers.into_iter().fold(start, |reply, (name, value)| reply.header(name, value)).body(body.into()).unwrap()
}

fn route_name(path: &str) -> String {
    let segments: Vec<_> = path.split('/').collect();
    let route = match &segments[..] {
        ["repos", _, _] | ["repositories", _] => &["repository"],
        ["repos", _, _, route @ ..] | ["repositories", _, route @ ..] | route => route,
    };
    let is_number = |segment: &str| segment.chars().all(|c| c.is_ascii_hexdigit());
    route.iter().map(|&segment| if is_number(segment) { "N" } else { segment }).collect::<Vec<_>>().join("/")
}

impl Incoming {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}
