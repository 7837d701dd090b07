//! Makes scheduled requests when they are due. Each site gets one request at a time, and sites are served in parallel,
//! so a site that hangs or is rate-limited doesn't delay the others.

use super::RETRY_DELAY;
use crate::context::Context;
use crate::error::Result;
use crate::follower::Follower;
use crate::model::{TicketId, Timestamp};
use crate::store::schedule::{self, Schedule};
use crate::{tracker_sync, worktrees};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use std::time::Duration;
use tokio::time::sleep;

/// Timers stop while the machine sleeps, so the clock is read again this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

/// How often fixes that await review, and kept tests, are compared with their base.
const COMPARISON_INTERVAL: Duration = Duration::from_secs(5 * 60);

/// Syncs tickets, polls pull requests and compares fixes with their base, forever. It doesn't need the engine's lock.
pub async fn run(cx: Context, by_hand_only: bool) {
    let cx = &cx;
    let run = |schedule| async move { Scheduler { cx, schedule, by_hand_only }.run_forever().await };
    let compare = async {
        loop {
            sleep(COMPARISON_INTERVAL).await;
            if let Err(error) = worktrees::compare_fixes_with_base(cx, None).await {
                tracing::warn!(?error, "could not compare fixes with their base");
            }
            if let Err(error) = super::retest_all(cx, None).await {
                tracing::warn!(?error, "could not queue the kept tests");
            }
        }
    };
    tokio::join!(run(Schedule::TrackerSyncs), run(Schedule::PullRequests), compare);
}

/// Makes every sync that is due, and returns when none is left.
pub async fn run_due_syncs(cx: &Context, by_hand_only: bool) -> Result<()> {
    Scheduler { cx, schedule: Schedule::TrackerSyncs, by_hand_only }.run(Until::NoneIsDue).await
}

struct Scheduler<'a> {
    cx: &'a Context,
    schedule: Schedule,
    by_hand_only: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    NoneIsDue,
    Dropped,
}

impl Scheduler<'_> {
    /// Makes each request when its time comes. Failures are logged, and it never returns.
    async fn run_forever(&self) {
        while let Err(error) = self.run(Until::Dropped).await {
            tracing::warn!(?error, "could not read which requests are due");
            sleep(RETRY_DELAY).await;
        }
    }

    async fn run(&self, until: Until) -> Result<()> {
        let mut follower = Follower::new(&self.cx.store)?;
        let (mut running, mut busy_sites) = (FuturesUnordered::new(), Vec::new());
        loop {
            let next = self.cx.store.read(|db| schedule::next(db, self.schedule, self.by_hand_only, &busy_sites))?;
            let now = Timestamp::now();
            let wait = match next {
                Some(next) if next.at <= now => {
                    busy_sites.push(next.site.clone());
                    running.push(async move { (self.request(&next.ticket, until).await, next.site) });
                    continue;
                }
                Some(next) => (next.at.0 - now.0).to_std().unwrap_or_default().min(LONGEST_SLEEP),
                None => LONGEST_SLEEP,
            };
            if until == Until::NoneIsDue && running.is_empty() {
                return Ok(());
            }
            tokio::select! {
                Some((result, site)) = running.next() => {
                    result?;
                    busy_sites.retain(|busy| *busy != site);
                }
                changed = follower.changed() => changed?,
                () = sleep(wait) => {}
            }
        }
    }

    async fn request(&self, ticket: &TicketId, until: Until) -> Result<()> {
        let result = match self.schedule {
            Schedule::TrackerSyncs => tracker_sync::sync_if_due(self.cx, ticket).await.map(drop),
            Schedule::PullRequests => super::poll_pull_request(self.cx, ticket).await,
        };
        match result {
            Err(error) if until == Until::Dropped => {
                tracing::warn!(%ticket, ?error, "could not bring the ticket up to date");
                // The request may still be due, and must not be repeated at once.
                sleep(RETRY_DELAY).await;
                Ok(())
            }
            result => result,
        }
    }
}
