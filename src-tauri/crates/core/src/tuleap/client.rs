//! Requests to one site: authentication, paging, and what each kind of failure means.

use super::json::{list, number, text, time};
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::Timestamp;
use crate::web::{self, ListBudget};
use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::header::{ACCEPT, HeaderValue};
use reqwest::{RequestBuilder, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use std::path::PathBuf;

/// Enough to hide the network's delay without weighing on a shared server.
pub(super) const PARALLEL_REQUESTS: usize = 4;

#[derive(Clone)]
pub struct Access {
    pub site: String,
    /// With a username the secret is a password; without, an access key.
    pub username: Option<String>,
    pub secret: SecretString,
    pub ca_file: Option<PathBuf>,
}

pub struct Identity {
    pub display_name: String,
    /// The site's clock when it answered.
    pub site_time: Timestamp,
}

type OnRejection = Box<dyn Fn(&Error) + Send + Sync>;

pub struct Client {
    http: reqwest::Client,
    access: Access,
    on_rejection: OnRejection,
}

pub(super) struct Answer {
    pub body: Value,
    /// How many items the whole list has, those that the account can't see included.
    pub total: Option<usize>,
    pub bytes: usize,
    date: Option<Timestamp>,
}

impl Client {
    /// Creates a client. `on_rejection` is called for every 401.
    pub fn new(access: Access, on_rejection: impl Fn(&Error) + Send + Sync + 'static) -> Result<Self> {
        let http = web::client(&access.site, access.ca_file.as_deref(), |builder| builder)?;
        Ok(Self { http, access, on_rejection: Box::new(on_rejection) })
    }

    pub fn site(&self) -> &str {
        &self.access.site
    }

    /// Asks the site who is logged in. Call it first: a site that doesn't receive the credential still answers 200,
    /// with its public view.
    pub async fn identify(&self) -> Result<Identity> {
        let site = self.site();
        let answer = self
            .get(&msg!("item-your-account"), "users/self", &[])
            .await
            .map_err(|error| if error.code == ErrorCode::NotFound { self.not_tuleap() } else { error })?;
        match answer.body["is_anonymous"].as_bool() {
            Some(false) => Ok(Identity {
                display_name: text(&answer.body["display_name"]).unwrap_or_default(),
                site_time: answer.date.unwrap_or_else(Timestamp::now),
            }),
            Some(true) => Err(Error::new(
                ErrorCode::AnonymousAnswer,
                msg!("tuleap-anonymous", site),
                msg!("tuleap-anonymous-hint"),
            )),
            None => Err(self.not_tuleap()),
        }
    }

    /// Returns when the access key expires. None for a password, a key that never expires, or a site that is too old to
    /// say.
    pub async fn key_expiry(&self) -> Option<Timestamp> {
        if self.access.username.is_some() {
            return None;
        }
        time(&self.get(&msg!("item-your-access-key"), "access_keys/self", &[]).await.ok()?.body["expiration_date"])
    }

    /// `what` names the thing for an error message, as in "tracker 42".
    pub(super) async fn get(&self, what: &Message, path: &str, query: &[(&str, String)]) -> Result<Answer> {
        let response = self.send(self.http.get(self.url(path)).query(query)).await?;
        let status = response.status();
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        let total = header("X-PAGINATION-SIZE").and_then(|size| size.parse().ok());
        let date = web::date(response.headers());
        let bytes = web::read_answer(self.site(), response).await?;
        tracing::debug!(site = self.site(), path, %status, bytes = bytes.len(), "Tuleap answered");
        match web::parse_json(&bytes) {
            Ok(body) if status.is_success() => Ok(Answer { body, total, bytes: bytes.len(), date }),
            body => Err(self.failure(what, status, &body.unwrap_or_default())),
        }
    }

    /// Sends a change, without any retry, because Tuleap would apply a repeated request twice. The answer has no body.
    pub(super) async fn put(&self, what: &Message, path: &str, body: &Value) -> Result<()> {
        let response = self.send(self.http.put(self.url(path)).json(body)).await?;
        let (site, status) = (self.site(), response.status());
        let bytes = web::read_answer(site, response).await?;
        if status.is_success() && bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        let body: Value = web::parse_json(&bytes).unwrap_or_default();
        Err(match (status.as_u16(), explanation(&body["error"])) {
            (400 | 500, Some(said)) => Error::new(
                ErrorCode::Rejected,
                msg!("tuleap-change-refused", site, what, reason = said),
                msg!("tuleap-change-refused-hint"),
            ),
            _ => self.failure(what, status, &body),
        })
    }

    fn url(&self, path: &str) -> String {
        format!("{}/api/{path}", self.site())
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let request = request.header(ACCEPT, "application/json");
        let request = match &self.access.username {
            Some(username) => request.basic_auth(username, Some(self.access.secret.expose_secret())),
            None => request.header("X-Auth-AccessKey", self.key_header()?),
        };
        request.send().await.map_err(|cause| web::unreachable_or_untrusted(self.site(), cause))
    }

    /// Reads a whole list. Permissions apply after slicing, so a short or empty page doesn't mean the end.
    pub(super) async fn get_all<T: Send>(
        &self,
        what: &Message,
        path: &str,
        query: &[(&str, String)],
        limit: usize,
        mut budget: ListBudget<'_>,
        read: impl Fn(&Value) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let read = &read;
        let page = |offset: usize| async move {
            let query = [query, &[("limit", limit.to_string()), ("offset", offset.to_string())]].concat();
            let answer = self.get(what, path, &query).await?;
            let items = answer.body.as_array().ok_or_else(|| self.not_tuleap())?;
            let total = answer.total.unwrap_or(if items.is_empty() { offset } else { offset + limit + 1 });
            Ok::<_, Error>((items.iter().filter_map(read).collect::<Vec<_>>(), total, answer.bytes))
        };
        let (mut all, mut total, bytes) = page(0).await?;
        budget.add_page(all.len(), bytes)?;
        let mut next = limit;
        while next < total {
            budget.check_total(total)?;
            let mut pages = stream::iter((next..total).step_by(limit)).map(&page).buffered(PARALLEL_REQUESTS);
            while let Some((items, latest_total, bytes)) = pages.try_next().await? {
                budget.add_page(items.len(), bytes)?;
                all.extend(items);
                (next, total) = (next + limit, latest_total);
            }
        }
        Ok(all)
    }

    pub(super) fn not_tuleap(&self) -> Error {
        Error::new(ErrorCode::TrackerFailed, msg!("tuleap-not-api", site = self.site()), msg!("tuleap-not-api-hint"))
    }

    fn key_header(&self) -> Result<HeaderValue> {
        let mut header = HeaderValue::from_str(self.access.secret.expose_secret())
            .map_err(|_| Error::invalid(msg!("tuleap-key-invalid"), msg!("tuleap-key-invalid-hint")))?;
        header.set_sensitive(true);
        Ok(header)
    }

    fn failure(&self, what: &Message, status: StatusCode, body: &Value) -> Error {
        let site = self.site();
        let said = explanation(&body["error"]).unwrap_or_else(|| status.to_string());
        match status.as_u16() {
            // Only an answer from Tuleap itself, and not from a proxy, can mean that a ticket is gone.
            code @ (403 | 404) if number::<u16>(&body["error"]["code"]) != Some(code) => {
                web::answered_by_proxy(site, code)
            }
            200..=399 => Error::new(
                ErrorCode::LoginPage,
                msg!("tuleap-login-page", site, status = status.to_string()),
                msg!("tuleap-login-page-hint"),
            ),
            401 => {
                let (secret, hint) = match self.access.username {
                    Some(_) => (msg!("item-password"), msg!("tuleap-password-refused-hint")),
                    None => (msg!("item-access-key"), msg!("tuleap-key-refused-hint")),
                };
                let error = Error::new(
                    ErrorCode::BadCredential,
                    msg!("tuleap-credential-refused", site, credential = secret),
                    hint,
                );
                (self.on_rejection)(&error);
                error
            }
            403 => Error::new(
                ErrorCode::Forbidden,
                msg!("tuleap-access-denied", site, what, reason = said),
                msg!("tuleap-access-denied-hint"),
            ),
            404 => Error::new(ErrorCode::NotFound, msg!("tuleap-not-shown", site, what), msg!("tuleap-not-shown-hint")),
            407 => Error::new(ErrorCode::Unreachable, msg!("proxy-needs-login", site), msg!("proxy-needs-login-hint")),
            _ => Error::new(
                ErrorCode::TrackerFailed,
                msg!("tuleap-failed", site, what, reason = said),
                msg!("tuleap-failed-hint"),
            ),
        }
    }
}

fn explanation(error: &Value) -> Option<String> {
    let several: Vec<_> = list(&error["i18n_error_messages"]).iter().filter_map(text).collect();
    let several = (!several.is_empty()).then(|| several.join(" "));
    several.or_else(|| [&error["i18n_error_message"], &error["message"], error].into_iter().find_map(text))
}
