//! Logging in, and connecting as a stored account. A secret only ever goes to the API that it was given for. Once a
//! site has refused it, it is not sent again, because repeated failures may lock the account.

use super::http::{self, Client, Credential, Failure, Session};
use super::{Endpoint, Identity, Location, Service, Tracker, github, named, sites};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{AccountRole, Connected, Connection, ServiceId, ServiceLogin, Timestamp, TrackerRef, UsernameField};
use crate::secrets;
use crate::store::credentials::{self, Stored};
use secrecy::{ExposeSecret, SecretString};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use tokio::sync::Mutex;

type Sessions = HashMap<(PathBuf, String, AccountRole), Arc<Session>>;

/// The sessions, by data folder, site and role. All requests of a process that use one secret share its rate limit.
static SESSIONS: LazyLock<Mutex<Sessions>> = LazyLock::new(Mutex::default);

/// Returns a client for a stored account.
pub async fn connect(cx: &Context, service: &ServiceId, site: &str, role: AccountRole) -> Result<Client> {
    let stored = stored(cx, service, site, role)?;
    if stored.connection.rejected_at.is_some() {
        return Err(Error::new(
            ErrorCode::BadCredential,
            msg!("credential-refused", site),
            log_in_hint(service, site, role),
        ));
    }
    let key = (cx.host.data_dir.clone(), site.to_owned(), role);
    let known = SESSIONS.lock().await.get(&key).filter(|known| known.serves(&stored)).cloned();
    if let Some(session) = known {
        return Ok(Client::new(cx.store.clone(), session));
    }
    // The lock is not held meanwhile: the keyring, `gh` or the site may hang, and other sites must not wait for that.
    let mut session = open_session(cx, &stored).await?;
    if stored.sealed.is_none() {
        identify_again(&Client::new(cx.store.clone(), session.clone()), &stored).await?;
    }
    let mut sessions = SESSIONS.lock().await;
    session = sessions.get(&key).filter(|known| known.serves(&stored)).cloned().unwrap_or(session);
    sessions.insert(key, session.clone());
    Ok(Client::new(cx.store.clone(), session))
}

/// What a request does about a long rate limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnRateLimit {
    Wait,
    /// For when a person or a step is waiting for the answer.
    Fail,
}

pub async fn open_tracker(cx: &Context, tracker: &TrackerRef, on_limit: OnRateLimit) -> Result<Box<dyn Tracker>> {
    let client = connect(cx, &tracker.service, &tracker.site_url, AccountRole::Main).await?;
    let client = if on_limit == OnRateLimit::Wait { client } else { client.without_long_waits() };
    let location = Location { key: Some(tracker.key.clone()), name: tracker.name.clone(), ticket: None };
    let opened = named(&tracker.service)?.open_tracker(client, &location).await?;
    if opened.details().reference.is(tracker) {
        return Ok(opened);
    }
    let message = msg!("tracker-replaced", name = location.name.unwrap_or_default(), site = tracker.site_url);
    Err(Error::new(ErrorCode::NotFound, message, msg!("tracker-replaced-hint")))
}

impl sites::Address {
    /// A client of the site's main account, for a person who is waiting.
    pub async fn connect(&self, cx: &Context) -> Result<Client> {
        Ok(connect(cx, &self.service.id().into(), &self.site, AccountRole::Main).await?.without_long_waits())
    }
}

/// Stores the login if the site accepts it, so that a typing mistake never replaces one that works.
pub async fn log_in(cx: &Context, login: ServiceLogin) -> Result<Connected> {
    let (connection, identity, credential) = try_endpoints(cx, login).await?;
    let main =
        cx.store.read(|db| credentials::find(db, &connection.service, &connection.site_url, AccountRole::Main))?;
    if connection.role == AccountRole::Reviewer && main.is_some_and(|main| main.user_id == identity.user_id) {
        let message = msg!("reviewer-account-is-author", login = identity.login);
        return Err(Error::invalid(message, msg!("reviewer-account-is-author-hint")));
    }
    let sealed = match connection.from_gh {
        true => None,
        false => Some(secrets::seal(cx, &connection.api_url, &credential.secret).await?),
    };
    save(cx, connection, identity, sealed)
}

