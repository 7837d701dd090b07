//! The ways in which the API of one service differs from the others.

use super::{Refusal, Reply};
use crate::error::Error;
use crate::model::Timestamp;
use chrono::DateTime;
use reqwest::{Method, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

#[derive(Clone)]
pub struct Credential {
    pub username: Option<String>,
    pub secret: SecretString,
}

#[derive(Clone, Copy)]
pub struct Rules {
    /// The parameter that sets a page's size, and its highest value.
    pub page_size: (&'static str, usize),
    /// How often a read is tried, if it fails for a transient reason.
    pub tries: usize,
    /// Requests go one at a time, and writes go a second apart.
    pub one_at_a_time: bool,
    /// Answers are cached, because asking again with the ETag uses no quota.
    pub uses_etags: bool,
    /// A redirect within the API is followed. Services redirect to the new name of something that was renamed.
    pub follows_redirects: bool,
}

impl Rules {
    pub const USUAL: Self = Self {
        page_size: ("per_page", 100),
        tries: 4,
        one_at_a_time: false,
        uses_etags: false,
        follows_redirects: true,
    };
}

pub trait Dialect: Send + Sync {
    fn rules(&self) -> Rules {
        Rules::USUAL
    }

    /// Adds the credential, and any header that the service requires.
    fn authorize(&self, request: RequestBuilder, credential: &Credential) -> RequestBuilder {
        request.bearer_auth(credential.secret.expose_secret())
    }

    /// The message in an error's body. None if the body is not in the service's format, so that a proxy wrote it.
    fn explanation(&self, body: &Value) -> Option<String>;

    /// The status that an answer stands for. Some services report a failure with 200.
    fn status(&self, reply: &Reply) -> u16 {
        reply.status
    }

    /// Whether a 401 to this kind of request means that the credential is refused.
    fn refuses_credential(&self, _method: &Method) -> bool {
        true
    }

    /// When the quota comes back, if the answer says that it is used up.
    fn quota_reset(&self, reply: &Reply) -> Option<Timestamp> {
        let reset = reply.number("x-ratelimit-reset").filter(|_| reply.number("x-ratelimit-remaining") == Some(0))?;
        DateTime::from_timestamp(reset, 0).map(Timestamp)
    }

    /// The error for the user.
    fn error(&self, refusal: &Refusal) -> Error {
        refusal.usual_error()
    }
}
