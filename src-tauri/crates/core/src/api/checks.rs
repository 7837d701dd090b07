//! Commands that run a project's checks while the user waits: on the base, or on a branch before a fix goes to it.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::evidence;
use crate::git::Repository;
use crate::message::msg;
use crate::model::{
    ApplyRequest, BranchResult, CancellableTask, CommandRun, ProjectCommands, ProjectId, RunResult, WorktreeId,
};
use crate::orchestrator::Runner;
use crate::store::{self, projects};
use crate::worktrees::{self, Checked};
use tokio_util::sync::CancellationToken;

impl Api {
    /// Runs the setup and check commands on a new checkout of the base. The commands are not saved.
    pub async fn try_project_commands(&self, id: &ProjectId, commands: ProjectCommands) -> Result<Vec<CommandRun>> {
        let cancel = self.cancellation.token(CancellableTask::Trial { project_id: id.clone() });
        let mut project = self.get_project(id)?;
        project.settings.commands = commands;
        // They are tried as they would be saved, so that the result is found again once they are.
        project.settings = crate::projects::tidy_settings(project.settings)?;
        if project.settings.commands.setup.is_none() && project.settings.commands.check.is_none() {
            return Err(Error::invalid(msg!("no-command-to-try"), msg!("no-command-to-try-hint")));
        }
        let base = cancel.run_until_cancelled(worktrees::fresh_base(&self.cx, &project)).await;
        let base = base.ok_or_else(Error::cancelled)??;
        Runner { cx: &self.cx, project: &project, on_activity: &drop, cancel: &cancel }.try_base(&base.commit).await
    }

    /// Applies one fix to several branches. Each is independent: if one refuses the fix, the others are not affected.
    pub async fn apply_fix_to_branches(
        &self,
        id: &WorktreeId,
        requests: Vec<ApplyRequest>,
        check_first: bool,
    ) -> Result<Vec<BranchResult>> {
        let mut results = Vec::new();
        for request in requests {
            let mut checks = Vec::new();
            let applied = async {
                let checked =
                    if check_first { Some(self.check_on_branch(id, &request, &mut checks).await?) } else { None };
                worktrees::apply(&self.cx, id, &request, checked).await
            };
            let (application, error) =
                applied.await.map_or_else(|error| (None, Some(error)), |application| (Some(application), None));
            results.push(BranchResult { branch: request.branch, application, checks, error });
        }
        Ok(results)
    }

    async fn check_on_branch(
        &self,
        id: &WorktreeId,
        request: &ApplyRequest,
        runs: &mut Vec<CommandRun>,
    ) -> Result<Checked> {
        let (worktree, project) = self.cx.store.read(|db| {
            let worktree = store::worktrees::get(db, id)?;
            let project_id =
                worktree.project_id.clone().ok_or_else(|| Error::not_found(msg!("item-project-of-worktree")))?;
            Ok((worktree, projects::get(db, &project_id)?))
        })?;
        if project.settings.commands.check.is_none() {
            return Err(Error::invalid(msg!("no-check-command"), msg!("no-check-command-hint")));
        }
        let commit = match &worktree.fix_commit {
            Some(fix) if request.create => fix.clone(),
            _ => worktrees::merged_commit(&self.cx, &project, &worktree, &request.branch).await?,
        };
        let runner = Runner { cx: &self.cx, project: &project, on_activity: &drop, cancel: &CancellationToken::new() };
        let (setup, run) = evidence::check_commit(runner.job(), &commit).await?;
        *runs = setup.into_iter().chain([run.record.clone()]).collect();
        let mut is_good = run.result() == RunResult::Passed && run.fault.is_none();
        if !is_good && !run.fails_outside_tests {
            // Tests that already fail on the branch don't count against the fix.
            let [tip] = Repository::of(&self.cx.host, &project).await?.resolve([&format!("{commit}^")]).await?;
            let baseline = runner.baseline(&tip.ok_or_else(|| Error::internal("a fix has no parent"))?).await?;
            is_good = baseline.is_some_and(|baseline| run.fails_only_as(&baseline.run));
        }
        if is_good {
            return Ok(Checked { commit, runs: runs.clone() });
        }
        let CommandRun { command, result, .. } = &run.record;
        let message = match &run.fault {
            Some(fault) if *result != RunResult::TimedOut => {
                msg!("apply-checks-inconclusive", doubt = fault.doubt().message(), fault = fault.message())
            }
            _ => msg!("apply-checks-failed", branch = request.branch, command, result = result.message()),
        };
        Err(Error::new(ErrorCode::ChecksFailed, message, msg!("apply-checks-failed-hint")))
    }
}
