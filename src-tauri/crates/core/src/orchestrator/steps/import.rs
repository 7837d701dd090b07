//! The import step: turns commits that someone else pushed into the fix, which is then checked and reviewed as usual.

use super::{StepFailure, StepRun, open_worktree};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::workflow::StepEvent;
use crate::{evidence, worktrees};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (cx, snapshot, target) = (run.cx, run.snapshot, run.target().await?);
    let pull = snapshot
        .attempt
        .delivery
        .pull_request
        .as_ref()
        .ok_or_else(|| Error::internal("there is no pull request to import"))?;
    let fetched =
        async { Ok((target.publisher()?.fetch_pull(pull.number).await?, target.tip(snapshot.target_branch()).await?)) };
    let (commit, tip) = run.unless_cancelled(fetched).await?;
    let fork = target.fork_point(&commit, &tip).await?;
    let changed = worktrees::changes(cx, &snapshot.project, &fork, &commit).await?;
    let (worktree, _) = open_worktree(cx, snapshot).await?;
    // Nobody named the tests, so they are known by their paths.
    let tests = changed.into_iter().map(|file| file.path).filter(|path| evidence::is_test(path)).collect();
    let imported = StepEvent::Imported { commit: commit.clone(), tests };
    worktrees::reset_to(cx, &snapshot.project, &worktree.id, &fork, &commit.tree(), |db, _| {
        run.record_in(db, imported)
    })
    .await?;
    run.log.note(msg!("note-commit-imported", commit = format!("{:.10}", commit), url = pull.url));
    run.conclude([])
}
