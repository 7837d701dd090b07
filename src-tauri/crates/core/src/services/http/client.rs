//! Reads and writes as one account. A read is tried again after a transient failure. A write is sent once.

use super::rate_limiter::RateLimiter;
use super::{Answered, Backoff, Credential, Dialect, Failure, ListBudget, Refusal, Reply, Request, parse_json};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{Choice, Connection, Timestamp, cut};
use crate::store::Store;
use crate::store::cached_answers::{self, Answer};
use crate::store::credentials::{self, Stored};
use reqwest::Method;
use secrecy::ExposeSecret;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long to cache "access denied". Such an answer has no ETag, so every new request would use quota.
const DENIAL_KEPT_FOR: Duration = Duration::from_secs(60 * 60);
const LONGEST_EXPLANATION: usize = 400;

/// What every client of one account has in common.
pub struct Session {
    stored: Stored,
    pub(super) rate_limiter: RateLimiter,
    is_refused: AtomicBool,
    denials: Mutex<HashMap<String, Instant>>,
    /// The server's clock in its last answer, and when that came.
    clock: Mutex<(Timestamp, Instant)>,
}

#[derive(Clone)]
pub struct Client {
    pub(super) store: Store,
    pub(super) session: Arc<Session>,
    waits_on_rate_limit: bool,
    tries: usize,
}

/// An answer that can be cached. Only the fields that a type has are stored.
pub trait Cacheable: Serialize + DeserializeOwned + Send {}

impl<T: Serialize + DeserializeOwned + Send> Cacheable for T {}

struct Page<T> {
    value: T,
    next: Option<String>,
    bytes: usize,
}

impl Session {
    pub fn new(cx: &Context, dialect: &'static dyn Dialect, stored: Stored, credential: Credential) -> Result<Self> {
        let Connection { api_url, ca_file, .. } = &stored.connection;
        Ok(Self {
            rate_limiter: RateLimiter::new(dialect, api_url, credential, ca_file.as_deref(), Backoff::of(&cx.host))?,
            stored,
            is_refused: AtomicBool::new(false),
            denials: Mutex::default(),
            clock: Mutex::new((Timestamp::now(), Instant::now())),
        })
    }

    /// Whether the session can still be used for this stored login.
    pub fn serves(&self, stored: &Stored) -> bool {
        self.stored == *stored && !self.is_refused.load(Ordering::Relaxed)
    }

    fn denials(&self) -> MutexGuard<'_, HashMap<String, Instant>> {
        let mut denials = self.denials.lock().unwrap_or_else(PoisonError::into_inner);
        denials.retain(|_, at| at.elapsed() < DENIAL_KEPT_FOR);
        denials
    }
}

impl Client {
    pub fn new(store: Store, session: Arc<Session>) -> Self {
        Self { store, tries: session.rate_limiter.dialect.rules().tries, session, waits_on_rate_limit: true }
    }

    /// Returns a client that fails instead of waiting for a long rate limit. Use it when a person is waiting for the
    /// answer.
    pub fn without_long_waits(self) -> Self {
        Self { waits_on_rate_limit: false, ..self }
    }

    /// Returns a client that sends each request once, and waits for no long rate limit.
    pub fn without_retries(self) -> Self {
        Self { tries: 1, ..self.without_long_waits() }
    }

    pub fn connection(&self) -> &Connection {
        &self.session.stored.connection
    }

    pub fn site(&self) -> &str {
        &self.connection().site_url
    }

    /// The account that the client acts as.
    pub fn account(&self) -> Choice {
        Choice { id: self.session.stored.user_id.clone(), label: self.connection().login.clone() }
    }

    pub fn credential(&self) -> &Credential {
        &self.session.rate_limiter.credential
    }

    pub fn backoff(&self) -> Backoff {
        self.session.rate_limiter.backoff
    }

