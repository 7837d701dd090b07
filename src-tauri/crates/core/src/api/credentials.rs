//! Logins to Tuleap sites, and what can be listed there. `site` is any address on the site.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, TuleapAccount, TuleapItem, TuleapLogin, TuleapSite};
use crate::store::credentials;
use crate::tuleap;

impl Api {
    /// Stores the login only if the site accepts it.
    pub async fn set_tuleap_credentials(&self, login: TuleapLogin) -> Result<TuleapAccount> {
        tuleap::login::log_in(&self.cx, login).await
    }

    /// Tries `login` without storing it, or else the stored login of `site`, or else that of the only site.
    pub async fn test_tuleap_connection(
        &self,
        login: Option<TuleapLogin>,
        site: Option<&str>,
    ) -> Result<TuleapAccount> {
        match (login, site, &self.list_tuleap_sites()?[..]) {
            (Some(login), _, _) => tuleap::login::test_typed(login).await,
            (None, Some(site), _) => tuleap::login::test_stored(&self.cx, site).await,
            (None, None, [only]) => tuleap::login::test_stored(&self.cx, &only.url).await,
            (None, None, _) => Err(Error::invalid(msg!("tuleap-site-not-named"), msg!("tuleap-site-not-named-hint"))),
        }
    }

    pub fn list_tuleap_sites(&self) -> Result<Vec<TuleapSite>> {
        self.cx.store.read(credentials::list)
    }

    /// Removes the login to a site. Its trackers stay, and wait for a new login.
    pub async fn remove_tuleap_credentials(&self, site: &str) -> Result<()> {
        tuleap::login::log_out(&self.cx, site)?;
        self.forget_unused_key().await
    }

    /// Drops the key that encrypts credentials, if the last of them has gone.
    pub(super) async fn forget_unused_key(&self) -> Result<()> {
        let in_use = !self.cx.store.read(credentials::all_sealed)?.is_empty();
        if in_use { Ok(()) } else { crate::secrets::forget_key(&self.cx).await }
    }

    pub async fn list_tuleap_projects(&self, site: &str) -> Result<Vec<TuleapItem>> {
        tuleap::login::connect(&self.cx, site).await?.0.projects().await
    }

    pub async fn list_tuleap_trackers(&self, site: &str, project: u32) -> Result<Vec<TuleapItem>> {
        tuleap::login::connect(&self.cx, site).await?.0.trackers(project).await
    }

    /// Searches for users by part of a name or login. On GitHub, or with fewer than three characters, only a whole
    /// login matches.
    pub async fn search_tuleap_users(&self, site: &str, query: &str) -> Result<Vec<Choice>> {
        crate::poller::names::search_users(&self.cx, site, query).await
    }

    /// The users with these logins. An unknown one is an error.
    pub async fn find_tuleap_users(&self, site: &str, logins: &[String]) -> Result<Vec<Choice>> {
        crate::poller::names::users(&self.cx, site, logins).await
    }
}
