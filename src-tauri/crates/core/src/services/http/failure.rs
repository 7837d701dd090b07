//! A failed request: the service's answer, for the code to inspect, and an error message for the user.

use super::Reply;
use crate::error::{Error, ErrorCode};
use crate::message::{Message, msg};

pub type Answered<T> = Result<T, Failure>;

#[derive(Debug, Clone)]
pub struct Failure {
    /// None if no answer came from the service itself.
    pub status: Option<u16>,
    pub said: String,
    pub(super) error: Box<Error>,
}

/// An answer that is an error, or that is not what the API gives.
pub struct Refusal<'a> {
    pub site: &'a str,
    /// Completes "could not …".
    pub what: &'a Message,
    pub reply: &'a Reply,
    /// The service's own words, or else the status.
    pub said: &'a str,
    pub has_username: bool,
}

impl Refusal<'_> {
    pub fn usual_error(&self) -> Error {
        let (code, hint) = match self.reply.status {
            200..=399 => (ErrorCode::LoginPage, msg!("service-not-api-hint")),
            401 => (ErrorCode::BadCredential, msg!("token-expired-hint")),
            403 => (ErrorCode::Forbidden, msg!("service-forbidden-hint")),
            404 => (ErrorCode::NotFound, msg!("service-not-found-hint")),
            407 => (ErrorCode::Unreachable, msg!("proxy-needs-login-hint")),
            410 => (ErrorCode::NotFound, msg!("service-gone-hint")),
            500.. => (ErrorCode::Unreachable, msg!("service-in-trouble-hint")),
            _ => (ErrorCode::TrackerFailed, msg!("service-refused-hint")),
        };
        let reason = self.said.trim_end_matches('.');
        Error::new(code, msg!("service-failed", action = self.what, site = self.site, reason), hint)
    }
}

impl Failure {
    pub fn is(&self, status: u16) -> bool {
        self.status == Some(status)
    }

    /// The same answer, with another error for the user.
    pub fn with_error(self, error: Error) -> Self {
        Self { error: Box::new(error), ..self }
    }

    pub fn code(&self) -> ErrorCode {
        self.error.code
    }

    /// Whether the service's message contains `words`, which must be in lower case.
    pub fn says(&self, words: &str) -> bool {
        self.said.to_lowercase().contains(words)
    }

    /// Whether the failure is temporary, so that a retry may work. A write that fails this way may still have happened.
    pub fn is_transient(&self) -> bool {
        self.code() == ErrorCode::Unreachable
    }

    /// The account may not see this, or the server has no such route.
    pub fn is_denial(&self) -> bool {
        self.is(403) || self.is(404)
    }

    /// Something answered "not found" or "forbidden", and it was not the service.
    pub fn is_from_proxy(&self) -> bool {
        self.status.is_none() && !self.said.is_empty()
    }

    /// The thing was deleted, or is hidden from the account.
    pub fn is_gone(&self) -> bool {
        self.is(404) || self.is(410)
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
