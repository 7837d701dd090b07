//! Accounts on GitHub. `site` is any address on the site or its API.

use super::Api;
use crate::error::Result;
use crate::github::login;
use crate::model::{GithubAccount, GithubLogin, GithubRole};
use crate::store::github::accounts;

impl Api {
    /// Stores the login only if GitHub accepts it.
    pub async fn set_github_credentials(&self, login: GithubLogin) -> Result<GithubAccount> {
        login::log_in(&self.cx, login).await
    }

    pub fn list_github_accounts(&self) -> Result<Vec<GithubAccount>> {
        self.cx.store.read(accounts::list)
    }

    /// Whether the address is on github.com, or on a GitHub site that Orchai is logged in to.
    pub fn is_github(&self, address: &str) -> Result<bool> {
        login::is_github(&self.cx, address)
    }

    pub async fn test_github_connection(&self, site: &str, role: GithubRole) -> Result<GithubAccount> {
        login::test(&self.cx, site, role).await
    }

    /// Removes an account. Its trackers stay, and wait for a new login.
    pub async fn remove_github_credentials(&self, site: &str, role: GithubRole) -> Result<()> {
        login::log_out(&self.cx, site, role).await?;
        self.forget_unused_key().await
    }
}
