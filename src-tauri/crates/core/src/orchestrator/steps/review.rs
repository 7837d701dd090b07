//! The reviewer agent reads a fix before the user does.

use super::{Failure, StepRun};
use crate::error::Error;
use crate::model::{Answer, Review, ReviewAuthor, ReviewVerdict, Role, Verdict};
use crate::store::reviews;
use crate::worktrees;

/// The reviewer can read the rest of a larger change in its folder.
const PATCH_BYTES: usize = 200_000;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let answer = read_fix(run, Role::Reviewer).await?;
    let Some(Verdict::Reviewer(assessment)) = answer.verdict else {
        return Err(Error::internal("a reviewer's answer came with no verdict").into());
    };
    let (report, summary) = (answer.report, assessment.summary);
    let body = if report.trim().is_empty() {
        summary
    } else if assessment.verdict == ReviewVerdict::Approve || report.contains(summary.trim()) {
        report
    } else {
        // The request itself may be in either, and the developer reads only this.
        format!("{}\n\n{report}", summary.trim())
    };
    let review = Review {
        verdict: assessment.verdict,
        comments: assessment.comments,
        handled: assessment.verdict == ReviewVerdict::Approve,
        ..Review::requesting_changes(
            &run.step.attempt_id,
            ReviewAuthor::Agent,
            run.situation.fix().map(str::to_owned),
            body,
        )
    };
    run.conclude(|db| reviews::insert(db, &review))
}

/// Has a read-only agent read the fix, in a checkout of it.
pub(super) async fn read_fix(run: &StepRun<'_>, role: Role) -> Result<Answer, Failure> {
    let (worktree, fix) = run.situation.with_fix()?;
    let mut patch = worktrees::patch(run.cx, &run.situation.project, &worktree.fork_commit, fix).await?;
    if patch.len() > PATCH_BYTES {
        patch.truncate(patch.floor_char_boundary(PATCH_BYTES));
        patch.push_str("\n[The change goes on. Read the rest in the folder.]");
    }
    run.ask_about(role, fix, Some(&patch)).await
}
