//! The steps that run a ticket's failing test on other commits: to find its culprit, or to test branches.

use super::history::{Found, History, short};
use super::{StepFailure, StepRun};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::model::{AffectedBranch, BisectResult, BisectState, BisectTask, BranchName, CommitId, TestOutcome};
use crate::workflow::InvestigationEvent;

const MOST_SUSPECTS: usize = 50;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let state = run.snapshot.attempt.policy.as_bisect().ok_or_else(|| Error::internal("the attempt is no bisect"))?;
    let BisectState { tests, task } = state;
    let mut history = History::open(run, tests).await?;
    let result = match task {
        BisectTask::FindCulprit { good, .. } => {
            history.share_setups();
            find_culprit(&mut history, &tests.base, good.as_ref()).await.map(Some)
        }
        BisectTask::TestBranches { waiting, .. } => test_branches(run, &mut history, waiting).await.map(|()| None),
    };
    history.close().await;
    let Some(result) = result? else { return run.conclude([]) };
    run.log.note(result.message.clone());
    run.conclude_with(|db| run.record_in(db, InvestigationEvent::Bisected(Box::new(result))))
}

async fn find_culprit(history: &mut History<'_>, bad: &CommitId, good: Option<&CommitId>) -> Result<BisectResult> {
    let nothing = |message: Message| Ok(BisectResult { culprit: None, suspects: Vec::new(), message });
    match history.outcome(bad, 0).await? {
        TestOutcome::Fails => {}
        TestOutcome::Passes => return nothing(msg!("bisect-flaky", commit = short(bad))),
        TestOutcome::CantRun => return nothing(msg!("bisect-cant-run", commit = short(bad))),
    }
    // If the test can't run on the good commit, the search looks for a later one on which it passes.
    if let Some(good) = good
        && history.outcome(good, 0).await? == TestOutcome::Fails
    {
        return nothing(msg!("bisect-good-fails", commit = short(good)));
    }
    let found = history.search(bad, good).await?;
    let repository = &history.repository;
    let commits = match found {
        Found::Among(commits) => commits,
        Found::Flaky(commit) => return nothing(msg!("bisect-flaky", commit = short(&commit))),
        Found::NeverDiffers { since, is_oldest } => {
            let (commit, title) = (short(&since), repository.summary(&since).await?.title);
            return nothing(match is_oldest {
                true if repository.is_shallow() => {
                    msg!("bisect-shallow", commit).followed_by(&msg!("shallow-clone-hint"))
                }
                true => msg!("bisect-always-failed", commit, title),
                false => msg!("bisect-fails-since-it-runs", commit, title),
            });
        }
    };
    let mut suspects = Vec::new();
    for commit in commits.iter().take(MOST_SUSPECTS) {
        suspects.push(repository.summary(commit).await?);
    }
    Ok(match (&suspects[..], commits.last()) {
        ([newest, _, ..], Some(oldest)) => {
            let message =
                msg!("bisect-range", count = commits.len(), oldest = short(oldest), newest = short(&newest.commit));
            BisectResult { culprit: None, suspects, message }
        }
        _ => {
            let culprit = suspects.pop().ok_or_else(|| Error::internal("a search found no commit"))?;
            let message = msg!("bisect-culprit", commit = short(&culprit.commit), title = culprit.title);
            BisectResult { culprit: Some(culprit), suspects, message }
        }
    })
}

/// Runs the test twice on each branch, and believes it only if both runs agree.
async fn test_branches(
    run: &StepRun<'_>,
    history: &mut History<'_>,
    branches: &[(BranchName, CommitId)],
) -> Result<()> {
    for (branch, commit) in branches.iter().cloned() {
        let first = history.outcome(&commit, 0).await?;
        let is_known = first != TestOutcome::CantRun && history.outcome(&commit, 1).await? == first;
        let affected = is_known.then_some(first == TestOutcome::Fails);
        run.record(InvestigationEvent::BranchTested(AffectedBranch { branch, affected, commit }))?;
    }
    Ok(())
}
