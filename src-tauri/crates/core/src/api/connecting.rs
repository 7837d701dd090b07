//! Logs in and finds a tracker in one step, from a pasted address and key.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::github;
use crate::message::msg;
use crate::model::{GithubLogin, GithubRole, TrackerLogin, TrackerRef, TuleapLogin};
use crate::store::github::accounts;
use crate::tuleap;
use secrecy::ExposeSecret;

impl Api {
    /// Stores the key if the site accepts it, and returns the tracker at the address, which the account can read.
    pub async fn connect_tracker(&self, TrackerLogin { url, secret }: TrackerLogin) -> Result<TrackerRef> {
        // Finding the tracker first also means that the key is not stored for an address that names no tracker.
        let found = self.readable_tracker(&url).await;
        let needs_login = |error: &Error| matches!(error.code, ErrorCode::NotLoggedIn | ErrorCode::BadCredential);
        match found {
            Err(error) if error.code == ErrorCode::InvalidInput => return Err(error),
            _ if !secret.expose_secret().trim().is_empty() => {}
            Err(error) if needs_login(&error) => {
                return Err(error.with_hint(msg!("key-for-other-site-hint")));
            }
            found => return found,
        }
        if github::login::is_github(&self.cx, &url)? {
            let site = github::address::site(&url)?;
            let known = self.cx.store.read(|db| accounts::find(db, &site, GithubRole::Main))?;
            let (api_url, ca_file) = known.map_or((None, None), |it| (Some(it.account.api_url), it.account.ca_file));
            let login = GithubLogin { api_url, token: Some(secret), role: GithubRole::Main, ca_file };
            github::login::log_in(&self.cx, login).await?;
        } else {
            let site = crate::tuleap::address::site(&url)?;
            let known = self.list_tuleap_sites()?.into_iter().find(|known| known.url == site);
            let ca_file = known.and_then(|known| known.ca_file);
            tuleap::login::log_in(&self.cx, TuleapLogin { url: site, username: None, secret, ca_file }).await?;
        }
        self.readable_tracker(&url).await
    }

    async fn readable_tracker(&self, url: &str) -> Result<TrackerRef> {
        let tracker = self.resolve_tracker_url(url).await?;
        self.get_tracker_fields(&tracker).await?;
        Ok(tracker)
    }
}
