//! Commands that run a project's checks while the user waits: on the base, or on a branch before a fix goes to it.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::job::CheckCommit;
use crate::message::msg;
use crate::model::{
    ApplyPreview, ApplyRequest, BatchFix, BatchRequest, BatchResult, BranchResult, CancellableTask, CommandRun,
    CommitId, Project, ProjectCommands, ProjectId, RunResult, WorktreeId, name_some,
};
use crate::store::{self, projects};
use crate::transitions;
use crate::workers::Jobs;
use crate::workflow::actions;
use crate::worktrees::{self, Checked, Stack};
use tokio_util::sync::CancellationToken;

impl Api {
    /// Runs the setup and check commands on a new checkout of the base. The commands are not saved.
    pub async fn try_project_commands(&self, id: &ProjectId, commands: ProjectCommands) -> Result<Vec<CommandRun>> {
        self.require_person()?;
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
        Jobs::for_command(&self.cx, &project, &cancel).try_base(&base.commit).await
    }

    /// Applies one fix to several branches. Each is independent: if one refuses the fix, the others are not affected.
    pub async fn apply_fix_to_branches(
        &self,
        id: &WorktreeId,
        requests: Vec<ApplyRequest>,
        check_first: bool,
    ) -> Result<Vec<BranchResult>> {
        self.require_person()?;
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

    /// Says for each fix of a batch what applying it after the others would do.
    pub async fn preview_batch(&self, request: &BatchRequest) -> Result<Vec<ApplyPreview>> {
        Ok(worktrees::stack(&self.cx, request).await?.previews)
    }

    /// Applies several fixes to one branch, in order. With `check_first`, the project's checks run once, with them all.
    pub async fn apply_batch(&self, request: &BatchRequest, check_first: bool) -> Result<BatchResult> {
        self.require_person()?;
        let Stack { project, previews, tip, top } = worktrees::stack(&self.cx, request).await?;
        let mut checks = Vec::new();
        let applied = async {
            for (fix, preview) in request.fixes.iter().zip(previews) {
                self.require_clean(&fix.worktree_id, preview, &request.branch)?;
            }
            let checked = match check_first {
                true => Some(self.check_commit(&project, top, tip, &request.branch, &mut checks).await?),
                false => None,
            };
            let to_request = |fix: &BatchFix| {
                let (branch, commit) = (request.branch.clone(), fix.commit.clone());
                (fix.worktree_id.clone(), ApplyRequest { branch, commit, ..ApplyRequest::default() })
            };
            worktrees::apply_together(&self.cx, &request.fixes.iter().map(to_request).collect::<Vec<_>>(), checked)
                .await
        };
        let (applications, error) = applied.await.map_or_else(|error| (Vec::new(), Some(error)), |all| (all, None));
        Ok(BatchResult { applications, checks, error })
    }

    /// Fails, and names the fix's ticket, unless its preview is clean.
    fn require_clean(&self, id: &WorktreeId, preview: ApplyPreview, branch: &str) -> Result<()> {
        let (code, cause) = match preview {
            ApplyPreview::Clean => return Ok(()),
            ApplyPreview::Blocked { error } => (error.code, error.to_message()),
            ApplyPreview::AlreadyApplied => (ErrorCode::AlreadyApplied, msg!("already-applied", branch)),
            ApplyPreview::Conflict { files } => {
                (ErrorCode::Conflict, msg!("batch-conflict", files = name_some(&files)))
            }
        };
        let ticket = self.cx.store.read(|db| transitions::of_worktree(db, id))?.ticket;
        Err(Error::new(code, msg!("batch-refused", ticket, cause), msg!("batch-refused-hint")))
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
        let commit = match &worktree.fix_commit {
            Some(fix) if request.create => fix.clone(),
            _ => worktrees::merged_commit(&self.cx, &project, &worktree, &request.branch).await?,
        };
        let [parent] = Repository::of(&self.cx.host, &project).await?.resolve([&format!("{commit}^")]).await?;
        let parent = parent.ok_or_else(|| Error::internal("a fix has no parent"))?;
        self.check_commit(&project, commit, parent, &request.branch, runs).await
    }

    /// Runs the checks on `commit`, which adds fixes to `tip`, and fails unless they allow the branch to move there.
    async fn check_commit(
        &self,
        project: &Project,
        commit: CommitId,
        tip: CommitId,
        branch: &str,
        runs: &mut Vec<CommandRun>,
    ) -> Result<Checked> {
        actions::require_check(project)?;
        let cancel = CancellationToken::new();
        let jobs = Jobs::for_command(&self.cx, project, &cancel);
        let (setup, run) = jobs.run(CheckCommit { commit: commit.clone() }).await?;
        *runs = setup.into_iter().chain([run.record.clone()]).collect();
        let mut is_good = run.result() == RunResult::Passed && run.fault.is_none();
        if !is_good && !run.fails_outside_tests {
            // Tests that already fail on the branch don't count against the fix.
            let baseline = jobs.baseline(&tip).await?;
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
            _ => msg!("apply-checks-failed", branch, command, result = result.message()),
        };
        Err(Error::new(ErrorCode::ChecksFailed, message, msg!("apply-checks-failed-hint")))
    }
}
