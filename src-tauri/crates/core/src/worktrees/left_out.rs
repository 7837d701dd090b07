//! Records the files that an agent wrote but that are not in its fix, and saves them when the worktree is removed.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::{Staged, is_in_output};
use crate::message::msg;
use crate::model::{LARGEST_FILE_IN_FIX, LARGEST_FIX, LeftOut, LeftOutReason, StepKind, StepStatus, Worktree};
use crate::store::{Db, attempts, steps, worktrees};
use crate::transitions;
use crate::workflow::FixEvent;
use chrono::TimeDelta;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Above this many files or bytes, the content of an output folder counts as build output, even if the agent ran the
/// build.
pub(super) const MOST_WORK_IN_OUTPUT: usize = 100;
pub(super) const LARGEST_WORK_IN_OUTPUT: u64 = 1 << 20;

/// Lists the files that were written since the worktree's setup and are not in `staged`.
pub(super) async fn find(cx: &Context, worktree: &Worktree, staged: &Staged) -> Result<Vec<LeftOut>> {
    let (excluded, attempt) =
        cx.store.read(|db| Ok((worktrees::excluded(db, &worktree.id)?, attempts::of_worktree(db, &worktree.id)?)))?;
    let Some(attempt) = attempt else { return staged.left_out(&excluded, None).await };
    let mut set_ups = cx.store.read(|db| steps::of_attempt(db, &attempt.id))?;
    set_ups.retain(|step| step.kind == StepKind::SetUp && step.status == StepStatus::Succeeded);
    // Times are stored to the millisecond, and the setup may have written its last file in that same millisecond.
    let since = set_ups.last().and_then(|step| step.ended_at).map(|at| (at.0 + TimeDelta::milliseconds(1)).into());
    let mut found = staged.left_out(&excluded, since).await?;
    if set_ups.len() > 1 {
        // Files written before the last setup are older than `since`, but they are still left out.
        let ever = staged.left_out(&excluded, Some(std::time::UNIX_EPOCH)).await?;
        let overlap = |one: &str, other: &str| Path::new(one).starts_with(other) || Path::new(other).starts_with(one);
        let mut earlier = attempt.facts.left_out;
        earlier.retain(|item| {
            !found.contains(item)
                && worktree.path.join(&item.path).exists()
                && ever.iter().any(|other| overlap(&item.path, &other.path))
        });
        found.extend(earlier);
    }
    Ok(found)
}

pub(super) fn record(db: &Db, worktree: &Worktree, left_out: Vec<LeftOut>) -> Result<()> {
    match attempts::of_worktree(db, &worktree.id)?.filter(|attempt| attempt.facts.left_out != left_out) {
        Some(attempt) => transitions::send(db, &attempt.id, FixEvent::FilesLeftOut(left_out)),
        None => Ok(()),
    }
}

/// Selects the paths of `left_out` that may be someone's work. It skips large folders of build output, named pipes,
/// which have no data, and edits in a submodule, which are saved with that submodule.
pub(super) fn work(worktree: &Worktree, left_out: Vec<LeftOut>) -> Vec<LeftOut> {
    let mut work = Vec::new();
    for item in
        left_out.into_iter().filter(|it| !matches!(it.reason, LeftOutReason::Special | LeftOutReason::Submodule))
    {
        if item.path.ends_with('/') && is_in_output(&item.path) {
            let files = files_if_small(&worktree.path, &item.path).unwrap_or_default();
            work.extend(files.into_iter().map(|path| LeftOut { path, reason: item.reason }));
        } else {
            work.push(item);
        }
    }
    work
}

/// The files in `folder`, unless they are too many or too large to be source code.
pub(super) fn files_if_small(root: &Path, folder: &str) -> Option<Vec<String>> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    let entries =
        walkdir::WalkDir::new(root.join(folder)).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
        bytes += entry.metadata().ok()?.len();
        let names = entry.path().strip_prefix(root).ok()?.iter().map(|name| name.to_string_lossy());
        files.push(names.collect::<Vec<_>>().join("/"));
        if files.len() > MOST_WORK_IN_OUTPUT || bytes > LARGEST_WORK_IN_OUTPUT {
            return None;
        }
    }
    Some(files)
}

/// How each path that was left out is kept.
#[derive(Default)]
pub(super) struct SavePlan {
    pub in_commit: Vec<String>,
    /// The paths that can't or must not be committed, and so stay on the disk.
    pub on_disk: Vec<String>,
}

/// Decides how to save each path that was left out. `checkout` is the user's own checkout.
pub(super) fn plan(cx: &Context, worktree: &Worktree, checkout: &Path, left_out: Vec<LeftOut>) -> Result<SavePlan> {
    let excluded = cx.store.read(|db| worktrees::excluded(db, &worktree.id))?;
    let excluded: HashSet<_> = excluded.iter().map(|item| item.path()).collect();
    let (mut plan, mut bytes) = (SavePlan::default(), 0);
    for LeftOut { path, reason } in work(worktree, left_out) {
        // Such a file may contain secrets, which never enter a commit.
        let may_be_copied = excluded.contains(path.as_str()) && checkout.join(&path).exists();
        let size = worktree.path.join(&path).symlink_metadata().ok().filter(|it| !it.is_dir()).map(|it| it.len());
        match size.filter(|size| *size <= LARGEST_FILE_IN_FIX && bytes + size <= LARGEST_FIX) {
            Some(size) if !may_be_copied && reason != LeftOutReason::Unreadable => {
                bytes += size;
                plan.in_commit.push(path);
            }
            Some(_) | None => plan.on_disk.push(path),
        }
    }
    Ok(plan)
}

/// Returns an unused path beside the worktree, for the files that are saved on the disk.
pub(super) fn kept_folder(worktree: &Worktree) -> PathBuf {
    let name = |number: u32| if number == 1 { "kept".to_owned() } else { format!("kept-{number}") };
    let mut names = (1..).map(|number| worktree.path.with_added_extension(name(number)));
    names.find(|path| path.symlink_metadata().is_err()).expect("the numbers don't end")
}

/// Moves `paths` out of the worktree into `folder`. That needs no free space for their content.
pub(super) fn move_out(worktree: &Worktree, paths: &[String], folder: &Path) -> Result<()> {
    for path in paths.iter().map(|path| path.trim_end_matches('/')) {
        let target = folder.join(path);
        std::fs::create_dir_all(target.parent().unwrap_or(folder))
            .and_then(|()| std::fs::rename(worktree.path.join(path), &target))
            .map_err(|cause| Error::io(msg!("action-write", path = target), cause))?;
    }
    Ok(())
}
