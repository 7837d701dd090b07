//! A fake Telegram Bot API on loopback.

use crate::server::{Server, Transport};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Json, Router, routing::post};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

pub const TOKEN: &str = "123456:AAF-fake_bot_secret";
/// A group that the bot is in.
pub const CHAT: &str = "-1009876543210";
/// The id that the same group had before it became a supergroup.
pub const FORMER_CHAT: &str = "-4321";

#[derive(Debug, Clone, Copy)]
pub enum Fault {
    /// 429, for so many seconds.
    TooMany(u32),
    /// A proxy's 502, which quotes the address.
    BadGateway,
    Blocked,
    /// Closes the connection.
    Drop,
    /// Never answers.
    Hang,
}

#[derive(Default)]
struct Bot {
    messages: Vec<Value>,
    faults: VecDeque<Fault>,
    /// Oldest first.
    updates: Vec<Value>,
}

/// It stops when it is dropped.
pub struct FakeTelegram {
    bot: Arc<Mutex<Bot>>,
    server: Server,
}

impl FakeTelegram {
    pub fn start() -> Self {
        let bot = Arc::<Mutex<Bot>>::default();
        let routes = Router::new().route("/{bot}/{method}", post(call)).with_state(bot.clone());
        let telegram = Self { bot, server: Server::start(routes, Transport::Plain) };
        telegram.receive(chat_id(), "Team");
        telegram
    }

    /// Someone in this chat writes to the bot.
    pub fn receive(&self, chat: i64, title: &str) {
        self.bot.lock().unwrap().updates.push(json!({ "message": { "chat": { "id": chat, "title": title } } }));
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// The bodies of the `sendMessage` calls that were accepted.
    pub fn messages(&self) -> Vec<Value> {
        self.bot.lock().unwrap().messages.clone()
    }

    pub fn texts(&self) -> Vec<String> {
        self.messages().iter().map(|message| message["text"].as_str().unwrap().to_owned()).collect()
    }

    /// Each strikes one call, in this order.
    pub fn fail(&self, faults: &[Fault]) {
        self.bot.lock().unwrap().faults.extend(faults);
    }
}

async fn call(
    State(bot): State<Arc<Mutex<Bot>>>,
    Path((name, method)): Path<(String, String)>,
    Json(body): Json<Value>,
) -> (StatusCode, Json<Value>) {
    let fault = bot.lock().unwrap().faults.pop_front();
    let chat = body["chat_id"].to_string();
    let length = body["text"].as_str().unwrap_or_default().encode_utf16().count();
    match (fault, &*method) {
        (Some(Fault::TooMany(seconds)), _) => refusal(429, "Too Many Requests", json!({ "retry_after": seconds })),
        (Some(Fault::BadGateway), _) => refusal(502, &format!("No upstream for /{name}/{method}"), Value::Null),
        (Some(Fault::Blocked), _) => refusal(403, "Forbidden: bot was kicked from the group chat", Value::Null),
        (Some(Fault::Drop), _) => std::panic::resume_unwind(Box::new(())),
        (Some(Fault::Hang), _) => std::future::pending().await,
        _ if name.strip_prefix("bot") != Some(TOKEN) => refusal(401, "Unauthorized", Value::Null),
        (None, "getMe") => success(json!({ "id": 123_456, "is_bot": true, "username": "sample_bot" })),
        (None, "getUpdates") => success(updates(&mut bot.lock().unwrap().updates, &body)),
        (None, "sendMessage") if chat == FORMER_CHAT => {
            refusal(400, "Bad Request: group chat was upgraded", json!({ "migrate_to_chat_id": chat_id() }))
        }
        (None, "sendMessage") if chat != CHAT => refusal(400, "Bad Request: chat not found", Value::Null),
        (None, "sendMessage") if length > 4096 => refusal(400, "Bad Request: message is too long", Value::Null),
        (None, "sendMessage") => {
            bot.lock().unwrap().messages.push(body);
            success(json!({ "message_id": 1 }))
        }
        (None, _) => refusal(404, "Not Found", Value::Null),
    }
}

/// The oldest hundred. A negative offset counts from the end, and forgets all that comes before.
fn updates(updates: &mut Vec<Value>, request: &Value) -> Value {
    if let Some(offset) = request["offset"].as_i64().filter(|offset| *offset < 0) {
        updates.drain(..updates.len().saturating_sub(offset.unsigned_abs() as usize));
    }
    updates.iter().take(100).cloned().collect()
}

fn chat_id() -> i64 {
    CHAT.parse().unwrap()
}

fn success(result: Value) -> (StatusCode, Json<Value>) {
    (StatusCode::OK, Json(json!({ "ok": true, "result": result })))
}

fn refusal(status: u16, description: &str, parameters: Value) -> (StatusCode, Json<Value>) {
    let body = json!({ "ok": false, "error_code": status, "description": description, "parameters": parameters });
    (StatusCode::from_u16(status).unwrap(), Json(body))
}
