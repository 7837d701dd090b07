//! Choosing the bot and the chat. They are stored only once a test message has arrived.

use super::bot::Bot;
use super::chat::Chat;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Choice, TelegramBot, TelegramChat, TelegramLogin};
use crate::secrets;
use crate::store::telegram::{self, Setup};

const TEST_MESSAGE: &str = "Orchai will write here when a ticket is done, fails or needs you.";

pub async fn log_in(cx: &Context, login: TelegramLogin) -> Result<TelegramChat> {
    let (chat, bot) = (Chat::parse(&login.chat)?, Bot::new(login.api_url.as_deref(), &login.token)?);
    let username = bot.username().await?;
    let chat = bot.send(&chat, TEST_MESSAGE).await?.to_string();
    let token_encrypted = secrets::seal(cx, &bot.api, &bot.token).await?;
    let setup = Setup { api_url: bot.api, token_encrypted, bot: username, chat, last_error: None };
    cx.store.write(|db| telegram::set_setup(db, Some(&setup)))?;
    current(cx)?.ok_or_else(not_set_up)
}

pub async fn test(cx: &Context) -> Result<TelegramChat> {
    let setup = cx.store.read(telegram::setup)?.ok_or_else(not_set_up)?;
    let chat = bot(cx, &setup).await?.send(&Chat::parse(&setup.chat)?, TEST_MESSAGE).await?;
    cx.store.write(|db| telegram::record(db, &setup, &chat.to_string(), None))?;
    current(cx)?.ok_or_else(not_set_up)
}

pub fn current(cx: &Context) -> Result<Option<TelegramChat>> {
    let (setup, waiting) = cx.store.read(|db| Ok((telegram::setup(db)?, telegram::waiting(db)?)))?;
    Ok(setup.map(|Setup { api_url, bot, chat, last_error, .. }| TelegramChat {
        bot,
        chat,
        api_url,
        waiting,
        last_error,
    }))
}

pub async fn recent_chats(bot: &TelegramBot) -> Result<Vec<Choice>> {
    Bot::new(bot.api_url.as_deref(), &bot.token)?.recent_chats().await
}

pub(super) async fn bot(cx: &Context, setup: &Setup) -> Result<Bot> {
    Bot::new(Some(&setup.api_url), &secrets::unseal(cx, &setup.api_url, &setup.token_encrypted).await?)
}

fn not_set_up() -> Error {
    let hint = msg!("telegram-not-set-up-hint");
    Error::new(ErrorCode::NotLoggedIn, msg!("telegram-not-set-up"), hint)
}
