//! Logging in, and connecting as a stored account. A token only ever goes to the API that it was given for.

use super::client::{Client, Session};
use super::failure::Failure;
use super::rate_limiter::{RateLimiter, Request};
use super::wire::User;
use super::{address, token};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{GithubAccount, GithubLogin, GithubRole, Timestamp};
use crate::secrets;
use crate::store::github::accounts::{self, Stored};
use crate::web;
use reqwest::Method;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};
use tokio::sync::Mutex;

type Sessions = HashMap<(PathBuf, String, GithubRole), Arc<Session>>;

/// The sessions, by data folder, site and role. All requests of a process that use one token share one queue.
static SESSIONS: LazyLock<Mutex<Sessions>> = LazyLock::new(Mutex::default);

pub async fn connect(cx: &Context, site: &str, role: GithubRole) -> Result<Client> {
    let stored = stored(cx, site, role)?;
    let GithubAccount { site_url, rejected_at, .. } = &stored.account;
    if rejected_at.is_some() {
        let message = msg!("github-token-refused", site = site_url);
        return Err(Error::new(ErrorCode::BadCredential, message, log_in_hint(site_url, role)));
    }
    let key = (cx.host.data_dir.clone(), site_url.clone(), role);
    let mut sessions = SESSIONS.lock().await;
    let session = match sessions.get(&key) {
        Some(known) if known.stored == stored && !known.is_refused.load(Ordering::Relaxed) => known.clone(),
        _ => {
            let rate_limiter = rate_limiter(cx, &stored).await?;
            if stored.sealed.is_none() {
                ensure_same_user(&rate_limiter, &stored).await?;
            }
            Arc::new(Session::new(stored, rate_limiter))
        }
    };
    sessions.insert(key, session.clone());
    Ok(Client::new(cx.store.clone(), session))
}

/// Whether the address is on github.com, or on a site that Orchai has an account for.
pub fn is_github(cx: &Context, address: &str) -> Result<bool> {
    let Ok(site) = address::site(address) else { return Ok(false) };
    Ok(site == address::PUBLIC_SITE || has_account(cx, &site, GithubRole::Main)?)
}

pub fn has_account(cx: &Context, site: &str, role: GithubRole) -> Result<bool> {
    Ok(cx.store.read(|db| accounts::find(db, site, role))?.is_some())
}

/// Stores the login if GitHub accepts it, so that a typing mistake never replaces one that works.
pub async fn log_in(cx: &Context, login: GithubLogin) -> Result<GithubAccount> {
    let api_url = address::api(login.api_url.as_deref())?;
    let token = match &login.token {
        Some(typed) => token::tidy(typed)?,
        None => token::from_gh(&cx.host, &api_url).await?,
    };
    let ca_file = web::ca_file(login.ca_file)?;
    let rate_limiter = RateLimiter::new(&api_url, token, ca_file.as_deref(), web::Backoff::of(&cx.host))?;
    let user = identify(&rate_limiter).await?;
    let site_url = address::site(&user.html_url).or_else(|_| address::site(&api_url))?;
    let main = cx.store.read(|db| accounts::find(db, &site_url, GithubRole::Main))?;
    if login.role == GithubRole::Reviewer && main.is_some_and(|main| main.user_id == user.id) {
        return Err(Error::invalid(
            msg!("github-reviewer-is-author", login = user.login),
            msg!("github-reviewer-is-author-hint"),
        ));
    }
    let sealed = match login.token {
        Some(_) => Some(secrets::seal(cx, &api_url, &rate_limiter.token).await?),
        None => None,
    };
    let account = GithubAccount {
        site_url,
        api_url,
        role: login.role,
        login: user.login,
        from_gh: sealed.is_none(),
        ca_file,
        rejected_at: None,
        updated_at: Timestamp::now(),
    };
    save(cx, Stored { account, user_id: user.id, sealed })
}

/// Tests the stored token, even if it was refused earlier. If it works, Orchai starts to use it again.
pub async fn test(cx: &Context, site: &str, role: GithubRole) -> Result<GithubAccount> {
    let stored = stored(cx, site, role)?;
    let User { login, .. } = ensure_same_user(&rate_limiter(cx, &stored).await?, &stored).await?;
    let account = GithubAccount { login, rejected_at: None, updated_at: Timestamp::now(), ..stored.account };
    save(cx, Stored { account, ..stored })
}

pub async fn log_out(cx: &Context, site: &str, role: GithubRole) -> Result<()> {
    let stored = stored(cx, site, role)?;
    cx.store.write(|db| accounts::remove(db, &stored))?;
    SESSIONS.lock().await.remove(&(cx.host.data_dir.clone(), stored.account.site_url, role));
    Ok(())
}

fn save(cx: &Context, stored: Stored) -> Result<GithubAccount> {
    cx.store.write(|db| accounts::save(db, &stored))?;
    Ok(stored.account)
}

fn stored(cx: &Context, site: &str, role: GithubRole) -> Result<Stored> {
    let site = address::site(site)?;
    cx.store
        .read(|db| accounts::find(db, &site, role))?
        .ok_or_else(|| Error::new(ErrorCode::NotLoggedIn, msg!("not-logged-in", site), log_in_hint(&site, role)))
}

fn log_in_hint(site: &str, role: GithubRole) -> Message {
    let api = if site == address::PUBLIC_SITE { String::new() } else { format!(" --api-url {site}") };
    let reviewer = if role == GithubRole::Reviewer { " --reviewer" } else { "" };
    msg!("github-log-in-hint", command = format!("orchai login github{api}{reviewer}"))
}

async fn rate_limiter(cx: &Context, stored: &Stored) -> Result<RateLimiter> {
    let api = &stored.account.api_url;
    let token = match &stored.sealed {
        Some(sealed) => secrets::unseal(cx, api, sealed).await?,
        None => token::from_gh(&cx.host, api).await?,
    };
    RateLimiter::new(api, token, stored.account.ca_file.as_deref(), web::Backoff::of(&cx.host))
}

async fn identify(rate_limiter: &RateLimiter) -> Result<User> {
    let url = format!("{}/user", rate_limiter.api);
    let reply = rate_limiter
        .send(&Request { method: Method::GET, url: &url, body: None, etag: None, waits_on_rate_limit: false })
        .await?;
    let user = web::parse_json(&reply.body).ok().filter(|_| reply.status == 200);
    user.ok_or_else(|| match reply.status {
        404 => Error::new(
            ErrorCode::TrackerFailed,
            msg!("github-wrong-api", api = rate_limiter.api),
            msg!("github-wrong-api-hint"),
        ),
        status => Failure::refused(&rate_limiter.api, &msg!("action-log-in"), status, &reply.body, None).into(),
    })
}

/// Fails if the token now belongs to another user. `gh` can be switched to an account that Orchai was never asked to
/// use.
async fn ensure_same_user(rate_limiter: &RateLimiter, stored: &Stored) -> Result<User> {
    let (user, account) = (identify(rate_limiter).await?, &stored.account);
    if user.id == stored.user_id {
        return Ok(user);
    }
    Err(Error::new(
        ErrorCode::BadCredential,
        msg!("gh-account-changed", current = user.login, expected = account.login),
        msg!("gh-account-changed-hint", hint = log_in_hint(&account.site_url, account.role)),
    ))
}
