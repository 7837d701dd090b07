//! Commands for the connections to trackers and forges. `site` is any address on a site.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{
    AccountRole, Choice, Connected, Connection, ServiceId, ServiceInfo, ServiceLogin, TrackerLogin, TrackerRef,
};
use crate::poller::names;
use crate::secrets;
use crate::services::sites::{self, Address};
use crate::services::{SERVICES, http, login, remotes};
use crate::store::credentials;
use secrecy::ExposeSecret;

impl Api {
    /// The services that Orchai can connect to. It needs no database.
    pub fn services() -> Vec<ServiceInfo> {
        SERVICES.iter().map(|service| service.info()).collect()
    }

    pub fn list_services(&self) -> Result<Vec<ServiceInfo>> {
        Ok(Self::services())
    }

    pub fn list_connections(&self) -> Result<Vec<Connection>> {
        self.cx.store.read(credentials::list)
    }

    /// The service that runs at an address, if the address or a stored login shows that.
    pub fn recognize_service(&self, url: &str) -> Result<Option<ServiceId>> {
        let Ok(url) = sites::parse(url) else { return Ok(None) };
        Ok(sites::find(&self.list_connections()?, &url).map(|address| address.service.id().into()))
    }

    /// Stores the login only if the site accepts it.
    pub async fn log_in(&self, login: ServiceLogin) -> Result<Connected> {
        let connected = login::log_in(&self.cx, login).await?;
        remotes::refresh_all(&self.cx).await.map(|()| connected)
    }

    /// Tests a stored login, even one that was refused. If it works, Orchai uses it again.
    pub async fn test_connection(&self, site: &str, role: AccountRole) -> Result<Connected> {
        let address = self.logged_in_site(site)?;
        login::test(&self.cx, &address.service.id().into(), &address.site, role).await
    }

    /// Removes a login. Its trackers stay, and wait for a new one.
    pub async fn remove_connection(&self, site: &str, role: AccountRole) -> Result<()> {
        let address = self.logged_in_site(site)?;
        login::log_out(&self.cx, &address.service.id().into(), &address.site, role).await?;
        remotes::refresh_all(&self.cx).await?;
        self.forget_unused_key().await
    }

    /// Searches for users by part of a name or login. On some services only a whole login matches.
    pub async fn search_users(&self, site: &str, query: &str) -> Result<Vec<Choice>> {
        names::search_users(&self.cx, site, query).await
    }

    /// The users with these logins. An unknown one is an error.
    pub async fn find_users(&self, site: &str, logins: &[String]) -> Result<Vec<Choice>> {
        names::users(&self.cx, site, logins).await
    }

    /// Stores the token if the site accepts it, and returns the tracker at the address, which the account can read.
    pub async fn connect_tracker(
        &self,
        TrackerLogin { url, secret, service, username }: TrackerLogin,
    ) -> Result<TrackerRef> {
        let known = match (sites::resolve(&self.cx, &url), &service) {
            (Ok(address), Some(chosen)) if *chosen != address.service.id() => None,
            (Err(_), Some(_)) => None,
            (address, _) => Some(address?),
        };
        // The token is not stored for an address that names no tracker.
        known.as_ref().map(Address::tracker).transpose()?;
        if !secret.expose_secret().trim().is_empty() || known.is_none() {
            let is_there = |it: &Connection| {
                known.as_ref().is_some_and(|known| known.site == it.site_url) && it.role == AccountRole::Main
            };
            let before = self.list_connections()?.into_iter().find(is_there);
            let service = service
                .or_else(|| Some(known.as_ref()?.service.id().into()))
                .ok_or_else(|| Error::internal("no service"))?;
            let url = Some(url.clone());
            let ca_file = before.and_then(|before| before.ca_file);
            self.log_in(ServiceLogin {
                service,
                url,
                username,
                secret: Some(secret),
                role: AccountRole::Main,
                ca_file,
            })
            .await?;
        }
        let needs_login = |error: &Error| matches!(error.code, ErrorCode::NotLoggedIn | ErrorCode::BadCredential);
        let with_hint =
            |error: Error| if needs_login(&error) { error.with_hint(msg!("key-for-other-site-hint")) } else { error };
        let tracker = self.resolve_tracker_url(&url).await.map_err(with_hint)?;
        self.get_tracker_fields(&tracker).await.map(|_| tracker)
    }

    /// Drops the key that encrypts credentials, if the last of them has gone.
    pub(super) async fn forget_unused_key(&self) -> Result<()> {
        let in_use = !self.cx.store.read(credentials::all_sealed)?.is_empty();
        if in_use { Ok(()) } else { secrets::forget_key(&self.cx).await }
    }

    pub(super) fn logged_in_site(&self, typed: &str) -> Result<Address> {
        let url = sites::parse(typed)?;
        let (site, ids): (_, Vec<_>) = (http::origin(&url), SERVICES.iter().map(|service| service.id()).collect());
        let hint = msg!("log-in-hint", command = format!("orchai login {} {site}", ids.join("|")));
        sites::find(&self.list_connections()?, &url)
            .ok_or_else(|| Error::new(ErrorCode::NotLoggedIn, msg!("not-logged-in", site), hint))
    }
}
