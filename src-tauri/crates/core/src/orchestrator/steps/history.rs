//! Searches the history for the commit at which a test's result changes.
//!
//! It follows first parents, so a merged branch counts as one commit. If that merge is the answer, it then searches the
//! branch. Each run is recorded at once, and a search that starts again reads those runs instead of repeating them.

use super::StepRun;
use crate::error::Result;
use crate::evidence::search::{self, Mark, Next};
use crate::git::Repository;
use crate::job::TestCommit;
use crate::message::msg;
use crate::model::{CommitId, TestOutcome, TestSet};
use crate::workers::JobSession;
use crate::workflow::InvestigationEvent;
use std::collections::BTreeMap;

/// The runs that confirm an answer: true is the newer commit, and false the older. A test that fails half the time gets
/// through them once in 256 tries. The order is irregular, so that a test which fails every other time never does.
const CONFIRMATION: [bool; 8] = [true, true, false, false, true, false, false, true];

/// Close it when done.
pub(super) struct History<'a> {
    run: &'a StepRun<'a>,
    session: JobSession<'a>,
    pub repository: Repository,
    shares_setups: bool,
    tests: &'a TestSet,
    runs: Vec<(CommitId, TestOutcome)>,
}

pub(super) enum Found {
    /// The result changed with one of these commits, newest first. If there are several, the test can't run on the
    /// others.
    Among(Vec<CommitId>),
    /// No commit gave the other result. `is_oldest` says that the history ends at this one.
    NeverDiffers { since: CommitId, is_oldest: bool },
    /// The test gave different results on this commit.
    Flaky(CommitId),
}

impl<'a> History<'a> {
    pub async fn open(run: &'a StepRun<'a>, tests: &'a TestSet) -> Result<Self> {
        let repository = Repository::of(&run.cx.host, &run.snapshot.project).await?;
        let runs = run.snapshot.attempt.facts.commit_runs.clone();
        Ok(Self { run, session: run.jobs.session(), repository, shares_setups: false, tests, runs })
    }

    /// See [`crate::evidence::Tester::share_setups`].
    pub fn share_setups(&mut self) {
        self.shares_setups = true;
    }

    pub async fn close(self) {
        self.session.close().await;
    }

    /// The result of a commit's run with this index, counted from 0. The earlier ones must have been asked for.
    pub async fn outcome(&mut self, commit: &CommitId, index: usize) -> Result<TestOutcome> {
        if let Some((_, outcome)) = self.runs.iter().filter(|(tested, _)| tested == commit).nth(index) {
            return Ok(*outcome);
        }
        let title = self.repository.summary(commit).await?.title;
        self.run.log.note(msg!("note-testing-commit", commit = short(commit), title));
        let task = TestCommit { tests: self.tests.clone(), commit: commit.clone(), shares_setups: self.shares_setups };
        let outcome = self.session.run(task).await?;
        self.run.record(InvestigationEvent::CommitTested(commit.clone(), outcome))?;
        self.runs.push((commit.clone(), outcome));
        Ok(outcome)
    }

    /// Finds where the result of `tip` began. `limit` is an older commit that gives the other result.
    pub async fn search(&mut self, tip: &CommitId, limit: Option<&CommitId>) -> Result<Found> {
        let mut line = self.repository.first_parents(tip, limit).await?;
        line.extend(limit.cloned());
        let (mut suspects, mut older) = match self.search_line(&line).await? {
            Ok(found) => found,
            Err(since) => return Ok(Found::NeverDiffers { is_oldest: line.last() == Some(&since), since }),
        };
        while let [merge] = &suspects[..]
            && let Some(inside) = self.search_merged_branch(merge).await?
        {
            (suspects, older) = inside;
        }
        let (Some(newer), mut counts) = (suspects.first(), [0, 0]) else { return Ok(Found::Flaky(older)) };
        for is_newer in CONFIRMATION {
            let (commit, count) = if is_newer { (newer, &mut counts[0]) } else { (&older, &mut counts[1]) };
            *count += 1;
            if self.outcome(commit, *count).await? != self.outcome(commit, 0).await? {
                return Ok(Found::Flaky(commit.clone()));
            }
        }
        Ok(Found::Among(suspects))
    }

    /// Returns the suspects and the commit before them, or else the oldest commit that gives the first one's result.
    async fn search_line(&mut self, line: &[CommitId]) -> Result<Result<(Vec<CommitId>, CommitId), CommitId>> {
        let wanted = self.outcome(&line[0], 0).await?;
        let mark = |outcome| match outcome {
            TestOutcome::CantRun => Mark::Skipped,
            _ if outcome == wanted => Mark::Same,
            _ => Mark::Different,
        };
        // The last commit may have been tested before the search, as the one that the user calls good.
        let last = self.runs.iter().find(|(commit, _)| Some(commit) == line.last());
        let mut marks = BTreeMap::from_iter(last.map(|(_, outcome)| (line.len() - 1, mark(*outcome))));
        loop {
            match search::next(line.len(), &marks) {
                Next::Test(index) => _ = marks.insert(index, mark(self.outcome(&line[index], 0).await?)),
                Next::Found { same, different } => {
                    return Ok(Ok((line[same..different].to_vec(), line[different].clone())));
                }
                Next::NoneDiffers { oldest } => return Ok(Err(line[oldest].clone())),
            }
        }
    }

    /// Searches the branch that a merge brought in. None for any other commit, and if only the merge has the result.
    async fn search_merged_branch(&mut self, merge: &CommitId) -> Result<Option<(Vec<CommitId>, CommitId)>> {
        let (parents, wanted) = (self.repository.parents(merge).await?, self.outcome(merge, 0).await?);
        for branch in parents.iter().skip(1) {
            let mut line = self.repository.first_parents(branch, parents.first()).await?;
            let Some(oldest) = line.last().cloned() else { continue };
            line.extend(self.repository.parents(&oldest).await?.into_iter().take(1));
            if self.outcome(branch, 0).await? == wanted
                && let Ok(found) = self.search_line(&line).await?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

pub(super) fn short(commit: &CommitId) -> String {
    format!("{commit:.10}")
}
