//! Takes one job through a worker: sends it, follows its output, and collects its result. Each part can be repeated
//! after the link or the engine has stopped, and the job still runs once.

use super::kubernetes::{Cluster, Connection, Pod};
use super::link::{self, Link};
use super::package::Package;
use super::{Jobs, cleanup, placement, ssh};
use crate::error::{Error, ErrorCode, Recovery, Result};
use crate::git::Repository;
use crate::job::{AnyTask, Task};
use crate::message::msg;
use crate::model::{LARGEST_FIX, Worker, WorkerAccess};
use crate::store::jobs::{self, Job, Stage};
use crate::store::{attempts, workers};
use orchai_runner::worker::protocol::{Call, JobResult, JobState, Progress};
use std::time::Duration;
use tempfile::TempPath;
use tokio::time::{sleep, timeout};

/// The waits before a broken link is tried again. After the last, the ticket goes back to the queue and waits there.
const RETRIES: [Duration; 3] = [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(3)];
/// How long to wait for the result of a job that was cancelled. It says what the run has cost.
const WAIT_FOR_CANCEL: Duration = Duration::from_secs(10);

pub async fn run<T: Task>(jobs: Jobs<'_>, task: T) -> Result<T::Output> {
    let (store, task) = (&jobs.cx.store, task.into());
    let (key, mut untried) = (key_of(&task), jobs.project.settings.workers.clone());
    loop {
        let earlier = jobs.step.map(|step| store.read(|db| jobs::of_step(db, &step.id))).transpose()?;
        let job = match earlier.into_iter().flatten().find(|job| job.task_key == key) {
            Some(job) => job,
            None if untried.is_empty() => {
                // The project has no worker any more, and the job that the step left there is of no use.
                jobs.step.map(|step| store.write(|db| jobs::release_all_of(db, &step.id))).transpose()?;
                return Err(Error::new(ErrorCode::JobLost, msg!("job-not-needed"), msg!("job-lost-hint")));
            }
            None => placement::place(jobs, &untried, &key).await?,
        };
        let worker = store.read(|db| workers::get(db, &job.worker))?;
        let mut remote = RemoteJob { jobs, task: &task, worker, job, failures: 0 };
        let output = remote.run::<T>().await;
        let RemoteJob { job, .. } = remote;
        if jobs.step.is_none() || job.stage == Stage::Placed {
            store.write(|db| jobs::release(db, &job.id))?;
        }
        if jobs.step.is_none() {
            cleanup::clean_up_briefly(jobs.cx).await;
        }
        let Some(error) = output.as_ref().err().filter(|error| error.code == ErrorCode::WorkerUnavailable) else {
            return output;
        };
        placement::pause_worker(jobs, &job.worker, error)?;
        untried.retain(|name| *name != job.worker);
        // A job that may be on its worker stays there, so that it is never paid for twice.
        if matches!(job.stage, Stage::Sent | Stage::Started) || untried.is_empty() {
            return output;
        }
    }
}

/// A step has one agent. It is still that agent's job if the base has moved since it was sent.
fn key_of(task: &AnyTask) -> String {
    let commits = if matches!(task, AnyTask::RunAgent(_)) { Vec::new() } else { task.commits() };
    commits.iter().fold(<&str>::from(task).to_owned(), |key, commit| format!("{key} {commit}"))
}

struct RemoteJob<'a> {
    jobs: Jobs<'a>,
    task: &'a AnyTask,
    worker: Worker,
    job: Job,
    /// How many times in a row the link has failed.
    failures: usize,
}

/// A job's result, and the file that has its pack.
type Collected = (JobResult, TempPath);

impl<'a> RemoteJob<'a> {
    async fn run<T: Task>(&mut self) -> Result<T::Output> {
        let (jobs, leased) = (self.jobs, self.job.clone());
        let collected = tokio::select! {
            collected = self.collect_with_retries() => Some(collected),
            error = keep_lease(jobs, &leased), if jobs.step.is_none() => Some(Err(error)),
            () = jobs.cancel.cancelled() => None,
        };
        let (result, pack) = match collected {
            Some(collected) => collected?,
            None => self.stop().await?,
        };
        let output = result.output.map_err(|error| self.name_worker(error)).and_then(|output| {
            serde_json::from_value(output).map_err(|cause| link::invalid_answer(&self.worker.name, cause))
        });
        // An agent's job is released together with the record of its answer. Any other can be run again.
        if output.is_err() || !matches!(self.task, AnyTask::RunAgent(_)) {
            self.release()?;
        }
        let output: T::Output = output?;
        if let Some(commit) = T::new_commit(&output) {
            Repository::of(&jobs.cx.host, jobs.project).await?.receive_work(&pack, &self.job.bases, commit).await?;
        }
        Ok(output)
    }

