//! Telegram's Bot API. The token is part of every address, so no address may reach an error or the log.

use super::chat::Chat;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::Choice;
use crate::services::http;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};
use std::time::Duration;

pub const TIMEOUT: Duration = Duration::from_secs(20);
/// Telegram takes 4,096 UTF-16 units.
const LONGEST_TEXT: usize = 4000;
const UPDATES_PER_ANSWER: usize = 100;

pub struct Bot {
    pub api: String,
    pub token: SecretString,
    http: reqwest::Client,
}

pub struct Refusal {
    pub error: Error,
    pub retry_after: Option<Duration>,
    /// The chat's new id, since a group became a supergroup.
    moved_to: Option<i64>,
}

impl Bot {
    pub fn new(api: Option<&str>, token: &SecretString) -> Result<Self> {
        let api = api.filter(|api| !api.trim().is_empty()).unwrap_or("https://api.telegram.org");
        let api = http::base(&http::parse(api, "Telegram", msg!("telegram-address-hint"))?);
        let token = token.expose_secret().trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let token =
            token.strip_prefix("bot").filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(token);
        if token.is_empty() || !token.chars().all(|c| c.is_ascii_alphanumeric() || ":_-".contains(c)) {
            let hint = msg!("telegram-token-invalid-hint");
            return Err(Error::invalid(msg!("telegram-token-invalid"), hint));
        }
        if api.contains(token) {
            return Err(Error::invalid(msg!("telegram-address-has-token"), msg!("telegram-address-has-token-hint")));
        }
        Ok(Self { http: http::client(&api, None, |builder| builder.timeout(TIMEOUT))?, api, token: token.into() })
    }

    pub async fn username(&self) -> Result<String> {
        Ok(self.call("getMe", &json!({})).await?["username"].as_str().unwrap_or_default().to_owned())
    }

    /// Sends plain text, in which nothing is markup. Returns the chat that got it, whose id may have changed.
    pub async fn send(&self, chat: &Chat, text: &str) -> Result<Chat, Box<Refusal>> {
        let (chat, text) = (chat.clone(), shortened(text));
        match self.call("sendMessage", &message(&chat, &text)).await {
            Ok(_) => Ok(chat),
            Err(refusal) => {
                let Some(id) = refusal.moved_to else { return Err(refusal) };
                let chat = Chat { id: id.into(), ..chat };
                self.call("sendMessage", &message(&chat, &text)).await.map(|_| chat)
            }
        }
    }

    /// The chats that wrote to the bot in the last day.
    ///
    /// Telegram gives the oldest updates first. Asking for the latest makes it forget the earlier ones, so that is done
    /// only when they have piled up, which shows that no other program is reading them.
    pub async fn recent_chats(&self) -> Result<Vec<Choice>> {
        let list = |updates: Value| updates.as_array().cloned().unwrap_or_default();
        let mut updates = list(self.call("getUpdates", &json!({})).await?);
        if updates.len() >= UPDATES_PER_ANSWER {
            updates.extend(list(self.call("getUpdates", &json!({ "offset": -(UPDATES_PER_ANSWER as i64) })).await?));
        }
        let mut chats: Vec<_> = updates.iter().filter_map(origin).collect();
        chats.sort_by(|a, b| a.id.cmp(&b.id));
        chats.dedup_by(|a, b| a.id == b.id);
        Ok(chats)
    }

    async fn call(&self, method: &str, body: &Value) -> Result<Value, Box<Refusal>> {
        let token = self.token.expose_secret();
        let sent = self.http.post(format!("{}/bot{token}/{method}", self.api)).json(body).send().await;
        let response = sent.map_err(|cause| http::unreachable(&self.api, cause))?;
        let status = response.status().as_u16();
        let mut reply: Value = http::parse_json(&http::read_answer(&self.api, response).await?).unwrap_or_default();
        if reply["ok"] == true {
            return Ok(reply["result"].take());
        }
        // A proxy may quote the address, and may encode its colon.
        let secret = token.rsplit(':').find(|part| !part.is_empty()).unwrap_or(token);
        let said =
            reply["description"].as_str().map_or_else(|| format!("status {status}"), |said| said.replace(secret, "…"));
        let (code, hint) = match status {
            401 | 404 => (ErrorCode::BadCredential, msg!("telegram-token-refused-hint")),
            400 | 403 => (ErrorCode::TelegramFailed, msg!("telegram-chat-refused-hint")),
            409 => (ErrorCode::TelegramFailed, msg!("telegram-bot-in-use-hint")),
            429 | 500.. => (ErrorCode::Unreachable, msg!("try-later-hint")),
            _ => (ErrorCode::TelegramFailed, msg!("telegram-check-address-hint")),
        };
        Err(Box::new(Refusal {
            error: Error::new(code, msg!("telegram-answered", reason = said.trim_end_matches('.')), hint),
            retry_after: reply["parameters"]["retry_after"].as_u64().map(Duration::from_secs),
            moved_to: reply["parameters"]["migrate_to_chat_id"].as_i64(),
        }))
    }
}

impl From<Error> for Box<Refusal> {
    fn from(error: Error) -> Self {
        Self::new(Refusal { error, retry_after: None, moved_to: None })
    }
}

impl From<Box<Refusal>> for Error {
    fn from(refusal: Box<Refusal>) -> Self {
        refusal.error
    }
}

fn message(chat: &Chat, text: &str) -> Value {
    let mut message = json!({ "chat_id": chat.id, "text": text, "link_preview_options": { "is_disabled": true } });
    if let Some(topic) = chat.topic {
        message["message_thread_id"] = topic.into();
    }
    message
}

fn shortened(text: &str) -> String {
    let mut units = 0;
    let end = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > LONGEST_TEXT
    });
    end.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn origin(update: &Value) -> Option<Choice> {
    let message = ["message", "channel_post", "my_chat_member"].iter().find_map(|kind| update.get(kind))?;
    let topic = message["message_thread_id"].as_i64().filter(|_| message["is_topic_message"] == true);
    let chat = Chat { id: message["chat"]["id"].as_i64()?.into(), topic };
    let name = ["title", "username", "first_name"].iter().find_map(|field| message["chat"][field].as_str());
    Some(Choice { id: chat.to_string(), label: name.unwrap_or_default().to_owned() })
}
