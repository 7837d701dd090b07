//! Sends the digest to Telegram and to the webhook, once a day.

use crate::context::Context;
use crate::error::Result;
use crate::model::{Timestamp, parse_time_of_day};
use crate::services::telegram;
use crate::services::webhook;
use crate::store::digest::{self, DigestState};
use crate::store::{Db, settings};
use chrono::{DateTime, Days, Local, NaiveTime, TimeDelta, TimeZone};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// How many tickets of one kind a message names. Telegram takes 4,096 characters.
const MOST_TICKETS: usize = 5;
const CHECK_INTERVAL: Duration = Duration::from_secs(60);

/// Sends each digest when its time comes, until `stop`. One whose time passed while Orchai was not running is sent at
/// the next start.
pub async fn send_on_schedule(cx: Context, stop: CancellationToken) {
    loop {
        if let Err(error) = send_if_due(&cx).await {
            tracing::warn!(?error, "could not send the digest");
        }
        if stop.run_until_cancelled(tokio::time::sleep(CHECK_INTERVAL)).await.is_none() {
            return;
        }
    }
}

async fn send_if_due(cx: &Context) -> Result<()> {
    let (at, state) = cx.store.read(|db| Ok((settings::general(db)?.digest_at, digest::state(db)?)))?;
    if at.as_deref().map(parse_time_of_day).transpose()?.is_some_and(|at| is_due(at, &state, &Local::now())) {
        cx.store.write(|db| {
            enqueue(db, state.sent_at.unwrap_or_else(|| Timestamp::days_ago(1)))?;
            digest::update(db, |state| state.sent_at = Some(Timestamp::now()))
        })?;
    }
    webhook::deliver(cx).await
}

/// Puts the digest of all projects in line for each place that is set up. One with nothing to say is not sent.
pub fn enqueue(db: &Db, since: Timestamp) -> Result<()> {
    let digest = digest::read(db, None, since)?;
    if digest.is_empty() {
        return Ok(());
    }
    let text = digest.to_text(MOST_TICKETS);
    telegram::enqueue(db, &text)?;
    digest::update(db, |state| state.webhook.iter_mut().for_each(|webhook| webhook.unsent = Some(text.clone())))
}

/// Whether the time of day has come since the last digest was sent.
fn is_due<Zone: TimeZone>(at: NaiveTime, state: &DigestState, now: &DateTime<Zone>) -> bool {
    let on = |days_ago| {
        let time = now.date_naive().checked_sub_days(Days::new(days_ago))?.and_time(at);
        // Where clocks go forward, that time may not exist.
        [time, time + TimeDelta::hours(1)].iter().find_map(|time| now.timezone().from_local_datetime(time).earliest())
    };
    let last_time = [0, 1].into_iter().filter_map(on).find(|time| time <= now);
    last_time.map(|time| Timestamp(time.to_utc())) > state.sent_at.max(state.scheduled_at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_is_due_once_after_each_time_of_day() {
        let due = |scheduled: &str, sent: Option<&str>, now: &str| {
            let at = |time: &str| format!("2026-04-{time}:00+02:00");
            let state = DigestState {
                scheduled_at: at(scheduled).parse().ok(),
                sent_at: sent.and_then(|sent| at(sent).parse().ok()),
                ..DigestState::default()
            };
            is_due(parse_time_of_day("8").unwrap(), &state, &DateTime::parse_from_rfc3339(&at(now)).unwrap())
        };
        assert!(!due("01T09:00", None, "01T23:00"), "it was set after that day's time");
        assert!(!due("01T09:00", None, "02T07:59"));
        assert!(due("01T09:00", None, "02T08:00"));
        assert!(!due("01T09:00", Some("02T08:00"), "03T07:00"));
        assert!(due("01T09:00", Some("02T08:00"), "04T02:00"), "the machine was off at that time");
    }
}
