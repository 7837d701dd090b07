//! `orchai login`

mod stored;

use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::message::msg;
use orchai_core::model::{
    Choice, GithubAccount, GithubLogin, GithubRole, TelegramBot, TelegramChat, TelegramLogin, TuleapAccount,
    TuleapLogin, Webhook, WebhookLogin,
};
use orchai_core::{Error, Result};
use std::io::{BufRead, IsTerminal, Read, stdin};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Log in to a Tuleap site with an access key, read from a prompt or from stdin
    Tuleap {
        /// Any address on the site
        url: String,
        /// Log in as this user, with a password in place of the key
        #[arg(long, value_name = "LOGIN")]
        user: Option<String>,
        /// A PEM file of certificates to trust besides the system's
        #[arg(long, value_name = "FILE")]
        ca_file: Option<PathBuf>,
    },
    /// Log in to GitHub with a token, read from a prompt or from stdin
    Github {
        /// An Enterprise site or its API [default: github.com]
        #[arg(long, value_name = "URL")]
        api_url: Option<String>,
        /// Store no token, and ask `gh auth token` for one when it is needed
        #[arg(long)]
        gh: bool,
        /// Make this the second account, which posts the reviewer agent's verdicts as real reviews
        #[arg(long)]
        reviewer: bool,
        /// A PEM file of certificates to trust besides the system's
        #[arg(long, value_name = "FILE")]
        ca_file: Option<PathBuf>,
    },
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
        Command::Tuleap { url, user, ca_file } => {
            let secret = read_secret(if user.is_some() { "Password: " } else { "Access key: " })?.into();
            let account = api.set_tuleap_credentials(TuleapLogin { url, username: user, secret, ca_file }).await?;
            session.print(&account, on_tuleap);
        }
        Command::Github { api_url, gh, reviewer, ca_file } => {
            let token = if gh { None } else { Some(read_secret("Token: ")?.into()) };
            let account =
                api.set_github_credentials(GithubLogin { api_url, token, role: role(reviewer), ca_file }).await?;
            session.print(&account, on_github);
        }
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

fn role(reviewer: bool) -> GithubRole {
    if reviewer { GithubRole::Reviewer } else { GithubRole::Main }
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

fn on_tuleap(account: &TuleapAccount) -> String {
    let expiry = account.key_expires_at.map(|at| format!(" The key expires on {}.", output::local_time(at)));
    format!("Logged in to {} as {}.{}", account.site_url, account.display_name, expiry.unwrap_or_default())
}

fn on_github(account: &GithubAccount) -> String {
    let purpose = if account.role == GithubRole::Reviewer { ", for reviews" } else { "" };
    format!("Logged in to {} as {}{purpose}.", account.site_url, account.login)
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
