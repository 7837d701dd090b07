//! Enforces the disk quota of worktrees and kept setups. Over the quota, files that can be built again are deleted.
//! Nobody's work is ever deleted.

use crate::context::Context;
use crate::error::Result;
use crate::evidence::setups;
use crate::message::msg;
use crate::model::{ProjectId, TicketId, Worktree};
use crate::store::{self, projects, settings};
use crate::{notifier, worktrees};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tokio::task::spawn_blocking;

const KEY: &str = "worktree_usage";

/// The last measured sizes. They are stored because measuring reads every folder.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Usage {
    /// By [`Item::key`].
    bytes: BTreeMap<String, u64>,
    /// Whether the user has been told that the quota can't be met.
    warned: bool,
}

/// What may have grown since it was last measured.
#[derive(Clone, Copy)]
pub enum Measure<'a> {
    All,
    Of(&'a TicketId),
}

/// Something that counts towards the quota.
struct Item {
    project: ProjectId,
    /// A kept setup, or what the worktree has written over one and over the package caches.
    in_data_folder: PathBuf,
    worktree: Option<Worktree>,
}

pub async fn enforce(cx: &Context, measure: Measure<'_>) -> Result<()> {
    let Some(megabytes) = cx.store.read(settings::general)?.worktree_quota_mb else { return Ok(()) };
    let is_over = |usage: &Usage| usage.bytes.values().sum::<u64>() > u64::from(megabytes) * 1_000_000;
    let known: Usage = cx.store.read(|db| settings::get(db, KEY))?.unwrap_or_default();
    let [old_setups, trees, latest_setups] = items(cx)?;
    let may_have_grown = |item: &Item| match measure {
        Measure::All => true,
        Measure::Of(ticket) => item.worktree.as_ref().is_some_and(|it| it.ticket_id.as_ref() == Some(ticket)),
    };

    let mut usage = Usage::default();
    for item in old_setups.iter().chain(&trees).chain(&latest_setups) {
        let bytes = match known.bytes.get(&item.key()).filter(|_| !may_have_grown(item)) {
            Some(bytes) => *bytes,
            None => item.measure().await?,
        };
        usage.bytes.insert(item.key(), bytes);
    }
    // After a warning, only a worktree that has grown since can have output to delete.
    let with_output = trees.iter().filter(|item| !known.warned || may_have_grown(item));
    // A setup stays while a worktree uses it, so the old ones get a second turn.
    let in_order: Vec<_> = old_setups.iter().chain(with_output).chain(&old_setups).chain(&latest_setups).collect();
    for item in in_order {
        if !is_over(&usage) {
            break;
        }
        match item.shrink(cx).await {
            Ok(true) => _ = usage.bytes.insert(item.key(), item.measure().await?),
            Ok(false) => {}
            Err(error) => tracing::info!(item = item.key(), ?error, "build output stays"),
        }
    }
    usage.warned = is_over(&usage);
    if usage == known {
        return Ok(());
    }
    cx.store.write(|db| {
        if let Some(Item { project, .. }) = trees.last().filter(|_| usage.warned && !known.warned) {
            let message = msg!("notify-over-quota-detail");
            notifier::problem(db, project, &msg!("notify-over-quota"), &message)?;
        }
        settings::set(db, KEY, &usage)
    })
}

/// Lists the items in the order in which to shrink them: the older kept setups, then the worktrees from oldest to
/// newest, then each project's latest setup.
fn items(cx: &Context) -> Result<[Vec<Item>; 3]> {
    let (mut old_setups, mut trees, mut latest_setups) = (Vec::new(), Vec::new(), Vec::new());
    for project in cx.store.read(projects::list)? {
        let item = |in_data_folder, worktree| Item { project: project.id.clone(), in_data_folder, worktree };
        let mut kept = setups::kept(&cx.host, &project.id).into_iter().map(|folder| item(folder, None));
        latest_setups.extend(kept.next());
        old_setups.extend(kept.rev());
        let existing = cx.store.read(|db| store::worktrees::existing(db, &project.id))?;
        for row in existing.into_iter().filter(worktrees::is_checked_out) {
            trees.push(item(setups::worktree_folder(&cx.host, &project.id, &row.id), Some(row)));
        }
    }
    trees.sort_by_key(|item| item.worktree.as_ref().map(|row| row.created_at));
    Ok([old_setups, trees, latest_setups])
}

impl Item {
    /// The id of the worktree or of the setup.
    fn key(&self) -> String {
        self.in_data_folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    async fn measure(&self) -> Result<u64> {
        let folders = [Some(self.in_data_folder.clone()), self.worktree.as_ref().map(|row| row.path.clone())];
        Ok(spawn_blocking(move || folders.iter().flatten().map(|folder| worktrees::size(folder)).sum()).await?)
    }

    /// Deletes what can be built again. False if the item has to stay as it is.
    async fn shrink(&self, cx: &Context) -> Result<bool> {
        if let Some(worktree) = &self.worktree {
            return worktrees::delete_output(cx, &worktree.id, &self.in_data_folder).await;
        }
        let (host, project, folder) = (cx.host.clone(), self.project.clone(), self.in_data_folder.clone());
        spawn_blocking(move || setups::remove_if_unused(&host, &project, &folder)).await?
    }
}
