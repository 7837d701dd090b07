//! Runs a project's own commands.
//!
//! What counts as evidence runs in a new checkout of one commit, never in the agent's folder: an ignored file or a
//! stale build there could make checks pass that the commit alone would fail.

use crate::context::Context;
use crate::error::Result;
use crate::model::{Activity, CommandRun, Project, RunPurpose, RunResult, ShellCommand, Workspace};
use crate::process::{self, Confinement};
use crate::store::baselines::{self, Baseline};
use crate::worktrees::{self, Scratch};
use tokio_util::sync::CancellationToken;

pub struct Runner<'a> {
    pub cx: &'a Context,
    pub project: &'a Project,
    pub on_activity: &'a (dyn Fn(Activity) + Send + Sync),
    pub cancel: &'a CancellationToken,
}

/// A throwaway checkout that has been set up. Release it when done.
pub(super) struct Checkout {
    scratch: Scratch,
    setup: Option<CommandRun>,
}

impl Checkout {
    pub async fn release(self) {
        self.scratch.release().await;
    }
}

impl Runner<'_> {
    /// Sets up a new checkout of `commit` and runs the checks there. Returns each command that ran.
    pub async fn try_commit(&self, commit: &str, purpose: RunPurpose) -> Result<Vec<CommandRun>> {
        let checkout = self.check_out(commit, None).await?;
        let mut runs = Vec::from_iter(checkout.setup.clone());
        let check = match &self.project.settings.commands.check {
            Some(check) => self.run_in(&checkout, purpose, check).await.map(Some),
            None => Ok(None),
        };
        checkout.release().await;
        runs.extend(check?.filter(|run| run.purpose == purpose));
        Ok(runs)
    }

    /// How the checks do on a base commit. None if the project has none.
    pub(super) async fn baseline(&self, commit: &str) -> Result<Option<Baseline>> {
        let Some(check) = &self.project.settings.commands.check else { return Ok(None) };
        if let Some(known) = self.cx.store.read(|db| baselines::get(db, self.project, commit))? {
            return Ok(Some(known));
        }
        let checkout = self.check_out(commit, None).await?;
        let measured: Result<_> = async {
            let run = self.run_in(&checkout, RunPurpose::CheckBase, check).await?;
            Ok(Baseline { run, generated: worktrees::generated(self.cx, &checkout.scratch.workspace).await? })
        }
        .await;
        checkout.release().await;
        let baseline = measured?;
        // A failed set-up, a missing tool or a timeout says more about the machine at that moment than about the commit.
        if baseline.run.purpose == RunPurpose::CheckBase
            && matches!(baseline.run.result, RunResult::Passed | RunResult::Failed)
        {
            self.cx.store.write(|db| baselines::set(db, self.project, commit, &baseline))?;
        }
        Ok(Some(baseline))
    }

    /// `overlay` is another commit, and the files of it to put over this one's.
    pub(super) async fn check_out(&self, commit: &str, overlay: Option<(&str, &[String])>) -> Result<Checkout> {
        let scratch = worktrees::throwaway(self.cx, self.project, commit).await?;
        let setup = async {
            if let Some((other, files)) = overlay {
                scratch.overlay(self.cx, other, files).await?;
            }
            self.set_up(&scratch.workspace).await
        };
        match setup.await {
            Ok(setup) => Ok(Checkout { scratch, setup }),
            Err(error) => {
                scratch.release().await;
                Err(error)
            }
        }
    }

    /// Returns the set-up's run instead, if that failed.
    pub(super) async fn run_in(
        &self,
        checkout: &Checkout,
        purpose: RunPurpose,
        command: &ShellCommand,
    ) -> Result<CommandRun> {
        match checkout.setup.as_ref().filter(|setup| setup.result != RunResult::Passed) {
            Some(failed) => Ok(failed.clone()),
            None => self.run(purpose, command, &checkout.scratch.workspace).await,
        }
    }

    /// Copies the project's ignored files in, and runs its setup command if it has one.
    pub(super) async fn set_up(&self, workspace: &Workspace) -> Result<Option<CommandRun>> {
        worktrees::copy_files(self.cx, self.project, workspace).await?;
        match &self.project.settings.commands.setup {
            Some(setup) => self.run(RunPurpose::Setup, setup, workspace).await.map(Some),
            None => Ok(None),
        }
    }

    async fn run(&self, purpose: RunPurpose, command: &ShellCommand, workspace: &Workspace) -> Result<CommandRun> {
        (self.on_activity)(Activity::Note { text: format!("{purpose}: {}", command.line) });
        let confinement = confine(self.project, workspace, true);
        let outcome = process::shell(&self.cx.host, command, &confinement, self.on_activity, self.cancel).await?;
        (self.on_activity)(Activity::Note { text: format!("{purpose}: {}", outcome.result) });
        Ok(CommandRun {
            purpose,
            command: command.line.clone(),
            result: outcome.result,
            exit_code: outcome.exit_code,
            output: outcome.output,
            duration_ms: outcome.duration_ms,
            tests: None,
        })
    }
}

pub(super) fn confine(project: &Project, workspace: &Workspace, writable: bool) -> Confinement {
    Confinement {
        workspace: workspace.clone(),
        sandbox: project.settings.sandbox,
        writable,
        extra_writable: project.settings.writable_paths.clone(),
        readable: Vec::new(),
    }
}
