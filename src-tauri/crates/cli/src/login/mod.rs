//! `orchai login`

mod service;
mod stored;

use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::message::msg;
use orchai_core::model::{
    AccountRole, Choice, Connected, TelegramBot, TelegramChat, TelegramLogin, Webhook, WebhookLogin,
};
use orchai_core::{Error, Result};
use std::io::{BufRead, IsTerminal, Read, stdin};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Service(service::ServiceArguments),
    /// Send news to a Telegram chat. The bot's token is read from a prompt or from stdin
    Telegram {
        /// A chat's id or @channel, with /TOPIC for a topic. Without it, the chats that wrote to the bot are listed
        #[arg(long, value_name = "ID", allow_hyphen_values = true)]
        chat: Option<String>,
        /// A Bot API server of your own
        #[arg(long, value_name = "URL")]
        api_url: Option<String>,
    },
    /// Send the digest to a Slack-compatible incoming webhook. Its address is read from a prompt or from stdin
    Webhook,
    /// List the stored logins
    List,
    /// Try a stored login
    Test(stored::Which),
    /// Forget a stored login
    #[command(mut_arg("site", |site| site.required(true)))]
    Remove(stored::Which),
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let api = &session.api;
    match arguments.command {
        Command::Service(arguments) => session.print(&api.log_in(arguments.into_login()?).await?, on_site),
        Command::Telegram { chat, api_url } => {
            let token = read_secret("Bot token: ")?.into();
            let Some(chat) = chat else {
                session.print(&api.find_telegram_chats(TelegramBot { token, api_url }).await?, |found| chats(found));
                return Ok(Exit::WrongUsage);
            };
            session.print(&api.set_telegram(TelegramLogin { token, chat, api_url }).await?, on_telegram);
        }
        Command::Webhook => {
            let url = read_secret("Webhook address: ")?.into();
            session.print(&api.set_webhook(WebhookLogin { url }).await?, on_webhook);
        }
        Command::List => stored::list(session)?,
        Command::Test(which) => stored::test(session, &which).await?,
        Command::Remove(which) => stored::remove(session, &which).await?,
    }
    Ok(Exit::Done)
}

fn role(reviewer: bool) -> AccountRole {
    if reviewer { AccountRole::Reviewer } else { AccountRole::Main }
}

fn read_secret(prompt: &str) -> Result<String> {
    const LONGEST: u64 = 4096;
    let failed = |cause| Error::io(msg!("action-read-secret"), cause);
    if stdin().is_terminal() {
        return rpassword::prompt_password(prompt).map_err(failed);
    }
    let mut line = String::new();
    if stdin().lock().take(LONGEST).read_line(&mut line).map_err(failed)? as u64 == LONGEST {
        return Err(Error::invalid(msg!("cli-secret-too-long"), msg!("cli-secret-too-long-hint")));
    }
    Ok(line.trim_end_matches(['\r', '\n']).to_owned())
}

fn on_site(Connected { connection, display_name, key_expires_at }: &Connected) -> String {
    let purpose = if connection.role == AccountRole::Reviewer { ", for reviews" } else { "" };
    let expiry = key_expires_at.map(|at| format!(" The key expires on {}.", output::local_time(at)));
    format!("Logged in to {} as {display_name}{purpose}.{}", connection.site_url, expiry.unwrap_or_default())
}

fn on_telegram(chat: &TelegramChat) -> String {
    format!("@{} sent a test message to the chat {}.", chat.bot, chat.chat)
}

fn on_webhook(webhook: &Webhook) -> String {
    format!("A test message was posted to the webhook at {}.", webhook.site)
}

fn chats(found: &[Choice]) -> String {
    if found.is_empty() {
        return "No chat was named. Send /start to the bot from the one you want, then run this again.".to_owned();
    }
    let table = output::table(["CHAT", "NAME"], found.iter().map(|chat| [chat.id.clone(), chat.label.clone()]));
    format!("{table}\nNothing was stored. Run this again with --chat and the id of yours.")
}
