//! Makes the visits as they fall due, and looks for fixes that have reached the base. It needs no engine's lock.

use super::visit_if_due;
use crate::context::Context;
use crate::error::Result;
use crate::follower::Follower;
use crate::model::{Ticket, Timestamp};
use crate::orchestrator::RETRY_DELAY;
use crate::store::subtasks;
use crate::store::visits;
use crate::worktrees;
use std::time::Duration;

/// Timers stand still while the machine sleeps.
const LONGEST_NAP: Duration = Duration::from_secs(60);
const BETWEEN_SWEEPS: Duration = Duration::from_secs(5 * 60);

pub async fn keep_in_touch(cx: Context, by_hand_only: bool) {
    let visits = async {
        loop {
            if let Err(error) = visit_when_due(&cx, by_hand_only).await {
                tracing::warn!(%error, "could not record a visit");
                tokio::time::sleep(RETRY_DELAY).await;
            }
        }
    };
    let sweeps = async {
        loop {
            tokio::time::sleep(BETWEEN_SWEEPS).await;
            if let Err(error) = worktrees::find_fixes_in_base(&cx, None).await {
                tracing::warn!(%error, "could not compare fixes with their base");
            }
        }
    };
    tokio::join!(visits, sweeps);
}

async fn visit_when_due(cx: &Context, by_hand_only: bool) -> Result<()> {
    let mut follower = Follower::new(&cx.store)?;
    loop {
        catch_up(cx, by_hand_only).await?;
        let next = cx.store.read(|db| visits::next(db, by_hand_only))?;
        let nap = next.map_or(LONGEST_NAP, |(_, when)| (when.0 - Timestamp::now().0).to_std().unwrap_or_default());
        tokio::time::timeout(nap.min(LONGEST_NAP), follower.changed()).await.unwrap_or(Ok(()))?;
    }
}

/// Makes every visit that is due.
pub async fn catch_up(cx: &Context, by_hand_only: bool) -> Result<()> {
    while let Some(id) = cx.store.read(|db| visits::due(db, by_hand_only))? {
        visit_if_due(cx, &id).await?;
    }
    Ok(())
}

/// Finds out now what has become of one ticket.
pub async fn refresh(cx: &Context, ticket: &Ticket) -> Result<()> {
    worktrees::find_fixes_in_base(cx, Some(&ticket.project_id)).await?;
    let root = cx.store.read(|db| subtasks::root(db, &ticket.id))?;
    if root.source.tracker().is_none() {
        return Ok(());
    }
    cx.store.write(|db| visits::ask_now(db, &root.id))?;
    visit_if_due(cx, &root.id).await?.map_or(Ok(()), Err)
}
