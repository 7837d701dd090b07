//! Requests to one site: authentication, paging, and what each kind of failure means.

use super::Tuleap;
use super::json::{list, number, text, time};
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::Timestamp;
use crate::services::Identity;
use crate::services::http::{self, Answered, Client, Credential, Dialect, ListBudget, Refusal, Request, Rules};
use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::header::ACCEPT;
use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use serde_json::Value;

/// Enough to hide the network's delay without weighing on a shared server.
pub(super) const PARALLEL_REQUESTS: usize = 4;

impl Dialect for Tuleap {
    /// Nothing is sent twice: a key that fails is next tried as a password, and a redirect leads to a login form.
    fn rules(&self) -> Rules {
        Rules { tries: 1, follows_redirects: false, ..Rules::USUAL }
    }

    fn authorize(&self, request: RequestBuilder, Credential { username, secret }: &Credential) -> RequestBuilder {
        let request = request.header(ACCEPT, "application/json");
        match username {
            Some(username) => request.basic_auth(username, Some(secret.expose_secret())),
            None => request.header("X-Auth-AccessKey", secret.expose_secret()),
        }
    }

    fn explanation(&self, body: &Value) -> Option<String> {
        let error = &body["error"];
        let code: u16 = number(&error["code"])?;
        let several: Vec<_> = list(&error["i18n_error_messages"]).iter().filter_map(text).collect();
        let several = (!several.is_empty()).then(|| several.join(" "));
        let single = || [&error["i18n_error_message"], &error["message"]].into_iter().find_map(text);
        Some(several.or_else(single).unwrap_or_else(|| format!("status {code}")))
    }

    /// Here `what` names a thing, as in "tracker 42".
    fn error(&self, &Refusal { site, what, reply, said: reason, has_username }: &Refusal) -> Error {
        let (code, message, hint) = match reply.status {
            200..=399 => (
                ErrorCode::LoginPage,
                msg!("tuleap-login-page", site, status = reply.status),
                msg!("tuleap-login-page-hint"),
            ),
            401 => {
                let (credential, hint) = match has_username {
                    true => (msg!("item-password"), msg!("tuleap-password-refused-hint")),
                    false => (msg!("item-access-key"), msg!("tuleap-key-refused-hint")),
                };
                (ErrorCode::BadCredential, msg!("tuleap-credential-refused", site, credential), hint)
            }
            403 => (
                ErrorCode::Forbidden,
                msg!("tuleap-access-denied", site, what, reason),
                msg!("tuleap-access-denied-hint"),
            ),
            404 => (ErrorCode::NotFound, msg!("tuleap-not-shown", site, what), msg!("tuleap-not-shown-hint")),
            407 => (ErrorCode::Unreachable, msg!("proxy-needs-login", site), msg!("proxy-needs-login-hint")),
            _ => (ErrorCode::TrackerFailed, msg!("tuleap-failed", site, what, reason), msg!("tuleap-failed-hint")),
        };
        Error::new(code, message, hint)
    }
}

pub struct Site {
    pub(super) client: Client,
}

pub(super) struct Answer {
    pub body: Value,
    /// How many items the whole list has, those that the account can't see included.
    pub total: Option<usize>,
    pub bytes: usize,
}

impl Site {
    pub(super) fn new(client: Client) -> Self {
        Self { client }
    }

    /// Returns the site, after checking that it accepts the credential.
    pub async fn open(client: Client) -> Result<Self> {
        let site = Self::new(client);
        site.identify().await?;
        Ok(site)
    }

    pub(super) fn url(&self) -> &str {
        self.client.site()
    }

    /// Asks the site who is logged in. Call it first: a site that doesn't receive the credential still answers 200,
    /// with its public view.
    pub(super) async fn identify(&self) -> Result<Identity> {
        let answer = self.get(&msg!("item-your-account"), "users/self", &[]).await;
        let user =
            answer.map_err(|error| if error.code == ErrorCode::NotFound { self.not_tuleap() } else { error })?.body;
        match user["is_anonymous"].as_bool() {
            Some(false) => Ok(Identity {
                user_id: text(&user["id"]).unwrap_or_default(),
                login: text(&user["username"]).unwrap_or_default(),
                display_name: text(&user["display_name"]),
                ..Identity::default()
            }),
            Some(true) => Err(Error::new(
                ErrorCode::AnonymousAnswer,
                msg!("tuleap-anonymous", site = self.url()),
                msg!("tuleap-anonymous-hint"),
            )),
            None => Err(self.not_tuleap()),
        }
    }

    /// Returns when the access key expires. None for a password, a key that never expires, or a site that is too old to
    /// say.
    pub(super) async fn key_expiry(&self) -> Option<Timestamp> {
        if self.client.credential().username.is_some() {
            return None;
        }
        time(&self.get(&msg!("item-your-access-key"), "access_keys/self", &[]).await.ok()?.body["expiration_date"])
    }

    /// `what` names the thing for an error message, as in "tracker 42".
    pub(super) async fn get(&self, what: &Message, path: &str, query: &[(&str, String)]) -> Result<Answer> {
        let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
        let target = if query.is_empty() { format!("/api/{path}") } else { format!("/api/{path}?{query}") };
        let reply = self.client.send(what, &Request::get(&target)).await?;
        let body = http::parse_json(&reply.body).map_err(|_| self.client.refused(what, &reply))?;
        Ok(Answer {
            body,
            total: reply.header("X-PAGINATION-SIZE").and_then(|size| size.parse().ok()),
            bytes: reply.body.len(),
        })
    }

    /// Sends a change, without any retry, because Tuleap would apply a repeated request twice.
    pub(super) async fn change(&self, what: &Message, method: Method, path: &str, body: &Value) -> Answered<Value> {
        let reply = self.client.send(what, &Request::with_body(method, &format!("/api/{path}"), body)).await;
        let reply = reply.map_err(|failure| {
            if !(failure.is(400) || failure.is(500)) || failure.said.starts_with("status ") {
                return failure;
            }
            let message = msg!("tuleap-change-refused", site = self.url(), what, reason = failure.said);
            failure.with_error(Error::new(ErrorCode::Rejected, message, msg!("tuleap-change-refused-hint")))
        })?;
        let body = Some(reply.body.trim_ascii()).filter(|body| !body.is_empty());
        http::parse_json(body.unwrap_or(b"null")).map_err(|_| self.client.refused(what, &reply))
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
            // The routes of the git plugins wrap their lists.
            let lists = [&answer.body, &answer.body["collection"], &answer.body["repositories"]];
            let items = lists.into_iter().find_map(Value::as_array).ok_or_else(|| self.not_tuleap())?;
            let total = answer.total.or_else(|| number(&answer.body["total_size"]));
            let total = total.unwrap_or(if items.is_empty() { offset } else { offset + limit + 1 });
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

    pub(super) fn budget(&self) -> ListBudget<'_> {
        ListBudget::new(self.url())
    }

    pub(super) fn not_tuleap(&self) -> Error {
        let message = msg!("service-not-there", site = self.url(), service = "Tuleap");
        Error::new(ErrorCode::TrackerFailed, message, msg!("service-not-there-hint"))
    }
}