    /// When Orchai quits, the job continues. When the user cancels it, it is stopped now, or once the link returns.
    async fn stop(&mut self) -> Result<Collected> {
        let attempt = self.jobs.step.map(|step| self.jobs.cx.store.read(|db| attempts::find(db, &step.attempt_id)));
        let is_wanted = attempt.transpose()?.flatten().is_some_and(|attempt| attempt.state.is_running());
        if is_wanted || self.job.stage != Stage::Started {
            return Err(Error::cancelled());
        }
        let stopped = async {
            let mut link = self.connect(None).await?;
            link.call::<()>(&Call::Cancel { id: self.job.id.clone() }).await?;
            self.follow(&mut link).await
        };
        timeout(WAIT_FOR_CANCEL, stopped).await.ok().and_then(Result::ok).ok_or_else(Error::cancelled)
    }

    async fn collect_with_retries(&mut self) -> Result<Collected> {
        loop {
            match self.collect().await {
                Err(error) if error.code == ErrorCode::Unreachable => {
                    let Some(wait) = RETRIES.get(self.failures) else {
                        return Err(error.with_code(ErrorCode::WorkerUnavailable));
                    };
                    tracing::warn!(worker = self.worker.name, ?error, "a link to a worker broke");
                    self.failures += 1;
                    sleep(*wait).await;
                }
                collected => return collected,
            }
        }
    }

    async fn collect(&mut self) -> Result<Collected> {
        let package = if self.job.stage == Stage::Started { None } else { Some(self.package().await?) };
        let mut link = self.connect(package.as_ref().map(Package::pod)).await?;
        let collected = async {
            // A worker ignores the start of a job that it already has.
            if let Some(package) = package {
                self.send(&mut link, package).await?;
            }
            self.follow(&mut link).await
        };
        let collected = collected.await;
        if let WorkerAccess::Ssh(access) = &self.worker.access {
            ssh::put_back(access, link);
        }
        collected
    }

    /// `new_pod` is set for a job that has not started, whose pod may not exist yet.
    async fn connect(&mut self, new_pod: Option<Pod>) -> Result<Link> {
        let (host, Worker { name, access, .. }) = (&self.jobs.cx.host, &self.worker.clone());
        let cluster = match access {
            WorkerAccess::Ssh(access) => return ssh::connect(host, name, access).await,
            WorkerAccess::Kubernetes(access) => Cluster { host, worker: name, access },
        };
        if let Some(pod) = new_pod {
            self.create(cluster, pod).await?;
        } else if !cluster.has_pod(&self.job.id).await? {
            return Err(self.lose("")?);
        }
        let mut connection = cluster.connect(&self.job.id).await;
        if let Ok(Connection::Unscheduled(why)) = &connection {
            self.jobs.local_context().note(why.message.clone());
        }
        // While other jobs run there, the cluster is only full, and nobody needs to be told.
        while matches!(connection, Ok(Connection::Unscheduled(_))) && self.do_others_run()? {
            connection = cluster.connect(&self.job.id).await;
        }
        match connection {
            Ok(Connection::Open(link)) => Ok(*link),

            Ok(Connection::Gone(reason)) => Err(self.lose(&reason)?),
            Ok(Connection::Unscheduled(error)) => Err(error),
            // The next try must use the image and the template as they are then.
            Ok(Connection::Broken(error)) => self.release().and(Err(error)),
            Err(error) if error.code == ErrorCode::WorkerUnavailable && self.job.stage != Stage::Started => {
                self.release().and(Err(error))
            }
            Err(error) => Err(error),
        }
    }

    fn do_others_run(&self) -> Result<bool> {
        let all = self.jobs.cx.store.read(|db| jobs::of_worker(db, &self.worker.name))?;
        Ok(all.iter().any(|job| matches!(job.stage, Stage::Started | Stage::Released)))
    }

    async fn create(&mut self, cluster: Cluster<'_>, pod: Pod) -> Result<()> {
        let stage = self.job.stage;
        cluster.require_reachable().await?;
        self.set_stage(Stage::Sent)?;

        match cluster.create(&self.job.id, pod).await {
            Err(refusal) if refusal.code == ErrorCode::WorkerUnavailable => self.set_stage(stage).and(Err(refusal)),
            created => created,
        }
    }

