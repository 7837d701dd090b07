//! Posts to a Slack-compatible incoming webhook. Its address is a secret, so only the site may reach an error or the
//! log.

use super::http;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Recovery, Result};
use crate::message::msg;
use crate::model::{Changed, Webhook, cut, one_line};
use crate::secrets;
use crate::store::credentials::{self, WEBHOOK};
use crate::store::digest::{self, StoredWebhook};
use crate::store::{Db, events};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(20);
const TEST_MESSAGE: &str = "Orchai will post its digest here.";

/// Sends a test message, and stores the address only if that is accepted.
pub async fn set_up(cx: &Context, typed: &SecretString) -> Result<Webhook> {
    let address = http::parse(typed.expose_secret(), "webhook", msg!("webhook-address-hint"))?;
    let (site, url) = (http::origin(&address), SecretString::from(address.to_string()));
    post(&site, &url, TEST_MESSAGE).await?;
    let url_encrypted = secrets::seal(cx, &site, &url).await?;
    let stored = StoredWebhook { site: site.clone(), unsent: None, last_error: None };
    cx.store.write(|db| {
        credentials::set_only_secret(db, WEBHOOK, Some((&site, &url_encrypted)))?;
        change(db, |webhook| *webhook = Some(stored))
    })?;
    Ok(Webhook { site, last_error: None })
}

pub async fn test(cx: &Context) -> Result<Webhook> {
    let stored = cx.store.read(digest::state)?.webhook.ok_or_else(not_set_up)?;
    post_to(cx, &stored, TEST_MESSAGE).await?;
    cx.store.write(|db| change(db, |webhook| webhook.iter_mut().for_each(|webhook| webhook.last_error = None)))?;
    Ok(Webhook { site: stored.site, last_error: None })
}

pub fn remove(cx: &Context) -> Result<()> {
    cx.store.write(|db| {
        credentials::set_only_secret(db, WEBHOOK, None)?;
        change(db, |webhook| *webhook = None)
    })
}

/// Posts the unsent digest, if there is one. It is kept for another try unless the site refused it.
pub async fn deliver(cx: &Context) -> Result<()> {
    let Some(stored) = cx.store.read(digest::state)?.webhook else { return Ok(()) };
    let Some(text) = &stored.unsent else { return Ok(()) };
    let result = post_to(cx, &stored, text).await;
    let error = result.as_ref().err();
    cx.store.write(|db| {
        change(db, |webhook| {
            let Some(webhook) = webhook.as_mut().filter(|webhook| webhook.unsent == stored.unsent) else { return };
            webhook.unsent.take_if(|_| error.is_none_or(|error| error.code.recovery() != Recovery::Retry));
            webhook.last_error = error.cloned();
        })
    })?;
    result
}

fn change(db: &Db, change: impl FnOnce(&mut Option<StoredWebhook>)) -> Result<()> {
    digest::update(db, |state| change(&mut state.webhook))?;
    events::changed(db, Changed::Credentials)
}

fn not_set_up() -> Error {
    Error::new(ErrorCode::NotLoggedIn, msg!("webhook-not-set-up"), msg!("webhook-not-set-up-hint"))
}

async fn post_to(cx: &Context, stored: &StoredWebhook, text: &str) -> Result<()> {
    let sealed = cx.store.read(|db| credentials::only_secret(db, WEBHOOK))?.ok_or_else(not_set_up)?;
    post(&stored.site, &secrets::unseal(cx, &stored.site, &sealed).await?, text).await
}

async fn post(site: &str, url: &SecretString, text: &str) -> Result<()> {
    let body = json!({ "text": as_text(text), "mrkdwn": false, "unfurl_links": false, "unfurl_media": false });
    let request = http::client(site, None, |builder| builder.timeout(TIMEOUT))?.post(url.expose_secret()).json(&body);
    let response = request.send().await.map_err(|cause| http::unreachable(site, cause))?;
    let status = response.status().as_u16();
    if response.status().is_success() {
        return Ok(());
    }
    // Slack answers with one word, such as `channel_not_found`. A longer answer may quote the address.
    let answer = one_line(&String::from_utf8_lossy(&http::read_answer(site, response).await?));
    let is_one_word = !answer.is_empty() && answer.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    let reason = if is_one_word { format!("{status} {}", cut(&answer, 60)) } else { status.to_string() };
    let (code, hint) = match status {
        429 | 500.. => (ErrorCode::Unreachable, msg!("try-later-hint")),
        _ => (ErrorCode::Rejected, msg!("webhook-refused-hint")),
    };
    Err(Error::new(code, msg!("webhook-refused", site, reason), hint))
}

/// Keeps a ticket's words from becoming a mention, a link or an image. Slack reads its markup between angle brackets,
/// and Mattermost and Discord read Markdown and `@all`.
fn as_text(text: &str) -> String {
    let escaped = secrets::hide_tokens(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.replace('@', "@\u{2060}").replace("](", "]\u{2060}(")
}
