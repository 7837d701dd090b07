//! Reads and writes as one account. A read is conditional, so that it costs no quota while nothing changes, and is
//! tried again after a transient failure. A write is sent once.

use super::failure::{Answered, Failure};
use super::rate_limiter::{RateLimiter, Reply, Request};
use crate::error::{Error, ErrorCode};
use crate::message::{Message, msg};
use crate::model::Timestamp;
use crate::store::Store;
use crate::store::github::accounts::{self, Stored};
use crate::store::github::answers::{self, Answer};
use crate::web::{self, Backoff, ListBudget};
use reqwest::Method;
use secrecy::SecretString;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const TRIES: usize = 4;
const PAGE_SIZE: usize = 100;
/// How long to cache "access denied". Such an answer has no ETag, so every new request would use quota.
const DENIAL_KEPT_FOR: Duration = Duration::from_secs(60 * 60);

/// What every client of one account has in common.
pub(super) struct Session {
    pub stored: Stored,
    pub rate_limiter: RateLimiter,
    /// GitHub has refused the token.
    pub is_refused: AtomicBool,
    denials: Mutex<HashMap<String, Instant>>,
}

#[derive(Clone)]
pub struct Client {
    store: Store,
    session: Arc<Session>,
    waits_on_rate_limit: bool,
}

/// An answer that can be cached. Only the fields that a type has are stored.
pub trait Cacheable: Serialize + DeserializeOwned + Send {}
impl<T: Serialize + DeserializeOwned + Send> Cacheable for T {}

pub struct Page<T> {
    pub value: T,
    next: Option<String>,
    bytes: usize,
    /// The server's clock when it answered.
    pub date: Timestamp,
}

impl Session {
    pub fn new(stored: Stored, rate_limiter: RateLimiter) -> Self {
        Self { stored, rate_limiter, is_refused: AtomicBool::new(false), denials: Mutex::default() }
    }

    fn denials(&self) -> MutexGuard<'_, HashMap<String, Instant>> {
        let mut denials = self.denials.lock().unwrap_or_else(PoisonError::into_inner);
        denials.retain(|_, at| at.elapsed() < DENIAL_KEPT_FOR);
        denials
    }
}

impl Client {
    pub(super) fn new(store: Store, session: Arc<Session>) -> Self {
        Self { store, session, waits_on_rate_limit: true }
    }

    /// Returns a client that fails instead of waiting for a long rate limit. Use it when a person is waiting for the
    /// answer.
    pub fn without_long_waits(self) -> Self {
        Self { waits_on_rate_limit: false, ..self }
    }

    pub fn site(&self) -> &str {
        &self.session.stored.account.site_url
    }

    pub fn login(&self) -> &str {
        &self.session.stored.account.login
    }

    pub fn user_id(&self) -> i64 {
        self.session.stored.user_id
    }

    pub fn token(&self) -> &SecretString {
        &self.session.rate_limiter.token
    }

    pub fn ca_file(&self) -> Option<&Path> {
        self.session.stored.account.ca_file.as_deref()
    }

    /// The HTTP client for requests outside the API. It adds no token, and follows no redirect.
    pub(super) fn http(&self) -> &reqwest::Client {
        &self.session.rate_limiter.http
    }

    pub fn backoff(&self) -> Backoff {
        self.session.rate_limiter.backoff
    }

    /// Reads one resource. `what` completes the error message "could not …".
    pub(super) async fn get<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Page<T>> {
        self.read(what, &self.url(path), |_| false).await
    }

    /// Reads one resource. Returns None if the account may not see it.
    pub(super) async fn get_if_allowed<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Option<T>> {
        self.unless_denied(path, async { Ok(self.get(what, path).await?.value) }).await
    }

