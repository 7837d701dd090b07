//! Commands on workers.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::evidence::problem;
use crate::job::{Examine, MeasureBase};
use crate::message::{Message, msg};
use crate::model::{
    CancellableTask, Check, Finding, FindingState, Project, ProjectId, ProjectSettings, Timestamp, Worker,
    WorkerStatus, WorkerTest,
};
use crate::store::jobs::{self, Stage};
use crate::store::{self, Db, projects, queue, trackers};
use crate::workers::{self, Jobs};
use crate::worktrees;
use orchai_runner::worker::protocol::VERSION;

impl Api {
    pub fn list_workers(&self) -> Result<Vec<WorkerStatus>> {
        self.cx.store.read(|db| store::workers::list(db)?.into_iter().map(|worker| status(db, worker)).collect())
    }

    /// Adds a worker, without trying to reach it. With `replace`, it changes the one that has the same name.
    pub fn add_worker(&self, worker: Worker, replace: bool) -> Result<WorkerStatus> {
        let worker = workers::tidy(&self.cx.host, worker)?;
        let name = &worker.name.clone();
        self.cx.store.write(|db| {
            match store::workers::list(db)?.into_iter().find(|other| other.name == *name) {
                Some(_) if !replace => {
                    return Err(Error::new(
                        ErrorCode::AlreadyExists,
                        msg!("worker-exists", name),
                        msg!("worker-exists-hint"),
                    ));
                }
                // Its jobs could no longer be found.
                Some(old) if old.access.address() != worker.access.address() => require_no_running_job(db, name)?,
                Some(_) | None => {}
            }
            store::workers::save(db, &worker)?;
            workers::resume_worker(db, name)?;
            status(db, worker)
        })
    }

    /// Removes a worker that no project uses, and what Orchai keeps on it. With `force`, its jobs are given up, and it
    /// is removed even if it can't be reached. Returns why something may be left on it, if so.
    pub async fn remove_worker(&self, name: &str, force: bool) -> Result<Option<Error>> {
        let WorkerStatus { worker, projects, .. } =
            self.cx.store.read(|db| status(db, store::workers::get(db, name)?))?;
        let name = &worker.name;
        if !projects.is_empty() {
            return Err(Error::wrong_state(msg!("worker-in-use", name, projects), msg!("worker-in-use-hint")));
        }
        if force {
            self.cx
                .store
                .write(|db| jobs::of_worker(db, name)?.iter().try_for_each(|job| jobs::release(db, &job.id)))?;
        }
        let mut left = workers::clean_up(&self.cx, &worker).await.err();
        if !force && !self.cx.store.read(|db| jobs::of_worker(db, name))?.is_empty() {
            let message =
                Message::sentences(left.map(|error| error.message).into_iter().chain([msg!("worker-has-jobs", name)]));
            return Err(Error::wrong_state(message, msg!("worker-has-jobs-hint")));
        }
        if left.is_none() {
            let all = self.list_projects()?.into_iter().map(|project| project.id).collect();
            left = workers::forget_projects(&self.cx, &worker, all).await.err();
        }
        self.cx.store.write(|db| workers::resume_worker(db, name).and_then(|()| store::workers::delete(db, name)))?;
        Ok(left)
    }

    /// Checks Orchai, git, the sandbox and the agents on a worker, and runs a project's commands there. It calls no model.
    /// With no project given, it takes one that uses the worker, or else the only one.
    pub async fn test_worker(&self, name: &str, project_id: Option<&ProjectId>) -> Result<WorkerTest> {
        let name = self.cx.store.read(|db| store::workers::get(db, name))?.name;
        let cancel = self.cancellation.token(CancellableTask::WorkerTest { name: name.clone() });
        let all = self.list_projects()?;
        let chosen = match project_id {
            Some(id) => Some(self.get_project(id)?),
            None => all.iter().find(|it| it.settings.workers.contains(&name) || all.len() == 1).cloned(),
        };
        let mut project = chosen.clone().unwrap_or_else(empty_project);
        project.settings.workers = vec![name.clone()];
        let jobs = Jobs::for_command(&self.cx, &project, &cancel);
        let findings = match jobs.run(self.cx.store.read(|db| agents_of(db, &project))?).await {
            Ok(found) => {
                let link = Finding::of(Check::Worker, Ok(msg!("worker-answers", version = VERSION)));
                let commands = if chosen.is_some() { Some(try_commands(jobs).await) } else { None };
                [link].into_iter().chain(found).chain(commands).collect()
            }
            Err(error) => vec![Finding::failed(Check::Worker, error)],
        };
        if cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        Ok(WorkerTest { worker: name, project: chosen.map(|project| project.name), findings })
    }
}

fn status(db: &Db, worker: Worker) -> Result<WorkerStatus> {
    let users = projects::list(db)?.into_iter().filter(|project| project.settings.workers.contains(&worker.name));
    Ok(WorkerStatus {
        running_jobs: jobs::count_active(db, &worker.name, None)?,
        projects: users.map(|project| project.name).collect(),
        problem: queue::worker_problem(db, &worker.name)?,
        worker,
    })
}

fn require_no_running_job(db: &Db, name: &str) -> Result<()> {
    if jobs::of_worker(db, name)?.iter().any(|job| job.stage == Stage::Started) {
        return Err(Error::wrong_state(msg!("worker-has-jobs", name), msg!("worker-has-jobs-hint")));
    }
    Ok(())
}

/// Every agent that the project or one of its trackers names.
fn agents_of(db: &Db, project: &Project) -> Result<Examine> {
    let configs = trackers::list(db, Some(&project.id))?.into_iter().map(|tracker| tracker.agent_config);
    let mut agents: Vec<_> = project.settings.agents().cloned().collect();
    agents.extend(configs.flat_map(|config| config.analyst.into_iter().chain(config.developer)));
    agents.sort_by(|one, other| one.command.cmp(&other.command));
    agents.dedup_by(|one, other| one.command == other.command);
    Ok(Examine { agents })
}

async fn try_commands(jobs: Jobs<'_>) -> Finding {
    let measure = async {
        let commit = worktrees::fresh_base(jobs.cx, jobs.project).await?.commit;
        jobs.run(MeasureBase { commit, is_fresh: true, is_untrusted: false }).await
    };
    let found = match jobs.project.settings.commands.check {
        None => Finding::warning(Check::Project, msg!("no-check-command"), msg!("doctor-no-check-hint")),
        Some(_) => match measure.await.map(|(baseline, _)| (problem(&baseline.run), baseline.run)) {
            Err(error) => Finding::failed(Check::Project, error),
            Ok((Some(problem), run)) => {
                let is_unusable = run.fault.is_some() || run.runs_no_test();
                let state = if is_unusable { FindingState::Failed } else { FindingState::Warning };
                Finding { state, ..Finding::failed(Check::Project, problem) }
            }
            Ok((None, run)) => {
                let counts = run.record.tests.map(|counts| msg!("test-counts", counts = counts.message()));
                Finding::of(Check::Project, Ok(counts.unwrap_or_else(|| msg!("doctor-checks-without-report"))))
            }
        },
    };
    Finding { subject: Some(jobs.project.name.clone()), ..found }
}

/// The settings with which a worker is tested before there is a project.
fn empty_project() -> Project {
    Project {
        id: ProjectId::random(),
        name: String::new(),
        path: Default::default(),
        cloned_from: None,
        base_branch: "main".into(),
        settings: ProjectSettings::default(),
        forge: None,
        created_at: Timestamp::now(),
        stand_in: None,
    }
}
