//! The Telegram chat that is told when tickets end, fail or need someone.

use super::Api;
use crate::error::Result;
use crate::model::{Choice, TelegramBot, TelegramChat, TelegramLogin};
use crate::services::telegram::setup;
use crate::store::telegram;

impl Api {
    /// Sends a test message, and stores the bot and the chat only if it arrives.
    pub async fn set_telegram(&self, login: TelegramLogin) -> Result<TelegramChat> {
        setup::log_in(&self.cx, login).await
    }

    pub fn get_telegram(&self) -> Result<Option<TelegramChat>> {
        setup::current(&self.cx)
    }

    /// Sends a test message to the stored chat.
    pub async fn test_telegram(&self) -> Result<TelegramChat> {
        setup::test(&self.cx).await
    }

    /// Removes the Telegram chat. Waiting messages are dropped.
    pub async fn remove_telegram(&self) -> Result<()> {
        self.cx.store.write(|db| telegram::set_setup(db, None))?;
        self.forget_unused_key().await
    }

    /// Lists the chats that wrote to the bot recently. Anyone can write to it, so the user must choose one.
    pub async fn find_telegram_chats(&self, bot: TelegramBot) -> Result<Vec<Choice>> {
        setup::recent_chats(&bot).await
    }
}
