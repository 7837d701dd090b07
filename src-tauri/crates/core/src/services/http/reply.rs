//! A service's answer to one request.

use super::parse_json;
use crate::model::Timestamp;
use chrono::DateTime;
use reqwest::header::HeaderMap;
use serde_json::Value;

pub struct Reply {
    pub status: u16,
    pub(super) headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn number(&self, header: &str) -> Option<i64> {
        self.header(header)?.trim().parse().ok()
    }

    /// The body, or null if it is not JSON.
    pub fn json(&self) -> Value {
        parse_json(&self.body).unwrap_or_default()
    }

    /// The server's clock.
    pub(super) fn date(&self) -> Timestamp {
        let date = self.header("date").and_then(|date| DateTime::parse_from_rfc2822(date).ok());
        date.map_or_else(Timestamp::now, |date| Timestamp(date.to_utc()))
    }

    /// The address of the next page. Sentry always gives one, and says whether it has results.
    pub(super) fn next_page(&self) -> Option<String> {
        let is_next = |link: &&str| link.contains("rel=\"next\"") && !link.contains("results=\"false\"");
        Some(self.header("link")?.split('<').find(is_next)?.split_once('>')?.0.to_owned())
    }
}
