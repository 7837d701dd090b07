//! Commands for the digest, and for the webhook that it can be posted to.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Digest, Period, ProjectId, Timestamp, Webhook, WebhookLogin};
use crate::notifier;
use crate::services::telegram;
use crate::services::webhook;
use crate::store::digest;

impl Api {
    /// What happened since a day or a time ago, such as `12h`. With None, since the user last looked.
    pub fn get_digest(&self, project_id: Option<&ProjectId>, since: Option<String>) -> Result<Digest> {
        let since = self.digest_start(since)?;
        self.cx.store.read(|db| digest::read(db, project_id, since))
    }

    /// Records that the user has looked, so that the next digest starts now.
    pub fn mark_digest_seen(&self) -> Result<()> {
        self.cx.store.write(|db| digest::update(db, |state| state.seen_at = Some(Timestamp::now())))
    }

    /// Sends the digest of all projects now, to Telegram and to the webhook.
    pub async fn send_digest(&self, since: Option<String>) -> Result<()> {
        if self.get_telegram()?.is_none() && self.get_webhook()?.is_none() {
            return Err(Error::new(ErrorCode::NotLoggedIn, msg!("digest-nowhere"), msg!("digest-nowhere-hint")));
        }
        let since = self.digest_start(since)?;
        self.cx.store.write(|db| notifier::digest::enqueue(db, since))?;
        telegram::flush(&self.cx).await;
        webhook::deliver(&self.cx).await
    }

    /// Sends a test message, and stores the webhook only if that is accepted.
    pub async fn set_webhook(&self, login: WebhookLogin) -> Result<Webhook> {
        webhook::set_up(&self.cx, &login.url).await
    }

    pub fn get_webhook(&self) -> Result<Option<Webhook>> {
        let stored = self.cx.store.read(digest::state)?.webhook;
        Ok(stored.map(|stored| Webhook { site: stored.site, last_error: stored.last_error }))
    }

    pub async fn test_webhook(&self) -> Result<Webhook> {
        webhook::test(&self.cx).await
    }

    pub async fn remove_webhook(&self) -> Result<()> {
        webhook::remove(&self.cx)?;
        self.forget_unused_key().await
    }

    /// A user who has never looked gets the last day.
    fn digest_start(&self, typed: Option<String>) -> Result<Timestamp> {
        let (since, _) = Period { since: typed, until: None }.bounds(Timestamp::now())?;
        Ok(since.or(self.cx.store.read(digest::state)?.seen_at).unwrap_or_else(|| Timestamp::days_ago(1)))
    }
}
