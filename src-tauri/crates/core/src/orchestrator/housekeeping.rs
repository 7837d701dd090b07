//! Cleans up the data folder and the repositories, so that they don't grow forever. Unreviewed work is never touched.

use super::quota::{self, Measure};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{TicketId, Timestamp};
use crate::store::remote_writes;
use crate::store::{self, backups, baselines, events, notifications, settings, step_logs, steps, tickets};
use crate::workflow::AttemptSnapshot;
use crate::{evidence, tracker_sync, worktrees};
use crate::{scratch, transitions};
use std::time::Duration;
use tokio::task::spawn_blocking;

const KEEP_RECORDS_DAYS: u32 = 30;
const KEEP_UNREAD_DAYS: u32 = 90;

pub async fn run(cx: Context) {
    loop {
        if let Err(error) = prune(&cx).await {
            tracing::warn!(?error, "could not prune");
        }
        super::trials::clean_up(&cx).await;
        enforce_quota(&cx, Measure::All).await;
        tokio::time::sleep(Duration::from_secs(60 * 60)).await;
        back_up(cx.clone()).await;
    }
}

/// Makes the daily backup of the database, if it is due.
pub async fn back_up(cx: Context) {
    let made = tokio::task::spawn_blocking(move || backups::make_daily(&cx.host.data_dir)).await;
    if let Err(error) = made.map_err(Error::from).flatten() {
        tracing::warn!(?error, "could not back up the database");
    }
}

/// Deletes a finished trial's folders, or counts the worktrees of a ticket that has just ended towards the quota.
pub async fn after_ticket(cx: &Context, id: &TicketId) {
    super::trials::clean_up(cx).await;
    let ticket = cx.store.read(|db| tickets::get(db, id));
    if ticket.is_ok_and(|it| !it.status.is_open() && it.parent_id.is_none() && it.worktree_id.is_some()) {
        // What a removed worktree wrote over a setup would keep that setup in use.
        if let Err(error) = prune_setups(cx).await {
            tracing::warn!(?error, "could not prune");
        }
        enforce_quota(cx, Measure::Of(id)).await;
        if let Err(error) = Box::pin(replace_checkout(cx, id)).await {
            tracing::warn!(?error, "could not prepare a checkout for the next ticket");
        }
    }
}

/// The ticket's worktree may have taken a checkout that was kept ready.
async fn replace_checkout(cx: &Context, id: &TicketId) -> Result<()> {
    let AttemptSnapshot { project, worktree, .. } = cx.store.read(|db| transitions::of_chosen(db, id))?;
    let is_wanted = project.stand_in.is_none() && project.settings.workers.is_empty();
    let Some(worktree) = worktree.filter(|_| is_wanted) else { return Ok(()) };
    let count = if project.settings.commands.check.is_some() { scratch::MOST_READY } else { 1 };
    scratch::keep_ready(&cx.host, &project, &worktree.fork_commit, count).await
}

async fn enforce_quota(cx: &Context, measure: Measure<'_>) {
    if let Err(error) = Box::pin(quota::enforce(cx, measure)).await {
        tracing::warn!(?error, "could not apply the worktrees' quota");
    }
}

async fn prune(cx: &Context) -> Result<()> {
    let settings = cx.store.read(settings::general)?;
    cx.store.write(|db| {
        events::prune(db, Timestamp::days_ago(1))?;
        step_logs::prune(db, Timestamp::days_ago(settings.keep_logs_days))?;
        steps::prune_prompts(db, Timestamp::days_ago(settings.keep_logs_days))?;
        let at_least = |days: u32| Timestamp::days_ago(settings.keep_logs_days.max(days));
        notifications::prune(db, at_least(KEEP_RECORDS_DAYS), at_least(KEEP_UNREAD_DAYS))?;
        remote_writes::prune(db, at_least(KEEP_RECORDS_DAYS))?;
        baselines::prune(db)
    })?;
    let before = Timestamp::days_ago(settings.keep_worktrees_days);
    worktrees::prune(cx, before).await?;
    prune_setups(cx).await?;
    prune_attachments(cx, before)
}

async fn prune_setups(cx: &Context) -> Result<()> {
    for project in cx.store.read(store::projects::list)? {
        let existing = cx.store.read(|db| store::worktrees::existing(db, &project.id))?;
        let (host, ids) = (cx.host.clone(), existing.into_iter().map(|worktree| worktree.id).collect::<Vec<_>>());
        if let Err(error) = spawn_blocking(move || evidence::setups::prune(&host, &project.id, Some(&ids))).await? {
            tracing::warn!(?error, "could not prune old setups");
        }
    }
    Ok(())
}

/// Attachments go with the worktree, or with their ticket.
fn prune_attachments(cx: &Context, before: Timestamp) -> Result<()> {
    let root = tracker_sync::attachments_root(&cx.host);
    for folder in std::fs::read_dir(root).into_iter().flatten().flatten() {
        let id = TicketId(folder.file_name().to_string_lossy().into_owned());
        let expired = cx
            .store
            .read(|db| tickets::find(db, &id))?
            .is_none_or(|ticket| ticket.is_closed() && ticket.processed_at < Some(before));
        if expired {
            std::fs::remove_dir_all(folder.path())
                .map_err(|cause| Error::io(msg!("action-remove", path = folder.path()), cause))?;
        }
    }
    Ok(())
}
