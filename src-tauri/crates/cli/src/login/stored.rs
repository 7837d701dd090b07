//! Listing, trying and forgetting the stored logins.

use super::{on_github, on_telegram, on_tuleap, on_webhook, role};
use crate::output;
use crate::session::Session;
use orchai_core::message::msg;
use orchai_core::model::{GithubAccount, GithubRole, TelegramChat, Timestamp, TuleapSite, Webhook};
use orchai_core::{Api, Error, Result};
use serde::Serialize;

#[derive(clap::Args)]
pub struct Which {
    /// Any address on the site, "telegram" or "webhook". `test` needs none when there is one login
    site: Option<String>,
    /// The second account on a GitHub site
    #[arg(long, requires = "site")]
    reviewer: bool,
}

#[derive(Serialize)]
#[serde(tag = "service", rename_all = "snake_case")]
enum Login {
    Tuleap(TuleapSite),
    Github(GithubAccount),
    Telegram(TelegramChat),
    Webhook(Webhook),
}

enum Target {
    Tuleap(String),
    Github(String, GithubRole),
    Telegram,
    Webhook,
}

pub fn list(session: &Session) -> Result<()> {
    session.print(&logins(&session.api)?, |logins| match &logins[..] {
        [] => "Orchai is logged in nowhere. Log in with `orchai login tuleap URL` or `orchai login github`.".to_owned(),
        logins => output::table(["SITE", "LOGIN", "STATE"], logins.iter().map(row)),
    });
    Ok(())
}

pub async fn test(session: &Session, which: &Which) -> Result<()> {
    let api = &session.api;
    match which.target(api)? {
        Target::Tuleap(site) => session.print(&api.test_tuleap_connection(None, Some(&site)).await?, on_tuleap),
        Target::Github(site, role) => session.print(&api.test_github_connection(&site, role).await?, on_github),
        Target::Telegram => session.print(&api.test_telegram().await?, on_telegram),
        Target::Webhook => session.print(&api.test_webhook().await?, on_webhook),
    }
    Ok(())
}

pub async fn remove(session: &Session, which: &Which) -> Result<()> {
    let api = &session.api;
    match which.target(api)? {
        Target::Tuleap(site) => api.remove_tuleap_credentials(&site).await?,
        Target::Github(site, role) => api.remove_github_credentials(&site, role).await?,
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
            (Some(site), _) if self.reviewer || api.is_github(site)? => {
                Target::Github(site.clone(), role(self.reviewer))
            }
            (Some(site), _) => Target::Tuleap(site.clone()),
            (None, [Login::Tuleap(site)]) => Target::Tuleap(site.url.clone()),
            (None, [Login::Github(account)]) => Target::Github(account.site_url.clone(), account.role),
            (None, [Login::Telegram(_)]) => Target::Telegram,
            (None, [Login::Webhook(_)]) => Target::Webhook,
            (None, _) => return Err(Error::invalid(msg!("cli-no-site"), msg!("cli-no-site-hint"))),
        })
    }
}

fn logins(api: &Api) -> Result<Vec<Login>> {
    let tuleap = api.list_tuleap_sites()?.into_iter().map(Login::Tuleap);
    let github = api.list_github_accounts()?.into_iter().map(Login::Github);
    Ok(tuleap
        .chain(github)
        .chain(api.get_telegram()?.map(Login::Telegram))
        .chain(api.get_webhook()?.map(Login::Webhook))
        .collect())
}

fn row(login: &Login) -> [String; 3] {
    let state = |rejected_at: Option<Timestamp>| {
        rejected_at.map_or_else(|| "stored".to_owned(), |at| format!("refused on {}", output::local_time(at)))
    };
    match login {
        Login::Tuleap(site) => [
            site.url.clone(),
            site.username.clone().unwrap_or_else(|| "access key".to_owned()),
            state(site.rejected_at),
        ],
        Login::Github(account) => {
            let purpose = if account.role == GithubRole::Reviewer { " (reviews)" } else { "" };
            let state = if account.from_gh { "from gh".to_owned() } else { state(account.rejected_at) };
            [account.site_url.clone(), format!("{}{purpose}", account.login), state]
        }
        Login::Telegram(chat) => {
            let state = chat.last_error.as_ref().map_or_else(|| state(None), |error| error.message.to_string());
            ["telegram".to_owned(), format!("@{} in {}", chat.bot, chat.chat), state]
        }
        Login::Webhook(webhook) => {
            let state = webhook.last_error.as_ref().map_or_else(|| state(None), |error| error.message.to_string());
            ["webhook".to_owned(), webhook.site.clone(), state]
        }
    }
}