/// Tries a login, and stores nothing.
pub async fn try_login(cx: &Context, login: ServiceLogin) -> Result<Connected> {
    let (connection, identity, _) = try_endpoints(cx, login).await?;
    Ok(connected(connection, identity))
}

/// Tests a stored account, even if it was refused earlier. If it works, Orchai starts to use it again.
pub async fn test(cx: &Context, service: &ServiceId, site: &str, role: AccountRole) -> Result<Connected> {
    let stored = stored(cx, service, site, role)?;
    let identity = identify_again(&Client::new(cx.store.clone(), open_session(cx, &stored).await?), &stored).await?;
    let connection = Connection {
        login: identity.login.clone(),
        rejected_at: None,
        updated_at: Timestamp::now(),
        ..stored.connection
    };
    save(cx, connection, identity, stored.sealed)
}

pub async fn log_out(cx: &Context, service: &ServiceId, site: &str, role: AccountRole) -> Result<()> {
    let stored = cx.store.read(|db| credentials::find(db, service, site, role))?;
    let stored = stored.ok_or_else(|| Error::not_found(msg!("item-login", site)))?;
    cx.store.write(|db| credentials::remove(db, &stored))?;
    SESSIONS.lock().await.remove(&(cx.host.data_dir.clone(), site.to_owned(), role));
    Ok(())
}

fn save(cx: &Context, connection: Connection, identity: Identity, sealed: Option<String>) -> Result<Connected> {
    let stored = Stored { connection, user_id: identity.user_id.clone(), sealed };
    cx.store.write(|db| credentials::save(db, &stored))?;
    Ok(connected(stored.connection, identity))
}

fn connected(connection: Connection, identity: Identity) -> Connected {
    Connected {
        connection,
        display_name: identity.display_name.unwrap_or(identity.login),
        key_expires_at: identity.key_expires_at,
    }
}

/// Finds the endpoint at which the site accepts the login.
async fn try_endpoints(cx: &Context, login: ServiceLogin) -> Result<(Connection, Identity, Credential)> {
    let (service, filled) =
        (named(&login.service)?, |text: Option<String>| Some(text?.trim().to_owned()).filter(|text| !text.is_empty()));
    let info = service.info();
    if login.role == AccountRole::Reviewer && !info.takes_reviewer_account() {
        return Err(Error::invalid(msg!("no-reviewer-account", service = info.name), msg!("leave-out-hint")));
    }
    let url = filled(login.url).or(info.default_site.clone());
    let url = sites::parse(
        &url.ok_or_else(|| Error::invalid(msg!("site-not-named", service = info.name), msg!("address-hint")))?,
    )?;
    let username = filled(login.username).filter(|_| info.username != UsernameField::None);
    let mut endpoints = service.endpoints(&url, username.as_deref()).await?;
    if let Some(known) = stored_endpoint(cx, &login.service, &url)?.filter(|known| !endpoints.contains(known)) {
        endpoints.insert(0, known);
    }
    let is_password = username.is_some() && info.username == UsernameField::LoginForPassword;
    let secret = match (&login.secret, endpoints.first()) {
        // A password may begin or end with a space.
        (Some(typed), _) if is_password && !typed.expose_secret().is_empty() => typed.clone(),
        (None, Some(endpoint)) if info.works_with_gh => github::token_from_gh(&cx.host, &endpoint.api_url).await?,
        (typed, _) => tidy_token(typed.as_ref().map_or("", |typed| typed.expose_secret()), &info.token_hint)?,
    };
    let (credential, ca_file) = (Credential { username, secret }, http::ca_file(login.ca_file)?);
    let at = |Endpoint { site_url, api_url }, account: &str| Connection {
        service: login.service.clone(),
        site_url,
        api_url,
        role: login.role,
        login: account.to_owned(),
        username: credential.username.clone(),
        from_gh: login.secret.is_none(),
        ca_file: ca_file.clone(),
        rejected_at: None,
        updated_at: Timestamp::now(),
    };
    let mut failures = Vec::new();
    for endpoint in endpoints {
        let unstored = Stored { connection: at(endpoint.clone(), ""), user_id: String::new(), sealed: None };
        let session = Session::new(cx, service, unstored, credential.clone())?;
        match service.identify(&Client::new(cx.store.clone(), Arc::new(session)).without_retries()).await {
            Ok(mut identity) => {
                let connection = at(identity.endpoint.take().unwrap_or(endpoint), &identity.login);
                return Ok((connection, identity, credential));
            }
            // The site is in trouble, so what the other endpoints answer would mean nothing.
            Err(failure) if failure.status.is_some_and(|status| status >= 500) => return Err(failure.into()),
            Err(failure) => failures.push(failure),
        }
    }
    Err(most_useful_error(service, &url, failures))
}

