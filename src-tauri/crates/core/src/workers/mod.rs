//! Runs a project's jobs where its settings say: on this machine, or on one of its workers.
//!
//! A job on a worker outlives the engine and the link. Its row is stored before it is sent, a step that starts again
//! finds that row and follows the same job, and the row is deleted only when the job is gone from the worker.

mod cleanup;
mod kubernetes;
mod link;
mod package;
mod placement;
mod remote;
mod settings;
mod ssh;

pub use cleanup::{clean_up, clean_up_briefly, clean_up_forever, forget_deleted, forget_projects};
pub use placement::resume_worker;
pub use remote::on_worker;
pub use settings::tidy;

use crate::context::Context;
use crate::error::Result;
use crate::evidence::JobContext;
use crate::job::{Session, Task};
use crate::model::{Project, Step, Worker, WorkerAccess, Workspace, WorktreeId};
use crate::process::{OnActivity, try_sandbox_early};
use crate::store::{jobs, steps};
use tokio_util::sync::CancellationToken;

/// Runs the jobs of one step, or of one command that the user waits for.
#[derive(Clone, Copy)]
pub struct Jobs<'a> {
    pub cx: &'a Context,
    pub project: &'a Project,
    pub step: Option<&'a Step>,
    pub on_activity: OnActivity<'a>,
    pub cancel: &'a CancellationToken,
}

/// Runs several jobs in a row. On this machine they share their checkout. Close it when done.
pub struct JobSession<'a> {
    jobs: Jobs<'a>,
    local: Session<'a>,
}

impl<'a> Jobs<'a> {
    /// For a command outside the queue, whose output nobody reads as it comes.
    pub fn for_command(cx: &'a Context, project: &'a Project, cancel: &'a CancellationToken) -> Self {
        Self { cx, project, step: None, on_activity: &drop, cancel }
    }

    pub async fn run<T: Task>(self, task: T) -> Result<T::Output> {
        let mut session = self.session();
        let output = session.run(task).await;
        session.close().await;
        output
    }

    /// Does now what the next job would have to wait for, so that it can overlap with a fetch. That job reports any
    /// failure.
    pub async fn prepare(self) {
        if self.project.settings.workers.is_empty() {
            try_sandbox_early(&self.cx.host, &self.project.settings).await;
        } else if let Ok(Some(Worker { name, access: WorkerAccess::Ssh(access), .. })) = placement::likely_worker(self)
        {
            self.cancel.run_until_cancelled(ssh::connect_early(&self.cx.host, &name, &access)).await;
        }
    }

    pub fn session(self) -> JobSession<'a> {
        JobSession { jobs: self, local: Session::new(self.local_context()) }
    }

    /// For work on this machine's own files, such as preparing a worktree.
    pub fn local_context(self) -> JobContext<'a> {
        let Self { cx, project, on_activity, cancel, .. } = self;
        JobContext { host: &cx.host, project, sent_files: None, on_activity, cancel }
    }

    /// Whether the jobs go to a worker. A step that has a job there stays, even if the project has changed its mind.
    pub fn are_remote(self) -> Result<bool> {
        Ok(!self.project.settings.workers.is_empty() || self.has_job()?)
    }

    /// Whether the step has a job on a worker.
    pub fn has_job(self) -> Result<bool> {
        let Some(step) = self.step else { return Ok(false) };
        Ok(!self.cx.store.read(|db| jobs::of_step(db, &step.id))?.is_empty())
    }
}

impl JobSession<'_> {
    /// Has a developer or a resolver on this machine work in the attempt's worktree.
    pub fn use_worktree(&mut self, id: &WorktreeId, workspace: &Workspace) {
        self.local.worktree = Some((id.clone(), workspace.clone()));
    }

    pub async fn run<T: Task>(&mut self, task: T) -> Result<T::Output> {
        let jobs = self.jobs;
        if jobs.are_remote()? {
            return Box::pin(remote::run(jobs, task)).await;
        }
        if let Some(step) = jobs.step.filter(|step| step.worker.is_some()) {
            jobs.cx.store.write(|db| steps::set_worker(db, step, None))?;
        }
        Box::pin(task.perform(&mut self.local)).await
    }

    pub async fn close(self) {
        self.local.close().await;
    }
}