    async fn send(&mut self, link: &mut Link, mut package: Package<'_>) -> Result<()> {
        let (pack, mut bytes, mut has_pack) = (self.temporary_file()?, 0, false);
        match &self.worker.access {
            WorkerAccess::Kubernetes(access) if package.pod().has_cache => {
                let cluster = Cluster { host: &self.jobs.cx.host, worker: &self.worker.name, access };
                let mut cache = cluster.connect_to_cache(&self.job.id).await?;
                if package.pack_code(&mut cache, &pack).await? {
                    bytes = package.store(&mut cache, &pack).await.map_err(|error| self.name_worker(error))?;
                }
            }
            WorkerAccess::Kubernetes(_) | WorkerAccess::Ssh(_) => has_pack = package.pack_code(link, &pack).await?,
        }
        let (start, files) = package.into_start(&self.job.id, has_pack.then_some(&pack)).await?;
        self.job.bases.extend(self.task.commits().into_iter().take(1));
        self.set_stage(Stage::Sent)?;
        link.call_with_files::<()>(&start, &files).await.map_err(|error| self.name_worker(error))?;
        self.set_stage(Stage::Started)?;
        bytes += files.iter().map(|(_, size)| size).sum::<u64>();
        let size = bytesize::ByteSize(bytes).display().si().to_string();
        self.jobs.local_context().note(msg!("note-job-sent", worker = self.worker.name, size));
        Ok(())
    }

    /// Passes on the job's output until it ends.
    async fn follow(&mut self, link: &mut Link) -> Result<Collected> {
        let mut is_first_answer = true;
        loop {
            let call = Call::Follow { id: self.job.id.clone(), log_offset: self.job.log_offset };
            let Progress { state, activities, log_offset } = link.call(&call).await?;
            if std::mem::take(&mut is_first_answer) {
                self.jobs.cx.store.write(|db| placement::resume_worker(db, &self.worker.name))?;
            }
            if log_offset != self.job.log_offset {
                activities.into_iter().for_each(self.jobs.on_activity);
                self.job.log_offset = log_offset;
                self.jobs.cx.store.write(|db| jobs::update(db, &self.job))?;
            }
            match state {
                JobState::Running => self.failures = 0,
                JobState::Finished => return self.download(link).await,

                JobState::Unknown | JobState::Lost => return Err(self.lose("")?),
            }
        }
    }

    async fn download(&self, link: &mut Link) -> Result<Collected> {
        // The pack follows the answer at once, so nothing may fail between the two.
        let pack = self.temporary_file()?;
        let result: JobResult = link.call(&Call::Collect { id: self.job.id.clone() }).await?;
        if result.pack_size > 2 * LARGEST_FIX {
            link.close();
            return Err(link::invalid_answer(&self.worker.name, format!("a pack of {} bytes", result.pack_size)));
        }
        link.download(result.pack_size, &pack).await?;
        Ok((result, pack))
    }

    fn temporary_file(&self) -> Result<TempPath> {
        let folder = self.jobs.cx.host.data_dir.join(cleanup::PACKS);
        let file = std::fs::create_dir_all(&folder).and_then(|()| tempfile::NamedTempFile::new_in(&folder));
        Ok(file.map_err(|cause| Error::io(msg!("action-create", path = folder), cause))?.into_temp_path())
    }

    fn set_stage(&mut self, stage: Stage) -> Result<()> {
        self.job.stage = stage;
        self.jobs.cx.store.write(|db| jobs::update(db, &self.job))
    }

    fn release(&mut self) -> Result<()> {
        self.job.stage = Stage::Released;
        self.jobs.cx.store.write(|db| jobs::release(db, &self.job.id))
    }

    /// Returns the error which says that the job is lost. `reason` is Kubernetes', and may be empty.
    fn lose(&mut self, reason: &str) -> Result<Error> {
        // An agent's job is released together with the record of its loss, so that a crash can't hide a paid run.
        if !matches!(self.task, AnyTask::RunAgent(_)) {
            self.release()?;
        }
        let lost = msg!("job-lost", worker = self.worker.name);
        let message = if reason.is_empty() { lost } else { lost.followed_by(&msg!("pod-ended", reason)) };
        Ok(Error::new(ErrorCode::JobLost, message, msg!("job-lost-hint")))
    }

    fn name_worker(&self, error: Error) -> Error {
        on_worker(&self.worker.name, error)
    }

    async fn package(&self) -> Result<Package<'a>> {
        Package::new(self.jobs, &self.worker, &self.job.id, self.task).await
    }
}

/// Says in the error that it happened on a worker, if its cause has to be fixed there.
pub fn on_worker(worker: &str, error: Error) -> Error {
    if error.code.recovery() != Recovery::Pause && ![ErrorCode::Io, ErrorCode::Git].contains(&error.code) {
        return error;
    }
    let message = msg!("error-on-worker", worker, error = error.message);
    error.with_message(message)
}

/// Shows that the command which waits for the job is still there. It returns only if it fails.
async fn keep_lease(jobs: Jobs<'_>, job: &Job) -> Error {
    loop {
        sleep(Duration::from_secs(30)).await;
        if let Err(error) = jobs.cx.store.write(|db| jobs::renew_lease(db, job)) {
            return error;
        }
    }
}
