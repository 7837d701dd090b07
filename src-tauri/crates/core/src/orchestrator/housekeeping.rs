//! Keeps the data folder and the repositories from growing without end. Unreviewed work is never touched.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::{TicketId, Timestamp};
use crate::store::{baselines, events, settings, step_logs, tickets};
use crate::{poller, worktrees};
use std::time::Duration;

pub async fn run(cx: Context) {
    loop {
        if let Err(error) = prune(&cx).await {
            tracing::warn!(%error, "could not prune");
        }
        tokio::time::sleep(Duration::from_secs(60 * 60)).await;
    }
}

async fn prune(cx: &Context) -> Result<()> {
    let settings = cx.store.read(settings::general)?;
    cx.store.write(|db| {
        events::prune(db, Timestamp::days_ago(1))?;
        step_logs::prune(db, Timestamp::days_ago(settings.keep_logs_days))?;
        baselines::prune(db)
    })?;
    let before = Timestamp::days_ago(settings.keep_worktrees_days);
    worktrees::prune(cx, before).await?;
    prune_attachments(cx, before)
}

/// Attachments go with the worktree, or with their ticket.
fn prune_attachments(cx: &Context, before: Timestamp) -> Result<()> {
    let root = poller::attachments_root(&cx.host);
    for folder in std::fs::read_dir(root).into_iter().flatten().flatten() {
        let id = TicketId(folder.file_name().to_string_lossy().into_owned());
        let expired = cx
            .store
            .read(|db| tickets::find(db, &id))?
            .is_none_or(|ticket| ticket.is_closed() && ticket.processed_at < Some(before));
        if expired {
            std::fs::remove_dir_all(folder.path())
                .map_err(|cause| Error::io(format_args!("remove {}", folder.path().display()), &cause))?;
        }
    }
    Ok(())
}
