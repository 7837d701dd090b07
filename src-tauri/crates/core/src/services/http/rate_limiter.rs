//! Sends one credential's requests within its service's rate limits. None is sent while a rate limit lasts.

use super::{Backoff, Credential, Dialect, Reply};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use chrono::{DateTime, TimeDelta, Utc};
use reqwest::header::IF_NONE_MATCH;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use std::path::Path;
use std::time::Duration;
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{Instant, sleep, sleep_until};
use url::Url;

const MOST_REDIRECTS: u32 = 3;
const MOST_WAITS: u32 = 6;
/// The longest limits are by the hour.
const LONGEST_WAIT: TimeDelta = TimeDelta::minutes(61);
/// How long a person who is looking at the screen is kept waiting.
const SHORT_WAIT: Duration = Duration::from_secs(70);

pub(super) struct RateLimiter {
    pub dialect: &'static dyn Dialect,
    pub credential: Credential,
    pub backoff: Backoff,
    pub http: reqwest::Client,
    /// The only origin that gets the credential.
    pub origin: String,
    turn: Mutex<Turn>,
}

struct Turn {
    next_write: Instant,
    /// When the rate limit ends. It uses the wall clock, which keeps running while the machine sleeps.
    limited_until: DateTime<Utc>,
}

pub struct Request<'a> {
    pub method: Method,
    /// A path in the API, or a whole address.
    pub target: &'a str,
    pub body: Option<&'a Value>,
    pub etag: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub fn get(target: &'a str) -> Self {
        Self { method: Method::GET, target, body: None, etag: None }
    }

    pub fn with_body(method: Method, target: &'a str, body: &'a Value) -> Self {
        Self { method, target, body: Some(body), etag: None }
    }
}

impl RateLimiter {
    pub fn new(
        dialect: &'static dyn Dialect,
        api: &str,
        credential: Credential,
        ca_file: Option<&Path>,
        backoff: Backoff,
    ) -> Result<Self> {
        Ok(Self {
            dialect,
            credential,
            backoff,
            http: super::client(api, ca_file, |builder| builder)?,
            origin: super::origin(&api.parse().map_err(Error::internal)?),
            turn: Mutex::new(Turn { next_write: Instant::now(), limited_until: DateTime::UNIX_EPOCH }),
        })
    }

    /// Sends a request. It is sent again only after a redirect or a rate limit, when the service has certainly done
    /// nothing. A redirected write keeps its method. Without `waits_long`, a long rate limit is an error.
    pub async fn send(&self, request: &Request<'_>, mut url: Url, waits_long: bool) -> Result<Reply> {
        let (mut redirects, mut waits) = (0, 0);
        loop {
            let prepared = self.prepare(request, &url)?;
            let turn = self.wait_for_turn(waits_long).await?;
            let (reply, limited_until) = self.send_in_turn(turn, prepared, &request.method, waits).await?;
            tracing::debug!(method = %request.method, %url, reply.status, "a service answered");
            let may_follow = self.dialect.rules().follows_redirects && redirects < MOST_REDIRECTS;
            let target = reply.header("location").filter(|_| may_follow).and_then(|target| url.join(target).ok());
            match (reply.status, target, limited_until) {
                (301 | 302 | 307 | 308, Some(target), _) => (url, redirects) = (target, redirects + 1),
                (_, _, Some(until)) if waits == MOST_WAITS => return Err(self.rate_limited(until)),
                (_, _, Some(_)) => waits += 1,
                _ => return Ok(reply),
            }
        }
    }

    async fn wait_for_turn(&self, waits_long: bool) -> Result<MutexGuard<'_, Turn>> {
        loop {
            let turn = self.turn.lock().await;
            let Ok(left) = (turn.limited_until - Utc::now()).to_std() else { return Ok(turn) };
            if !waits_long && left > SHORT_WAIT {
                return Err(self.rate_limited(turn.limited_until));
            }
            drop(turn);
            sleep(left.min(SHORT_WAIT)).await;
        }
    }

    /// Returns the reply, and the end of the rate limit if the reply is one. `waits` counts the limits met so far.
    async fn send_in_turn(
        &self,
        mut turn: MutexGuard<'_, Turn>,
        request: RequestBuilder,
        method: &Method,
        waits: u32,
    ) -> Result<(Reply, Option<DateTime<Utc>>)> {
        let reply = if !self.dialect.rules().one_at_a_time {
            drop(turn);
            let reply = self.receive(request).await;
            turn = self.turn.lock().await;
            reply
        } else if method == Method::GET {
            self.receive(request).await
        } else {
            sleep_until(turn.next_write).await;
            let reply = self.receive(request).await;
            turn.next_write = Instant::now() + self.backoff.unit;
            reply
        }?;
        let wait = self.limit(&reply, self.backoff.unit * 60 * 2u32.pow(waits));
        let until = wait.map(|wait| Utc::now() + wait.min(LONGEST_WAIT));
        if let Some(until) = until {
            tracing::warn!(site = self.origin, %until, "waiting for a rate limit to end");
            turn.limited_until = turn.limited_until.max(until);
        }
        Ok((reply, until))
    }

    fn prepare(&self, request: &Request<'_>, url: &Url) -> Result<RequestBuilder> {
        if super::origin(url) != self.origin {
            let message = msg!("service-redirected", site = self.origin);
            return Err(Error::new(ErrorCode::LoginPage, message, msg!("service-redirected-hint")));
        }
        let mut prepared =
            self.dialect.authorize(self.http.request(request.method.clone(), url.clone()), &self.credential);
        if let Some(etag) = request.etag {
            prepared = prepared.header(IF_NONE_MATCH, etag);
        }
        Ok(match request.body {
            Some(body) => prepared.json(body),
            None => prepared,
        })
    }

    async fn receive(&self, request: RequestBuilder) -> Result<Reply> {
        let response = request.send().await.map_err(|cause| super::unreachable_or_untrusted(&self.origin, cause))?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let reply = Reply { status, headers, body: super::read_answer(&self.origin, response).await? };
        Ok(Reply { status: self.dialect.status(&reply), ..reply })
    }

    /// Returns how long to wait, if the reply is a rate limit. `unstated` is used when the reply gives no time.
    fn limit(&self, reply: &Reply, unstated: Duration) -> Option<TimeDelta> {
        if !matches!(reply.status, 403 | 429) {
            return None;
        }
        // Jira sends a wait of zero while quota remains, on refusals that have another cause too.
        let asked = reply.number("retry-after").filter(|seconds| *seconds > 0);
        let asked = asked.map(|seconds| TimeDelta::try_seconds(seconds).unwrap_or(LONGEST_WAIT));
        let until_reset = || {
            let left = self.dialect.quota_reset(reply)?.0 - reply.date().0;
            Some(left.max(TimeDelta::zero()) + TimeDelta::seconds(1))
        };
        let said = self.dialect.explanation(&reply.json()).unwrap_or_default();
        let is_limit = reply.status == 429 || said.to_lowercase().contains("rate limit");
        asked.or_else(until_reset).or_else(|| TimeDelta::from_std(unstated).ok().filter(|_| is_limit))
    }

    fn rate_limited(&self, until: DateTime<Utc>) -> Error {
        let message = msg!("rate-limit", site = self.origin, until = until.format("%H:%M").to_string());
        Error::new(ErrorCode::RateLimited, message, msg!("rate-limit-hint"))
    }
}