    pub(super) async fn unless_denied<T>(
        &self,
        path: &str,
        read: impl Future<Output = Answered<T>>,
    ) -> Answered<Option<T>> {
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

    pub(super) async fn list<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Vec<T>> {
        self.list_of::<Vec<T>, T>(what, path).await
    }

    pub(super) async fn list_comments<T: Cacheable>(&self, what: &Message, path: &str) -> Answered<Vec<T>> {
        self.list_within::<Vec<T>, T>(what, path, ListBudget::for_comments(self.site())).await
    }

    /// Reads every page of a list that comes wrapped in a `P`.
    pub(super) async fn list_of<P, T>(&self, what: &Message, path: &str) -> Answered<Vec<T>>
    where
        P: Cacheable + AsRef<[T]> + Into<Vec<T>>,
    {
        self.list_within::<P, T>(what, path, ListBudget::new(self.site())).await
    }

    async fn list_within<P, T>(&self, what: &Message, path: &str, mut budget: ListBudget<'_>) -> Answered<Vec<T>>
    where
        P: Cacheable + AsRef<[T]> + Into<Vec<T>>,
    {
        let separator = if path.contains('?') { '&' } else { '?' };
        let mut url = self.url(&format!("{path}{separator}per_page={PAGE_SIZE}"));
        let mut items = Vec::new();
        loop {
            let page: Page<P> = self.read(what, &url, |page: &P| page.as_ref().len() >= PAGE_SIZE).await?;
            budget.add_page(page.value.as_ref().len(), page.bytes)?;
            items.extend(page.value.into());
            match page.next {
                Some(next) => url = next,
                None => return Ok(items),
            }
        }
    }

    pub(super) async fn write<T: DeserializeOwned>(
        &self,
        what: &Message,
        method: Method,
        path: &str,
        body: &Value,
    ) -> Answered<T> {
        let request = Request {
            method,
            url: &self.url(path),
            body: Some(body),
            etag: None,
            waits_on_rate_limit: self.waits_on_rate_limit,
        };
        let reply = self.send(what, &request).await?;
        web::parse_json(&reply.body).map_err(|_| {
            let message = msg!("github-answer-unreadable", action = what, site = self.site());
            Error::new(ErrorCode::Unreachable, message, msg!("try-later-hint")).into()
        })
    }

    /// Repeats a request after a transient failure. Use it for a read, or for a write that is safe to repeat.
    pub async fn retry<T, F: Future<Output = Answered<T>>>(&self, request: impl FnMut() -> F) -> Answered<T> {
        self.backoff().retry(TRIES, request, Failure::is_transient).await
    }

    async fn read<T: Cacheable>(&self, what: &Message, url: &str, is_full: impl Fn(&T) -> bool) -> Answered<Page<T>> {
        let kept = self.store.read(|db| answers::find(db, self.user_id(), url))?;
        // If the last page was full, a next page can appear without changing its ETag.
        let kept = kept.and_then(|answer| {
            let value =
                serde_json::from_str(&answer.body).ok().filter(|value| answer.next.is_some() || !is_full(value))?;
            Some((value, answer))
        });
        let etag = kept.as_ref().map(|(_, answer)| answer.etag.clone());
        let request = Request {
            method: Method::GET,
            url,
            body: None,
            etag: etag.as_deref(),
            waits_on_rate_limit: self.waits_on_rate_limit,
        };
        let reply = self.retry(|| self.send(what, &request)).await?;
        let (next, date) = (reply.next_page(), reply.date());
        if let (304, Some((value, answer))) = (reply.status, kept) {
            return Ok(Page { value, bytes: answer.body.len(), next: next.or(answer.next), date });
        }
        let value: T = web::parse_json(&reply.body).map_err(|_| self.refused(what, &reply))?;
        if let Some(etag) = reply.header("etag") {
            let body = serde_json::to_string(&value).map_err(Error::internal)?;
            let answer = Answer { etag: etag.to_owned(), next: next.clone(), body };
            self.store.write(|db| answers::save(db, self.user_id(), url, &answer))?;
        }
        Ok(Page { value, next, bytes: reply.body.len(), date })
    }

    async fn send(&self, what: &Message, request: &Request<'_>) -> Answered<Reply> {
        let reply = self.session.rate_limiter.send(request).await?;
        if reply.status == 401 {
            self.session.is_refused.store(true, Ordering::Relaxed);
            if let Some(sealed) = &self.session.stored.sealed {
                self.store.write(|db| accounts::mark_rejected(db, sealed))?;
            }
        }
        if matches!(reply.status, 200..=299 | 304) { Ok(reply) } else { Err(self.refused(what, &reply)) }
    }

    fn refused(&self, what: &Message, reply: &Reply) -> Failure {
        Failure::refused(self.site(), what, reply.status, &reply.body, reply.header("x-accepted-github-permissions"))
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.session.rate_limiter.api)
    }
}
