//! A failed request: GitHub's answer, for the code to inspect, and an error message for the user.

use crate::error::{Error, ErrorCode};
use crate::message::{Message, msg};
use crate::web;
use serde_json::Value;

pub type Answered<T> = Result<T, Failure>;

#[derive(Debug, Clone)]
pub struct Failure {
    /// None if no answer came.
    pub status: Option<u16>,
    pub said: String,
    error: Box<Error>,
}

impl Failure {
    /// Builds the failure for an error status. `what` completes "could not …". `wanted` is the permission that a
    /// fine-grained token needs for this route.
    pub(super) fn refused(site: &str, what: &Message, status: u16, body: &[u8], wanted: Option<&str>) -> Self {
        let said = match explanation(body) {
            // Only an answer from GitHub itself, and not from a proxy, can mean that something is gone or forbidden.
            None if matches!(status, 403 | 404 | 410) => return web::answered_by_proxy(site, status).into(),
            said => said.unwrap_or_else(|| format!("status {status}")),
        };
        let (code, hint) = match status {
            200..=399 => (ErrorCode::LoginPage, msg!("github-not-api-hint")),
            401 => (ErrorCode::BadCredential, msg!("github-token-expired-hint")),
            403 => (
                ErrorCode::Forbidden,
                wanted.map_or_else(
                    || msg!("github-forbidden-hint"),
                    |permission| msg!("github-permission-hint", permission),
                ),
            ),
            404 => (ErrorCode::NotFound, msg!("github-not-found-hint")),
            410 => (ErrorCode::NotFound, msg!("github-gone-hint")),
            500.. => (ErrorCode::Unreachable, msg!("github-server-error-hint")),
            _ => (ErrorCode::TrackerFailed, msg!("github-refused-hint")),
        };
        let error =
            Error::new(code, msg!("github-failed", action = what, site, reason = said.trim_end_matches('.')), hint);
        Self { status: Some(status), said, error: Box::new(error) }
    }

    pub fn is(&self, status: u16) -> bool {
        self.status == Some(status)
    }

    /// Whether GitHub's message contains `words`, which must be in lower case.
    pub fn says(&self, words: &str) -> bool {
        self.said.to_lowercase().contains(words)
    }

    /// Whether the failure is temporary, so that a retry may work. A write that fails this way may still have happened.
    pub fn is_transient(&self) -> bool {
        self.error.code == ErrorCode::Unreachable
    }

    /// The account may not see this, or the server has no such route.
    pub fn is_denial(&self) -> bool {
        self.is(403) || self.is(404)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: None, said: String::new(), error: Box::new(error) }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        *failure.error
    }
}

/// Extracts GitHub's error message. `errors` contains objects on some routes and strings on others.
pub(super) fn explanation(body: &[u8]) -> Option<String> {
    const LONGEST: usize = 400;
    let body: Value = web::parse_json(body).ok()?;
    let detail = |error: &Value| match error.as_str().or(error["message"].as_str()) {
        Some(text) => Some(text.to_owned()),
        None => Some(format!("{} {}", error["field"].as_str()?, error["code"].as_str()?)),
    };
    let details = body["errors"].as_array().into_iter().flatten().filter_map(detail);
    let parts: Vec<_> = [body["message"].as_str()?.to_owned()].into_iter().chain(details).collect();
    Some(parts.join(": ").chars().take(LONGEST).collect())
}
