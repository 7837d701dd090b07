//! Sends one token's requests within GitHub's rate limits. They go one at a time, its writes a second apart, and none
//! while a rate limit lasts.

use super::failure::explanation;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::Timestamp;
use crate::web::{self, Backoff};
use chrono::{DateTime, TimeDelta, Utc};
use reqwest::header::{ACCEPT, HeaderMap, IF_NONE_MATCH};
use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use std::path::Path;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

const MOST_REDIRECTS: u32 = 3;
const MOST_WAITS: u32 = 6;
/// GitHub's limits are by the hour.
const LONGEST_WAIT: TimeDelta = TimeDelta::minutes(61);
/// How long a person who is looking at the screen is kept waiting.
const SHORT_WAIT: Duration = Duration::from_secs(70);

pub struct RateLimiter {
    pub api: String,
    pub token: SecretString,
    pub backoff: Backoff,
    origin: String,
    pub http: reqwest::Client,
    turn: Mutex<Turn>,
}

struct Turn {
    next_write: Instant,
    /// When the rate limit ends. It uses the wall clock, which keeps running while the machine sleeps.
    limited_until: DateTime<Utc>,
}

pub struct Request<'a> {
    pub method: Method,
    pub url: &'a str,
    pub body: Option<&'a Value>,
    pub etag: Option<&'a str>,
    /// False turns a long rate limit into an error.
    pub waits_on_rate_limit: bool,
}

pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    pub body: Vec<u8>,
}

impl RateLimiter {
    pub fn new(api: &str, token: SecretString, ca_file: Option<&Path>, backoff: Backoff) -> Result<Self> {
        Ok(Self {
            api: api.to_owned(),
            token,
            backoff,
            origin: web::origin(&api.parse().map_err(Error::internal)?),
            http: web::client(api, ca_file, |builder| builder)?,
            turn: Mutex::new(Turn { next_write: Instant::now(), limited_until: DateTime::UNIX_EPOCH }),
        })
    }

    /// Sends a request. It is sent again only after a redirect or a rate limit, when GitHub has certainly done nothing.
    pub async fn send(&self, request: &Request<'_>) -> Result<Reply> {
        let mut url = request.url.to_owned();
        let (mut redirects, mut waits) = (0, 0);
        loop {
            let (reply, limited_until) = self.send_in_turn(request, &url, waits).await?;
            match (reply.status, reply.header("location"), limited_until) {
                (301 | 302 | 307 | 308, Some(target), _) if redirects < MOST_REDIRECTS => {
                    (url, redirects) = (target.to_owned(), redirects + 1);
                }
                (403 | 429, _, Some(until)) if waits == MOST_WAITS => return Err(rate_limited(until)),
                (403 | 429, _, Some(_)) => waits += 1,
                _ => return Ok(reply),
            }
        }
    }

    async fn send_in_turn(
        &self,
        request: &Request<'_>,
        url: &str,
        waits: u32,
    ) -> Result<(Reply, Option<DateTime<Utc>>)> {
        let prepared = self.prepare(request, url)?;
        let mut turn = self.turn.lock().await;
        while let Ok(left) = (turn.limited_until - Utc::now()).to_std() {
            if !request.waits_on_rate_limit && left > SHORT_WAIT {
                return Err(rate_limited(turn.limited_until));
            }
            drop(turn);
            sleep(left.min(SHORT_WAIT)).await;
            turn = self.turn.lock().await;
        }
        let writes = request.method != Method::GET;
        if writes {
            sleep_until(turn.next_write).await;
        }
        let reply = receive(&self.origin, prepared).await;
        if writes {
            turn.next_write = Instant::now() + self.backoff.unit;
        }
        let reply = reply?;
        tracing::debug!(method = %request.method, url, reply.status, "GitHub answered");
        let until =
            reply.limit(self.backoff.unit * 60 * 2u32.pow(waits)).map(|wait| Utc::now() + wait.min(LONGEST_WAIT));
        if let Some(until) = until {
            tracing::warn!(api = self.api, %until, "waiting for GitHub's rate limit to end");
            turn.limited_until = until;
        }
        Ok((reply, until))
    }

    fn prepare(&self, request: &Request<'_>, url: &str) -> Result<RequestBuilder> {
        if !url.parse().is_ok_and(|url| web::origin(&url) == self.origin) {
            return Err(Error::new(
                ErrorCode::LoginPage,
                msg!("github-redirected", site = self.origin),
                msg!("github-redirected-hint"),
            ));
        }
        let mut prepared = (self.http.request(request.method.clone(), url))
            .bearer_auth(self.token.expose_secret())
            .header(ACCEPT, "application/vnd.github+json")
            .header("X-GitHub-Api-Version", "2022-11-28");
        if let Some(etag) = request.etag {
            prepared = prepared.header(IF_NONE_MATCH, etag);
        }
        Ok(match request.body {
            Some(body) => prepared.json(body),
            None => prepared,
        })
    }
}

async fn receive(origin: &str, request: RequestBuilder) -> Result<Reply> {
    let response = request.send().await.map_err(|cause| web::unreachable_or_untrusted(origin, cause))?;
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    Ok(Reply { status, headers, body: web::read_answer(origin, response).await? })
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The server's clock.
    pub fn date(&self) -> Timestamp {
        web::date(&self.headers).unwrap_or_else(Timestamp::now)
    }

    pub fn next_page(&self) -> Option<String> {
        let link = self.header("link")?.split('<').find(|link| link.contains("rel=\"next\""))?;
        Some(link.split_once('>')?.0.to_owned())
    }

    /// Returns how long to wait, if the response is a rate limit. `unstated` is used when the response gives no time.
    fn limit(&self, unstated: Duration) -> Option<TimeDelta> {
        if !matches!(self.status, 403 | 429) {
            return None;
        }
        let number = |name| self.header(name)?.trim().parse::<i64>().ok();
        let until_reset = || {
            let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0))?;
            Some(reset.saturating_sub(self.date().0.timestamp()).max(0).saturating_add(1))
        };
        let named = || explanation(&self.body).is_some_and(|said| said.to_lowercase().contains("rate limit"));
        match number("retry-after").or_else(until_reset) {
            Some(seconds) => Some(TimeDelta::try_seconds(seconds).unwrap_or(LONGEST_WAIT)),
            None => TimeDelta::from_std(unstated).ok().filter(|_| self.status == 429 || named()),
        }
    }
}

fn rate_limited(until: DateTime<Utc>) -> Error {
    Error::new(
        ErrorCode::RateLimited,
        msg!("github-rate-limit", until = until.format("%H:%M").to_string()),
        msg!("github-rate-limit-hint"),
    )
}
