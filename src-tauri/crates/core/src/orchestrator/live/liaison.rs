//! Makes the visits as they fall due, and looks for fixes that have reached the base. It needs no engine's lock.

use super::visit_if_due;
use crate::context::Context;
use crate::error::Result;
use crate::model::Ticket;
use crate::orchestrator::timed_requests::TimedRequests;
use crate::store::timetable::Timetable;
use crate::store::{subtasks, visits};
use crate::worktrees;
use std::time::Duration;

const BETWEEN_SWEEPS: Duration = Duration::from_secs(5 * 60);

pub async fn keep_in_touch(cx: Context, by_hand_only: bool) {
    let visits = TimedRequests { cx: &cx, timetable: Timetable::Visits, by_hand_only };
    let sweeps = async {
        loop {
            tokio::time::sleep(BETWEEN_SWEEPS).await;
            if let Err(error) = worktrees::find_fixes_in_base(&cx, None).await {
                tracing::warn!(%error, "could not compare fixes with their base");
            }
        }
    };
    tokio::join!(visits.run_for_ever(), sweeps);
}

/// Makes every visit that is due.
pub async fn catch_up(cx: &Context, by_hand_only: bool) -> Result<()> {
    TimedRequests { cx, timetable: Timetable::Visits, by_hand_only }.run_due().await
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
