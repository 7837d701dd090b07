//! What the fakes share to read a request, write a reply, and check both with a script.

use crate::server::{Server, Shared, Transport};
use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Method, Response, Uri};
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::MutexGuard;

pub type Reply = Response<Body>;

pub struct Request {
    pub method: Method,
    pub path: String,
    pub query: Vec<(String, String)>,
    headers: HeaderMap,
    body: Bytes,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters(name).pop()
    }

    pub fn parameters(&self, name: &str) -> Vec<&str> {
        self.query.iter().filter(|(key, _)| key == name).map(|(_, value)| value.as_str()).collect()
    }

    /// The body, if it is a JSON object and is declared as JSON.
    pub fn json(&self) -> Option<Value> {
        self.header("content-type").filter(|kind| kind.starts_with("application/json"))?;
        serde_json::from_slice(&self.body).ok().filter(Value::is_object)
    }
}

/// A state and the server that answers from it. The HTTP library adds the `Date` header.
pub struct Served<State> {
    state: Shared<State>,
    server: Server,
}

impl<State: Send + 'static> Served<State> {
    pub fn start(state: State, answer: fn(&mut State, &Request) -> Reply) -> Self {
        let state = Shared::new(state);
        let shared = state.clone();
        let handle = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| async move {
            let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
            let request = Request { method, path: uri.path().to_owned(), query, headers, body };
            answer(&mut shared.lock(), &request)
        };
        Self { state, server: Server::start(Router::new().fallback(handle), Transport::Plain) }
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

pub fn reply(status: u16, kind: &str, body: impl Into<Body>) -> Reply {
    Response::builder().status(status).header("content-type", kind).body(body.into()).unwrap()
}

pub fn json_reply(status: u16, body: &Value) -> Reply {
    reply(status, "application/json", body.to_string())
}

pub fn with_header(mut reply: Reply, name: &'static str, value: impl ToString) -> Reply {
    reply.headers_mut().insert(name, value.to_string().parse().unwrap());
    reply
}

/// Adds the members of the object `more` to `object`.
pub fn merged(mut object: Value, more: Value) -> Value {
    if let (Some(members), Value::Object(more)) = (object.as_object_mut(), more) {
        members.extend(more);
    }
    object
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The time that is a period, such as `15m`, before now. There is no unit for seconds.
pub fn ago(period: &str) -> Option<DateTime<Utc>> {
    let units = [('m', 1), ('h', 60), ('d', 24 * 60), ('w', 7 * 24 * 60)];
    let (amount, minutes) = units.iter().find_map(|(unit, minutes)| Some((period.strip_suffix(*unit)?, minutes)))?;
    Utc::now().checked_sub_signed(TimeDelta::minutes(i64::from(amount.parse::<u32>().ok()?) * minutes))
}

/// Runs a Node script under `src/` with `input` on its stdin, and panics with its output if it fails.
pub fn assert_script_passes(script: &str, input: &Value) {
    let mut node = Command::new("node");
    node.arg(format!("{}/src/{script}", env!("CARGO_MANIFEST_DIR")));
    let mut node = node.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // A script that ends early says why.
    let _ = node.stdin.take().unwrap().write_all(input.to_string().as_bytes());
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}
