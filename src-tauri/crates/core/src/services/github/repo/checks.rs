//! Check runs, workflow runs and commit statuses.

use super::{Repo, encoded};
use crate::message::msg;
use crate::model::CommitId;
use crate::services::github::wire::{BranchStatus, Counted, Run, Status, Wrapped};
use crate::services::http::{Answered, ListBudget};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

impl Repo {
    /// The runs that count for a commit: the latest of each workflow and name. None if they can't be read.
    ///
    /// `commit` is a full id. With a branch's name, GitHub finds no workflow run.
    pub async fn runs(&self, commit: &str) -> Answered<Option<Vec<Run>>> {
        let Some(runs) = self.runs_at(format!("commits/{}/check-runs", encoded(commit))).await? else {
            // A fine-grained token may not read check runs, but may read the runs of Actions.
            return Ok(self.workflow_runs(commit).await?.map(|runs| latest(runs, |run| run.workflow_id)));
        };
        let names: HashSet<_> = runs.iter().map(|run| &run.name).collect();
        if names.len() == runs.len() {
            return Ok(Some(runs));
        }
        // Two workflows may have jobs with the same name, and only the workflow run says which workflow a check suite
        // belongs to.
        let workflow_runs = self.workflow_runs(commit).await?;
        let workflows: Option<HashMap<_, _>> =
            workflow_runs.map(|runs| runs.iter().map(|run| (run.check_suite_id, run.workflow_id)).collect());
        Ok(Some(latest(runs, |run| {
            let suite = run.check_suite.as_ref().map(|suite| suite.id);
            workflows.as_ref().map_or(suite, |workflows| workflows.get(&suite).copied().flatten())
        })))
    }

    pub async fn statuses(&self, commit: &str) -> Answered<Vec<Status>> {
        let path = self.path(format!("commits/{}/status", encoded(commit)));
        self.client.list_of::<Wrapped<Status>, Status>(&msg!("action-read-statuses"), &path, self.budget()).await
    }

    pub async fn default_branch_tip(&self) -> Answered<CommitId> {
        let path = self.path(format!("commits/{}/status", encoded(&self.forge.default_branch)));
        Ok(self.client.get::<BranchStatus>(&msg!("action-read-statuses"), &path).await?.sha)
    }

    /// Whether any workflow has run in the repository. One that runs on pull requests only leaves no run on the trunk.
    pub async fn has_workflow_runs(&self) -> Answered<bool> {
        let path = self.path("actions/runs?per_page=1");
        let runs: Option<Counted> = self.client.get_if_allowed(&msg!("action-read-checks"), &path).await?;
        Ok(runs.is_some_and(|runs| runs.total_count > 0))
    }

    async fn workflow_runs(&self, commit: &str) -> Answered<Option<Vec<Run>>> {
        self.runs_at(format!("actions/runs?head_sha={}", encoded(commit))).await
    }

    async fn runs_at(&self, route: String) -> Answered<Option<Vec<Run>>> {
        let path = self.path(route);
        self.client
            .unless_denied(
                &path,
                self.client.list_of::<Wrapped<Run>, Run>(&msg!("action-read-checks"), &path, self.budget()),
            )
            .await
    }

    fn budget(&self) -> ListBudget<'_> {
        ListBudget::new(self.client.site())
    }
}

fn latest(mut runs: Vec<Run>, workflow_of: impl Fn(&Run) -> Option<i64>) -> Vec<Run> {
    runs.sort_by_key(|run| Reverse(run.id));
    let mut seen = HashSet::new();
    runs.retain(|run| seen.insert((run.app.as_ref().map(|app| app.id), workflow_of(run), run.name.clone())));
    runs
}