    /// The server's clock now, worked out from its last answer.
    pub fn server_time(&self) -> Timestamp {
        let (then, read_at) = *self.session.clock.lock().unwrap_or_else(PoisonError::into_inner);
        Timestamp(then.0 + read_at.elapsed())
    }

    /// Reads one resource. `what` completes the error message "could not …".
    pub async fn get<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<T> {
        Ok(self.read(what, path, |_| false).await?.value)
    }

    /// Reads one resource. Returns None if it was deleted, or is hidden.
    pub async fn find<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Option<T>> {
        match self.get(what, path).await {
            Err(failure) if failure.is_gone() => Ok(None),
            found => found.map(Some),
        }
    }

    /// Reads one resource. Returns None if the account may not see it, and remembers that.
    pub async fn get_if_allowed<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Option<T>> {
        self.unless_denied(path, self.get(what, path)).await
    }

    /// Reads a whole list. It is empty if the account may not see it.
    pub async fn list_if_allowed<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Vec<T>> {
        Ok(self.unless_denied(path, self.list(what, path)).await?.unwrap_or_default())
    }

    pub async fn unless_denied<T>(&self, path: &str, read: impl Future<Output = Answered<T>>) -> Answered<Option<T>> {
        if self.session.denials().contains_key(path) {
            return Ok(None);
        }
        match read.await {
            Err(failure) if failure.is_denial() => {
                self.session.denials().insert(path.to_owned(), Instant::now());
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// Reads every page of a list, by its `Link` headers. A short page need not be the last.
    pub async fn list<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Vec<T>> {
        self.list_of::<Vec<T>, T>(what, path, ListBudget::new(self.site())).await
    }

    pub async fn list_comments<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Vec<T>> {
        self.list_of::<Vec<T>, T>(what, path, ListBudget::for_comments(self.site())).await
    }

    /// Reads every page of a list that comes wrapped in a `P`.
    pub async fn list_of<P, T>(&self, what: &Message, path: &str, mut budget: ListBudget<'_>) -> Answered<Vec<T>>
    where
        P: Cacheable + AsRef<[T]> + Into<Vec<T>>,
    {
        let (separator, (parameter, size)) =
            (if path.contains('?') { '&' } else { '?' }, self.dialect().rules().page_size);
        let (mut target, mut items) = (format!("{path}{separator}{parameter}={size}"), Vec::new());
        loop {
            let page: Page<P> = self.read(what, &target, |page: &P| page.as_ref().len() >= size).await?;
            budget.add_page(page.value.as_ref().len(), page.bytes)?;
            items.extend(page.value.into());
            match page.next {
                Some(next) => target = next,
                None => return Ok(items),
            }
        }
    }

    /// Sends a request that changes nothing, and returns its JSON and the size of that.
    pub async fn query(&self, what: &Message, request: &Request<'_>) -> Answered<(Value, usize)> {
        let reply = self.retry(|| self.send(what, request)).await?;
        Ok((parse_json(&reply.body).map_err(|_| self.refused(what, &reply))?, reply.body.len()))
    }

    /// Sends a change. An answer with no body reads as null.
    pub async fn write<T: DeserializeOwned>(
        &self,
        what: &Message,
        method: Method,
        path: &str,
        body: &Value,
    ) -> Answered<T> {
        let reply = self.send(what, &Request::with_body(method, path, body)).await?;
        let body = Some(reply.body.trim_ascii()).filter(|body| !body.is_empty());
        parse_json(body.unwrap_or(b"null")).map_err(|_| self.unreadable(what).into())
    }

    /// Repeats a request after a transient failure. Use it for a read, or for a write that is safe to repeat.
    pub async fn retry<T, F: Future<Output = Answered<T>>>(&self, request: impl FnMut() -> F) -> Answered<T> {
        self.backoff().retry(self.tries, request, Failure::is_transient).await
    }

    /// Sends a request once. Any status but a success is a failure.
    pub async fn send(&self, what: &Message, request: &Request<'_>) -> Answered<Reply> {
        let url = self.url(request.target).parse().map_err(|_| self.unreadable(what))?;
        let reply = self.session.rate_limiter.send(request, url, self.waits_on_rate_limit).await?;
        *self.session.clock.lock().unwrap_or_else(PoisonError::into_inner) = (reply.date(), Instant::now());
        if reply.status == 401 && self.dialect().refuses_credential(&request.method) {
            self.session.is_refused.store(true, Ordering::Relaxed);
            if let Some(sealed) = &self.session.stored.sealed {
                self.store.write(|db| credentials::mark_rejected(db, sealed))?;
            }
        }
        if matches!(reply.status, 200..=299 | 304) { Ok(reply) } else { Err(self.refused(what, &reply)) }
    }

    /// The error for an answer that lacks what the API always gives.
    pub fn unreadable(&self, what: &Message) -> Error {
        let message = msg!("service-answer-unreadable", action = what, site = self.site());
        Error::new(ErrorCode::Unreachable, message, msg!("try-later-hint"))
    }

    /// The failure for a reply that is an error, or is not from the API.
    pub fn refused(&self, what: &Message, reply: &Reply) -> Failure {
        let (site, status, credential) = (self.site(), reply.status, self.credential());
        let status_text = format!("status {status}");
        let said = match self.dialect().explanation(&reply.json()) {
            // Only an answer from the service itself, and not from a proxy, can mean that something is gone or forbidden.
            None if matches!(status, 403 | 404 | 410) => {
                return Failure { said: status_text, ..super::answered_by_proxy(site, status).into() };
            }
            None => status_text,
            // Some servers quote the token that they refuse.
            Some(said) => cut(&said.replace(credential.secret.expose_secret(), "…"), LONGEST_EXPLANATION),
        };
        let refusal = Refusal { site, what, reply, said: &said, has_username: credential.username.is_some() };
        Failure { status: Some(status), error: Box::new(self.dialect().error(&refusal)), said }
    }

    async fn read<T: Cacheable>(
        &self,
        what: &Message,
        target: &str,
        is_full: impl Fn(&T) -> bool,
    ) -> Answered<Page<T>> {
        let (url, user, is_cached) =
            (self.url(target), &self.session.stored.user_id, self.dialect().rules().uses_etags);
        let kept = if is_cached { self.store.read(|db| cached_answers::find(db, user, &url))? } else { None };
        // If the last page was full, a next page can appear without changing its ETag.
        let kept = kept.and_then(|answer| {
            let value =
                serde_json::from_str(&answer.body).ok().filter(|value| answer.next.is_some() || !is_full(value))?;
            Some((value, answer))
        });
        let etag = kept.as_ref().map(|(_, answer)| answer.etag.clone());
        let request = Request { etag: etag.as_deref(), ..Request::get(&url) };
        let reply = self.retry(|| self.send(what, &request)).await?;
        let next = reply.next_page();
        if let (304, Some((value, answer))) = (reply.status, kept) {
            return Ok(Page { value, bytes: answer.body.len(), next: next.or(answer.next) });
        }
        let value: T = parse_json(&reply.body).map_err(|_| self.refused(what, &reply))?;
        if let Some(etag) = reply.header("etag").filter(|_| is_cached) {
            let body = serde_json::to_string(&value).map_err(Error::internal)?;
            let answer = Answer { etag: etag.to_owned(), next: next.clone(), body };
            self.store.write(|db| cached_answers::save(db, user, &url, &answer))?;
        }
        Ok(Page { value, next, bytes: reply.body.len() })
    }

    fn dialect(&self) -> &'static dyn Dialect {
        self.session.rate_limiter.dialect
    }

    fn url(&self, target: &str) -> String {
        if target.starts_with('/') { format!("{}{target}", self.connection().api_url) } else { target.to_owned() }
    }
}
