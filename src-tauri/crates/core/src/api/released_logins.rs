//! The commands for Tuleap's and GitHub's logins that release 0.1.0 had. They work on the same connections as the
//! commands for all services. `site` is any address on a site.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{AccountRole, Choice, Connected, Connection, GithubLogin, TuleapItem, TuleapLogin, TuleapSite};
use crate::services::login;
use crate::services::tuleap::Site;

impl Api {
    pub async fn set_tuleap_credentials(&self, login: TuleapLogin) -> Result<Connected> {
        self.log_in(login.into()).await
    }

    /// Tries `login` without storing it, or else the stored login of `site`, or else that of the only site.
    pub async fn test_tuleap_connection(&self, login: Option<TuleapLogin>, site: Option<&str>) -> Result<Connected> {
        match (login, site, &self.list_tuleap_sites()?[..]) {
            (Some(login), _, _) => login::try_login(&self.cx, login.into()).await,
            (None, Some(site), _) => self.test_connection(site, AccountRole::Main).await,
            (None, None, [only]) => self.test_connection(&only.url, AccountRole::Main).await,
            (None, None, _) => Err(Error::invalid(msg!("site-not-named", service = "Tuleap"), msg!("address-hint"))),
        }
    }

    pub fn list_tuleap_sites(&self) -> Result<Vec<TuleapSite>> {
        Ok(self.list_connections()?.into_iter().filter(|it| it.service == "tuleap").map(Into::into).collect())
    }

    pub async fn remove_tuleap_credentials(&self, site: &str) -> Result<()> {
        self.remove_connection(site, AccountRole::Main).await
    }

    pub async fn list_tuleap_projects(&self, site: &str) -> Result<Vec<TuleapItem>> {
        self.tuleap_site(site).await?.projects().await
    }

    pub async fn list_tuleap_trackers(&self, site: &str, project: u32) -> Result<Vec<TuleapItem>> {
        self.tuleap_site(site).await?.trackers(project).await
    }

    pub async fn search_tuleap_users(&self, site: &str, query: &str) -> Result<Vec<Choice>> {
        self.search_users(site, query).await
    }

    pub async fn set_github_credentials(&self, login: GithubLogin) -> Result<Connected> {
        self.log_in(login.into()).await
    }

    pub fn list_github_accounts(&self) -> Result<Vec<Connection>> {
        Ok(self.list_connections()?.into_iter().filter(|it| it.service == "github").collect())
    }

    pub async fn test_github_connection(&self, site: &str, role: AccountRole) -> Result<Connected> {
        self.test_connection(site, role).await
    }

    pub async fn remove_github_credentials(&self, site: &str, role: AccountRole) -> Result<()> {
        self.remove_connection(site, role).await
    }

    async fn tuleap_site(&self, typed: &str) -> Result<Site> {
        let site = self.logged_in_site(typed)?.site;
        Site::open(login::connect(&self.cx, &"tuleap".into(), &site, AccountRole::Main).await?).await
    }
}
