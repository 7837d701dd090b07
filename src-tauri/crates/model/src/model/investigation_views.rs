//! Works out the views of a ticket's sweep, bisect and test of branches from its attempts.

use super::{Attempt, BisectTask, BisectView, BranchesView, SweepView};

impl SweepView {
    /// None for an attempt of another policy, as below.
    pub fn of(attempt: &Attempt) -> Option<Self> {
        let state = attempt.policy.as_reproduce()?;
        let test_files = state.tests.as_ref().map(|tests| tests.files.clone()).unwrap_or_default();
        Some(Self { progress: attempt.into(), finding: state.finding.clone(), test_files })
    }
}

impl BisectView {
    pub fn of(attempt: &Attempt) -> Option<Self> {
        let BisectTask::FindCulprit { result, .. } = &attempt.policy.as_bisect()?.task else { return None };
        let runs = attempt.facts.commit_runs.len() as u32;
        Some(Self { progress: attempt.into(), runs, result: result.as_deref().cloned() })
    }
}

impl BranchesView {
    pub fn of(attempt: &Attempt) -> Option<Self> {
        let BisectTask::TestBranches { waiting, tested } = &attempt.policy.as_bisect()?.task else { return None };
        let waiting = waiting.iter().map(|(branch, _)| branch.clone()).collect();
        Some(Self { progress: attempt.into(), tested: tested.clone(), waiting })
    }
}
