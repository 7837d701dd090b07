//! Wires the poller and the orchestrator together. Whichever process holds `engine.lock` runs them; the others wait
//! their turn, and take over when it exits.

use crate::api::Api;
use crate::context::Context;
use crate::error::Result;
use crate::lock::RoleLock;
use crate::model::Pause;
use crate::notifier::digest;
use crate::orchestrator::{self, RunOptions, scheduler};
use crate::poller;
use crate::services::{remotes, telegram};
use crate::store::queue;
use crate::workers;
use std::time::Duration;
use tokio::task::{JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Polls on schedule and runs every ticket.
    Everything,
    /// Runs every ticket, and polls nothing.
    Queue,
    /// Runs only tickets started by hand, and lets the lock go while none of them can run.
    ByHand,
}

pub struct Engine {
    options: RunOptions,
    task: JoinHandle<()>,
}

impl Engine {
    /// Starts the engine. It needs a tokio runtime.
    pub fn start(api: &Api, scope: Scope) -> Self {
        Self::with_limits(api, scope, None, None)
    }

    /// Starts the engine with limits that override those in the settings.
    pub fn with_limits(api: &Api, scope: Scope, max_tickets: Option<u32>, max_agents: Option<u32>) -> Self {
        let cx = api.context().clone();
        // The user may have fixed the cause since, and trying again doesn't fail any ticket.
        let unblocked = cx.store.write(|db| {
            queue::update(db, |state| state.pauses.retain(|pause| !matches!(pause, Pause::Blocked { .. })))
        });
        unblocked.unwrap_or_else(|error| tracing::error!(?error, "could not unblock the queue"));
        let finish = CancellationToken::new();
        let options = RunOptions {
            by_hand_only: scope == Scope::ByHand,
            max_tickets,
            max_agents,
            finish,
            stop: CancellationToken::new(),
        };
        Self { task: tokio::spawn(serve(cx, scope, options.clone())), options }
    }

    /// Starts no further step, and returns when those in progress have ended.
    pub async fn finish(&mut self) {
        self.options.finish.cancel();
        if !self.task.is_finished()
            && let Err(cause) = (&mut self.task).await
        {
            tracing::error!(%cause, "the engine ended badly");
        }
    }

    /// Stops the steps in progress. Their tickets go back to the queue, with their work.
    pub async fn shutdown(mut self) {
        self.options.stop.cancel();
        self.finish().await;
    }
}

async fn serve(cx: Context, scope: Scope, options: RunOptions) {
    let mut background = JoinSet::new();
    background.spawn(scheduler::run(cx.clone(), options.by_hand_only));
    background.spawn(stop_when_outdated(cx.clone(), options.clone()));
    background.spawn(workers::clean_up_forever(cx.clone()));
    if scope != Scope::ByHand {
        background.spawn(refresh_forges(cx.clone()));
    }
    while !options.finish.is_cancelled() {
        let pause = match take_turn(&cx, scope, &options).await {
            Ok(()) => Duration::from_millis(500),
            Err(error) => {
                tracing::error!(?error, "the engine will try again");
                orchestrator::RETRY_DELAY
            }
        };
        options.finish.run_until_cancelled(tokio::time::sleep(pause)).await;
    }
    workers::clean_up_briefly(&cx).await;
    if !options.stop.is_cancelled() {
        if let Err(error) = scheduler::run_due_syncs(&cx, options.by_hand_only).await {
            tracing::warn!(?error, "could not record a sync with a tracker");
        }
        telegram::flush(&cx).await;
    }
}

/// A project's remote may have been changed while Orchai was not running.
async fn refresh_forges(cx: Context) {
    if let Err(error) = remotes::refresh_all(&cx).await {
        tracing::warn!(?error, "could not look at the projects' remotes");
    }
}

/// Stops the engine once a newer version has upgraded the database, so that the newer one can take the lock.
async fn stop_when_outdated(cx: Context, options: RunOptions) {
    cx.store.outdated().await;
    tracing::error!("a newer version of Orchai has upgraded the database, so the engine stops");
    options.stop.cancel();
    options.finish.cancel();
}

async fn take_turn(cx: &Context, scope: Scope, options: &RunOptions) -> Result<()> {
    if scope == Scope::ByHand && !cx.store.read(|db| orchestrator::has_work(db, true))? {
        return Ok(());
    }
    let Some(_held) = RoleLock::Engine.try_take(&cx.host)? else { return Ok(()) };
    tracing::info!(?scope, "this process runs the engine");
    let stop_polling = options.finish.child_token();
    let polling = async {
        if scope == Scope::Everything {
            // Use a separate task, so that reading a large tracker doesn't delay the queue.
            tokio::spawn(poller::watch(cx.clone(), stop_polling.clone())).await?;
        }
        Ok(())
    };
    let working = async {
        let _stops_polling = stop_polling.drop_guard_ref();
        orchestrator::run(cx, options).await
    };
    let digests = async {
        if scope != Scope::ByHand {
            digest::send_on_schedule(cx.clone(), stop_polling.clone()).await;
        }
    };
    let messages = telegram::deliver(cx.clone(), stop_polling.clone());
    let (polled, worked, (), ()) = tokio::join!(polling, working, Box::pin(digests), messages);
    worked.and(polled)
}
