//! The develop step: one round of the developer agent. Its result is the files in the worktree, which Orchai commits.

use super::{StepFailure, StepRun, open_worktree};
use crate::message::msg;
use crate::model::name_some;
use crate::model::{Answer, Development, Role, Verdict};
use crate::workflow::FixEvent;
use crate::workflow::StepEvent;
use crate::worktrees;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (worktree, workspace) = open_worktree(run.cx, run.snapshot).await?;
    let (answer, left_on_worker) = run.ask_to_edit(Role::Developer, &worktree, &workspace).await?;
    worktrees::snapshot(run.cx, &run.snapshot.project, &worktree.id).await?;
    if !left_on_worker.is_empty() {
        let paths: Vec<_> = left_on_worker.iter().map(|item| item.path.clone()).collect();
        run.log.note(msg!("note-left-on-worker", files = name_some(&paths)));
        run.record(FixEvent::FilesLeftOut(left_on_worker))?;
    }
    let Answer { report, verdict, conversation } = answer;
    let development =
        if let Some(Verdict::Developer(development)) = verdict { development } else { Development::default() };
    let developed = StepEvent::Developed { report, development, denied: run.denials.last(), conversation };
    run.conclude([run.requests_handled(), developed])
}
