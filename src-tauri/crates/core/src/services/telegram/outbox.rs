//! The Telegram outbox. Messages wait in the database, and are sent in order. Any process may send a message, after
//! reserving it.
//!
//! Telegram can't say whether a message arrived. If the reply is lost, the message is sent again, because a duplicate
//! is better than no message.

use super::bot::TIMEOUT;
use super::chat::Chat;
use super::setup;
use crate::context::Context;
use crate::error::{ErrorCode, Result};
use crate::model::Timestamp;
use crate::secrets;
use crate::services::http;
use crate::store::Db;
use crate::store::telegram::{self, Message, Setup};
use chrono::{TimeDelta, Utc};
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

const CHECK_INTERVAL: Duration = Duration::from_secs(2);
const LONGEST_FLUSH: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);
/// How long an unsent message is kept. After that it is too old to be useful.
const KEPT_FOR: TimeDelta = TimeDelta::days(1);

/// Adds a message to the outbox. Does nothing unless Telegram is set up.
pub fn enqueue(db: &Db, text: &str) -> Result<()> {
    if text.trim().is_empty() || telegram::setup(db)?.is_none() {
        return Ok(());
    }
    telegram::push(db, &secrets::hide_tokens(text))
}

pub async fn deliver(cx: Context, stop: CancellationToken) {
    while !stop.is_cancelled() {
        let pause = match send_next(&cx, &stop).await {
            Next::In(pause) => pause.min(CHECK_INTERVAL),
            Next::Nothing | Next::Failing => CHECK_INTERVAL,
        };
        stop.run_until_cancelled(sleep(pause)).await;
    }
}

/// Sends the waiting messages, for ten seconds at most. The rest are sent when Orchai next runs.
pub async fn flush(cx: &Context) {
    let (deadline, stop) = (Instant::now() + LONGEST_FLUSH, CancellationToken::new());
    let sending = async {
        while let Next::In(pause) = send_next(cx, &stop).await
            && Instant::now() + pause < deadline
        {
            sleep(pause).await;
        }
    };
    let _ = timeout_at(deadline, sending).await;
}

enum Next {
    In(Duration),
    Nothing,
    Failing,
}

async fn send_next(cx: &Context, stop: &CancellationToken) -> Next {
    let next = async {
        let (Some(setup), Some(message)) = cx.store.read(|db| Ok((telegram::setup(db)?, telegram::oldest(db)?)))?
        else {
            return Ok(Next::Nothing);
        };
        // A due time beyond the longest pause means that the clock was set back.
        if let Some(left) = (message.due_at.0 - Utc::now()).to_std().ok().filter(|left| *left <= LONGEST_PAUSE) {
            return Ok(Next::In(left));
        }
        if Utc::now() - message.created_at.0 > KEPT_FOR {
            cx.store.write(|db| telegram::remove(db, message.id))?;
        } else if cx.store.write(|db| telegram::reserve(db, &message, after(TIMEOUT * 2)))? {
            return send(cx, &setup, &message, stop).await;
        }
        Ok(Next::In(Duration::ZERO))
    };
    next.await.unwrap_or_else(|error| {
        tracing::error!(?error, "the Telegram outbox failed");
        Next::Failing
    })
}

async fn send(cx: &Context, setup: &Setup, message: &Message, stop: &CancellationToken) -> Result<Next> {
    /// How long to wait for a pending reply when stopping, so that the message is neither repeated nor left reserved.
    const STOP_TIMEOUT: Duration = Duration::from_secs(3);
    let backoff_unit = http::Backoff::of(&cx.host).unit;
    let sent = tokio::select! {
        sent = async { setup::bot(cx, setup).await?.send(&Chat::parse(&setup.chat)?, &message.text).await } => sent,
        () = async { stop.cancelled().await; sleep(STOP_TIMEOUT).await } => return Ok(Next::Failing),
    };
    cx.store.write(|db| match sent {
        Ok(chat) => {
            telegram::remove(db, message.id)?;
            telegram::record(db, setup, &chat.to_string(), None)?;
            Ok(if telegram::waiting(db)? == 0 { Next::Nothing } else { Next::In(backoff_unit) })
        }
        Err(refusal) => {
            tracing::warn!(error = %refusal.error, "a Telegram message was not delivered");
            if matches!(refusal.error.code, ErrorCode::BadCredential | ErrorCode::TelegramFailed) {
                telegram::remove(db, message.id)?;
            } else {
                let pause = refusal.retry_after.unwrap_or(backoff_unit * 5 * 2u32.pow(message.tries.min(16)));
                telegram::postpone(db, message.id, after(pause.min(LONGEST_PAUSE)))?;
            }
            telegram::record(db, setup, &setup.chat, Some(refusal.error))?;
            Ok(refusal.retry_after.map_or(Next::Failing, |pause| Next::In(pause.min(LONGEST_PAUSE))))
        }
    })
}

fn after(pause: Duration) -> Timestamp {
    Timestamp(Timestamp::now().0 + pause)
}
