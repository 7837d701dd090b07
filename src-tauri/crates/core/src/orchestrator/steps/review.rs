//! The review step: the reviewer agent reads a fix before the user does.

use super::{StepFailure, StepRun};
use crate::context::Context;
use crate::error::Error;
use crate::model::{Answer, Role, Verdict};
use crate::workflow::{AttemptSnapshot, StepEvent};
use crate::worktrees;

/// The largest patch that is put in the prompt. The reviewer can read the rest of a larger change in its folder.
const PATCH_BYTES: usize = 200_000;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let answer = read_fix(run, Role::Reviewer).await?;
    let Some(Verdict::Reviewer(assessment)) = answer.verdict else {
        return Err(Error::internal("a reviewer's answer came with no verdict").into());
    };
    run.conclude([StepEvent::Reviewed { report: answer.report, assessment }])
}

/// Has a read-only agent read the fix, in a checkout of it.
pub(super) async fn read_fix(run: &StepRun<'_>, role: Role) -> Result<Answer, StepFailure> {
    let patch = patch_for_prompt(run.cx, run.snapshot).await?;
    run.ask_about(role, run.snapshot.with_fix()?.1, Some(&patch)).await
}

pub async fn patch_for_prompt(cx: &Context, snapshot: &AttemptSnapshot) -> Result<String, Error> {
    let (worktree, fix) = snapshot.with_fix()?;
    let mut patch = worktrees::patch(cx, &snapshot.project, &worktree.fork_commit, fix).await?;
    if patch.len() > PATCH_BYTES {
        patch.truncate(patch.floor_char_boundary(PATCH_BYTES));
        patch.push_str("\n[The change continues. Read the rest in the folder.]");
    }
    Ok(patch)
}
