//! Logs in to a Tuleap site. Once the site has refused the credential, Orchai stops using it, because repeated failures
//! may lock the account.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{Timestamp, TuleapAccount, TuleapLogin, TuleapSite};
use crate::store::{Db, credentials, trackers};
use crate::tuleap::address;
use crate::tuleap::{Access, Client, Identity};
use crate::{notifier, secrets, web};
use secrecy::ExposeSecret;
use std::collections::BTreeSet;

/// Returns a client for the site, after checking that the site accepts the stored login.
pub async fn connect(cx: &Context, site: &str) -> Result<(Client, Identity)> {
    let (site, sealed) = stored(cx, site)?;
    if site.rejected_at.is_some() {
        return Err(Error::new(
            ErrorCode::BadCredential,
            msg!("credential-refused", site = site.url),
            log_in_hint(&site.url),
        ));
    }
    let client = client(cx, site, sealed).await?;
    let identity = client.identify().await?;
    Ok((client, identity))
}

/// Stores the login if the site accepts it, so that a typing mistake never replaces one that works.
pub async fn log_in(cx: &Context, login: TuleapLogin) -> Result<TuleapAccount> {
    let access = tidy(login)?;
    let account = account(&Client::new(access.clone(), |_| ())?).await?;
    let sealed = secrets::seal(cx, &access.site, &access.secret).await?;
    let Access { site: url, username, ca_file, .. } = access;
    let site = TuleapSite { url, username, ca_file, rejected_at: None, updated_at: Timestamp::now() };
    cx.store.write(|db| credentials::save(db, &site, &sealed))?;
    Ok(account)
}

pub fn log_out(cx: &Context, site: &str) -> Result<()> {
    let site = address::site(site)?;
    let removed = cx.store.write(|db| credentials::remove(db, &site))?;
    if removed { Ok(()) } else { Err(Error::not_found(msg!("item-login", site))) }
}

pub async fn test_typed(login: TuleapLogin) -> Result<TuleapAccount> {
    account(&Client::new(tidy(login)?, |_| ())?).await
}

/// Tests the stored credential, even if it was refused earlier. If it works, polling resumes.
pub async fn test_stored(cx: &Context, site: &str) -> Result<TuleapAccount> {
    let (site, sealed) = stored(cx, site)?;
    let account = account(&client(cx, site, sealed).await?).await?;
    cx.store.write(|db| credentials::mark_accepted(db, &account.site_url))?;
    Ok(account)
}

fn stored(cx: &Context, site: &str) -> Result<(TuleapSite, String)> {
    let site = address::site(site)?;
    cx.store
        .read(|db| credentials::find(db, &site))?
        .ok_or_else(|| Error::new(ErrorCode::NotLoggedIn, msg!("not-logged-in", site), log_in_hint(&site)))
}

fn log_in_hint(site: &str) -> Message {
    msg!("tuleap-log-in-hint", site)
}

async fn client(cx: &Context, site: TuleapSite, sealed: String) -> Result<Client> {
    let TuleapSite { url, username, ca_file, .. } = site;
    let secret = secrets::unseal(cx, &url, &sealed).await?;
    let store = cx.store.clone();
    Client::new(Access { site: url.clone(), username, secret, ca_file }, move |refusal| {
        if let Err(error) = store.write(|db| stop_polling(db, &url, &sealed, refusal)) {
            tracing::error!(?error, site = url, "a refused credential could not be recorded");
        }
    })
}

fn stop_polling(db: &Db, site: &str, sealed: &str, refusal: &Error) -> Result<()> {
    if !credentials::mark_rejected(db, sealed)? {
        return Ok(());
    }
    let mut projects = BTreeSet::new();
    for tracker in trackers::list(db, None)?.into_iter().filter(|tracker| tracker.site_url == site) {
        trackers::record_failure(db, &tracker.id, refusal)?;
        projects.insert(tracker.project_id);
    }
    projects
        .iter()
        .try_for_each(|project| notifier::problem(db, project, &msg!("polling-stopped"), &refusal.to_message()))
}

async fn account(client: &Client) -> Result<TuleapAccount> {
    Ok(TuleapAccount {
        site_url: client.site().to_owned(),
        display_name: client.identify().await?.display_name,
        key_expires_at: client.key_expiry().await,
    })
}

fn tidy(login: TuleapLogin) -> Result<Access> {
    let site = address::site(&login.url)?;
    let username = login.username.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty());
    // A password may begin or end with a space; a key can't.
    let secret = if username.is_some() { login.secret } else { login.secret.expose_secret().trim().into() };
    if secret.expose_secret().is_empty() {
        return Err(Error::invalid(msg!("tuleap-no-secret"), msg!("tuleap-no-secret-hint")));
    }
    Ok(Access { site, username, secret, ca_file: web::ca_file(login.ca_file)? })
}
