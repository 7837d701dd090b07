//! One round of the developer's. The files are its result, and Orchai commits them itself.

use super::{Failure, StepRun, open_worktree};
use crate::model::{Development, Role, Verdict};
use crate::store::tickets;
use crate::worktrees;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (worktree, workspace) = open_worktree(run.cx, run.situation).await?;
    let answer = run.ask(Role::Developer, &workspace, None).await?;
    let fix = worktrees::snapshot(run.cx, &run.situation.project, &worktree.id).await?;
    let Development { summary, tests, blocked } =
        if let Some(Verdict::Developer(development)) = answer.verdict { development } else { Development::default() };
    let denied = run.denials.last();
    let summary = match (&fix, &denied) {
        (Some(_), _) => summary,
        (None, None) => format!("The developer changed no file. {summary}"),
        (None, Some(denied)) => format!("The developer changed no file. {summary}\n\nDenied: {denied:.300}"),
    };
    let id = &run.step.ticket_id;
    run.conclude(|db| {
        let (analyst_report, _) = tickets::reports(db, id)?;
        tickets::set_reports(db, id, analyst_report.as_deref(), Some(&answer.report))?;
        if !summary.trim().is_empty() {
            tickets::set_summary(db, id, Some(summary.trim()))?;
        }
        run.mark_requests_handled(db)?;
        run.update_attempt(db, |attempt| {
            let progress = &mut attempt.progress;
            progress.developed = true;
            progress.blocked = fix.is_none() && (blocked || denied.is_some());
            progress.edited_by_hand = false;
            progress.conversation = answer.conversation;
            // A later round may name only the tests that it touched.
            let new_tests: Vec<_> = tests.into_iter().filter(|test| !progress.tests.contains(test)).collect();
            if !new_tests.is_empty() {
                attempt.evidence = None;
            }
            progress.tests.extend(new_tests);
        })
    })
}
