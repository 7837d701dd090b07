//! Polls each tracker when it is due. The due times are wall-clock times in the database, so they stay correct after a
//! restart, a sleep of the machine, or a change by another process.

use super::poll::poll_if_due;
use crate::context::Context;
use crate::model::Timestamp;
use crate::store::trackers;
use std::collections::HashMap;
use std::time::Duration;
use tokio::task::{AbortHandle, JoinSet};
use tokio_util::sync::CancellationToken;

const CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// The pause after a poll that could not be recorded. Such a poll stays due, and would otherwise be repeated at once.
const PAUSE_AFTER_FAULT: Duration = Duration::from_secs(60);

pub async fn watch(cx: Context, stop: CancellationToken) {
    let mut polls = JoinSet::new();
    // One poll at a time on a site: a refused credential is sent once, and a slow site doesn't delay the others.
    let mut by_site: HashMap<String, AbortHandle> = HashMap::new();
    loop {
        by_site.retain(|_, poll| !poll.is_finished());
        match cx.store.read(|db| trackers::due(db, Timestamp::now())) {
            Ok(due) => {
                for (id, site) in due {
                    let cx = cx.clone();
                    by_site.entry(site).or_insert_with(|| {
                        polls.spawn(async move {
                            if let Err(error) = poll_if_due(&cx, &id).await {
                                tracing::error!(?error, "a poll could not be recorded");
                                tokio::time::sleep(PAUSE_AFTER_FAULT).await;
                            }
                        })
                    });
                }
            }
            Err(error) => tracing::error!(?error, "the trackers could not be read"),
        }
        tokio::select! {
            () = stop.cancelled() => return,
            () = tokio::time::sleep(CHECK_INTERVAL) => {}
            Some(Ok(())) = polls.join_next() => {}
        }
    }
}
