//! Listing, trying and forgetting the stored logins.

use super::{on_site, on_telegram, on_webhook, role};
use crate::output;
use crate::session::Session;
use orchai_core::message::msg;
use orchai_core::model::{AccountRole, Connection, TelegramChat, Timestamp, Webhook};
use orchai_core::{Api, Error, Result};
use serde::Serialize;

#[derive(clap::Args)]
pub struct Which {
    /// Any address on the site, "telegram" or "webhook". `test` needs none when there is one login
    site: Option<String>,
    /// The second account on the site
    #[arg(long, requires = "site")]
    reviewer: bool,
}

#[derive(Serialize)]
#[serde(tag = "service", rename_all = "snake_case")]
enum Login {
    Telegram(TelegramChat),
    Webhook(Webhook),
    /// A connection names its own service. Release 0.1.0 gave a Tuleap site's address as `url`.
    #[serde(untagged)]
    Site {
        url: String,
        #[serde(flatten)]
        connection: Connection,
    },
}

enum Target {
    Site(String, AccountRole),
    Telegram,
    Webhook,
}

pub fn list(session: &Session) -> Result<()> {
    session.print(&logins(&session.api)?, |logins| match &logins[..] {
        [] => "Orchai is logged in nowhere. `orchai login --help` lists the services.".to_owned(),
        logins => output::table(["SITE", "SERVICE", "LOGIN", "STATE"], logins.iter().map(row)),
    });
    Ok(())
}

pub async fn test(session: &Session, which: &Which) -> Result<()> {
    let api = &session.api;
    match which.target(api)? {
        Target::Site(site, role) => session.print(&api.test_connection(&site, role).await?, on_site),
        Target::Telegram => session.print(&api.test_telegram().await?, on_telegram),
        Target::Webhook => session.print(&api.test_webhook().await?, on_webhook),
    }
    Ok(())
}

pub async fn remove(session: &Session, which: &Which) -> Result<()> {
    let api = &session.api;
    match which.target(api)? {
        Target::Site(site, role) => api.remove_connection(&site, role).await?,
        Target::Telegram => api.remove_telegram().await?,
        Target::Webhook => api.remove_webhook().await?,
    }
    session.print(&logins(api)?, |_| "The login is forgotten.".to_owned());
    Ok(())
}

impl Which {
    fn target(&self, api: &Api) -> Result<Target> {
        Ok(match (&self.site, &logins(api)?[..]) {
            (Some(site), _) if site.trim().eq_ignore_ascii_case("telegram") => Target::Telegram,
            (Some(site), _) if site.trim().eq_ignore_ascii_case("webhook") => Target::Webhook,
            (Some(site), _) => Target::Site(site.clone(), role(self.reviewer)),
            (None, [Login::Site { url, connection }]) => Target::Site(url.clone(), connection.role),
            (None, [Login::Telegram(_)]) => Target::Telegram,
            (None, [Login::Webhook(_)]) => Target::Webhook,
            (None, _) => return Err(Error::invalid(msg!("cli-no-site"), msg!("cli-no-site-hint"))),
        })
    }
}

fn logins(api: &Api) -> Result<Vec<Login>> {
    let sites = api
        .list_connections()?
        .into_iter()
        .map(|connection| Login::Site { url: connection.site_url.clone(), connection });
    Ok(sites.chain(api.get_telegram()?.map(Login::Telegram)).chain(api.get_webhook()?.map(Login::Webhook)).collect())
}

fn row(login: &Login) -> [String; 4] {
    let state = |rejected_at: Option<Timestamp>| {
        rejected_at.map_or_else(|| "stored".to_owned(), |at| format!("refused on {}", output::local_time(at)))
    };
    match login {
        Login::Site { url, connection } => {
            let purpose = if connection.role == AccountRole::Reviewer { " (reviews)" } else { "" };
            let state = if connection.from_gh { "from gh".to_owned() } else { state(connection.rejected_at) };
            let login = if connection.login.is_empty() { "access key" } else { &connection.login };
            [url.clone(), connection.service.0.clone(), format!("{login}{purpose}"), state]
        }
        Login::Telegram(chat) => {
            let state = chat.last_error.as_ref().map_or_else(|| state(None), |error| error.message.to_string());
            [chat.api_url.clone(), "telegram".to_owned(), format!("@{} in {}", chat.bot, chat.chat), state]
        }
        Login::Webhook(webhook) => {
            let state = webhook.last_error.as_ref().map_or_else(|| state(None), |error| error.message.to_string());
            [webhook.site.clone(), "webhook".to_owned(), String::new(), state]
        }
    }
}
