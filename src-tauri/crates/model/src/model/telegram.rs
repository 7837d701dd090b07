//! The Telegram chat that Orchai keeps informed.

use crate::error::Error;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use specta::Type;

/// It can be read from a front end, but never written back or printed.
#[derive(Clone, Deserialize, Type)]
pub struct TelegramBot {
    #[specta(type = String)]
    pub token: SecretString,
    /// None is Telegram's own server.
    pub api_url: Option<String>,
}

#[derive(Clone, Deserialize, Type)]
pub struct TelegramLogin {
    #[specta(type = String)]
    pub token: SecretString,
    /// A chat's id or a channel's `@name`, and after a slash a topic's id.
    pub chat: String,
    pub api_url: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TelegramChat {
    /// The bot's username.
    pub bot: String,
    pub chat: String,
    pub api_url: String,
    /// How many messages are yet to be sent.
    pub waiting: u32,
    /// Why the last message was not delivered.
    pub last_error: Option<Error>,
}
