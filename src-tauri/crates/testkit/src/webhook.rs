//! A fake of Slack's incoming webhook, on loopback. Like the real one, it answers with a single word.

use crate::server::{Server, Transport};
use axum::extract::{Json, Path};
use axum::http::StatusCode;
use axum::routing::post;
use serde_json::Value;
use std::sync::{Arc, Mutex};

/// The last part of the address, which is all that protects a webhook.
pub const SECRET: &str = "s3cr3tOfTheChannel0000000";

#[derive(Default)]
struct State {
    messages: Vec<Value>,
    is_down: bool,
}

pub struct FakeWebhook {
    state: Arc<Mutex<State>>,
    server: Server,
}

impl FakeWebhook {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let receive = async move |Path(secret): Path<String>, Json(message): Json<Value>| {
            let mut state = shared.lock().unwrap();
            if state.is_down {
                return (StatusCode::INTERNAL_SERVER_ERROR, "rollup_error");
            }
            if secret != SECRET {
                return (StatusCode::FORBIDDEN, "invalid_token");
            }
            if message["text"].as_str().is_none_or(str::is_empty) {
                return (StatusCode::BAD_REQUEST, "no_text");
            }
            state.messages.push(message);
            (StatusCode::OK, "ok")
        };
        let routes = axum::Router::new().route("/services/T0/B0/{secret}", post(receive));
        Self { state, server: Server::start(routes, Transport::Plain) }
    }

    pub fn url(&self) -> String {
        format!("{}/services/T0/B0/{SECRET}", self.server.url)
    }

    pub fn texts(&self) -> Vec<String> {
        self.state.lock().unwrap().messages.iter().map(|message| message["text"].as_str().unwrap().to_owned()).collect()
    }

    pub fn set_down(&self, is_down: bool) {
        self.state.lock().unwrap().is_down = is_down;
    }
}