/// The API of an earlier login to the site. It may be on a host that the site's address doesn't show.
fn stored_endpoint(cx: &Context, service: &ServiceId, url: &url::Url) -> Result<Option<Endpoint>> {
    let is_elsewhere = |it: &Connection| !it.api_url.starts_with(&it.site_url);
    let mut stored = cx.store.read(credentials::list)?.into_iter().filter(is_elsewhere);
    let found = stored.find(|it| it.service == *service && sites::path_below(&it.site_url, url).is_some());
    Ok(found.map(|Connection { site_url, api_url, .. }| Endpoint { site_url, api_url }))
}

/// A refusal by the service says more than an answer from an address where the service is not.
fn most_useful_error(service: &dyn Service, url: &url::Url, mut failures: Vec<Failure>) -> Error {
    let (info, refusal) = (service.info(), failures.iter().position(|failure| failure.is(401) || failure.is(403)));
    match refusal.map(|place| failures.swap_remove(place)).or_else(|| failures.pop()) {
        Some(failure) if refusal.is_some() && info.username != UsernameField::LoginForPassword => {
            Error::from(failure).with_hint(info.token_hint)
        }
        Some(failure) if !failure.is(404) && !failure.is_from_proxy() => failure.into(),
        Some(_) | None => {
            let message = msg!("service-not-there", site = http::base(url), service = info.name);
            Error::new(ErrorCode::TrackerFailed, message, msg!("service-not-there-hint"))
        }
    }
}

/// Reads a token as it is pasted. `hint` says where to get one.
pub(super) fn tidy_token(typed: &str, hint: &Message) -> Result<SecretString> {
    let token = typed.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if token.is_empty() {
        return Err(Error::invalid(msg!("token-empty"), hint.clone()));
    }
    if !token.chars().all(|c| c.is_ascii_graphic()) {
        return Err(Error::invalid(msg!("token-invalid"), hint.clone()));
    }
    Ok(token.into())
}

fn stored(cx: &Context, service: &ServiceId, site: &str, role: AccountRole) -> Result<Stored> {
    let found = cx.store.read(|db| credentials::find(db, service, site, role))?;
    found.ok_or_else(|| {
        Error::new(ErrorCode::NotLoggedIn, msg!("not-logged-in", site), log_in_hint(service, site, role))
    })
}

fn log_in_hint(service: &ServiceId, site: &str, role: AccountRole) -> Message {
    let reviewer = if role == AccountRole::Reviewer { " --reviewer" } else { "" };
    msg!("log-in-hint", command = format!("orchai login {} {site}{reviewer}", service.0))
}

async fn open_session(cx: &Context, stored: &Stored) -> Result<Arc<Session>> {
    let Connection { service, api_url, username, .. } = &stored.connection;
    let secret = match &stored.sealed {
        Some(sealed) => secrets::unseal(cx, api_url, sealed).await?,
        None => github::token_from_gh(&cx.host, api_url).await?,
    };
    let credential = Credential { username: username.clone(), secret };
    Session::new(cx, named(service)?, stored.clone(), credential).map(Arc::new)
}

/// Fails if a token from `gh` now belongs to another user. `gh` can be switched to an account that Orchai was never
/// asked to use.
async fn identify_again(client: &Client, stored: &Stored) -> Result<Identity> {
    let Connection { service, site_url, role, login, .. } = &stored.connection;
    let identity = named(service)?.identify(&client.clone().without_retries()).await?;
    if stored.sealed.is_some() || identity.user_id == stored.user_id {
        return Ok(identity);
    }
    Err(Error::new(
        ErrorCode::BadCredential,
        msg!("gh-account-changed", current = identity.login, expected = login),
        msg!("gh-account-changed-hint", hint = log_in_hint(service, site_url, *role)),
    ))
}
