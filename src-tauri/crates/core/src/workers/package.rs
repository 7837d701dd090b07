//! Decides what a job takes to its worker: the request, the code that the worker lacks, and a few files. It never
//! contains a credential of Orchai's or a login of the user's.

use super::Jobs;
use super::kubernetes::{self, Pod};
use super::link::Link;
use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::job::AnyTask;
use crate::message::msg;
use crate::model::{CommitId, JobId, ProjectSettings, Worker, WorkerAccess};
use crate::process::platform;
use orchai_runner::copied_files;
use orchai_runner::worker::protocol::{ATTACHMENTS, CODE_PACK, COPIED, Call, Request, SentFile};
use std::path::{Path, PathBuf};
use tokio::sync::Semaphore;

/// How much history a pod gets, since it starts with none. It is enough for `git log` and `git blame` to be of use.
const DEPTH_IN_POD: u32 = 200;

/// Packing a repository uses every core and much memory.
static PACKING: Semaphore = Semaphore::const_new(4);

pub struct Package<'a> {
    jobs: Jobs<'a>,
    /// None for a task that needs no commit.
    repository: Option<Repository>,
    request: Request,
    /// A pod with no cache gets only the latest history.
    is_history_cut: bool,
}

/// The time after which a worker stops the job. Each agent and command has its own timeout, so this is a last resort.
fn deadline_secs(settings: &ProjectSettings, task: &AnyTask) -> u64 {
    let commands = &settings.commands;
    let [setup, check, test] =
        [&commands.setup, &commands.check, &commands.test].map(|it| it.as_ref().map_or(0, |it| it.timeout_secs.into()));
    let work: u64 = match task {
        // An agent may be asked once more for its verdict, and each time may have to start a new conversation.
        AnyTask::RunAgent(agent) => setup + 4 * u64::from(agent.spec.timeout_secs.unwrap_or(settings.timeout_secs)),
        AnyTask::TestParts(parts) => parts.budget_secs.into(),
        _ => 4 * setup + 12 * check.max(test),
    };
    work + 30 * 60
}

impl<'a> Package<'a> {
    /// Fails if the worker can't run this task as the project's settings ask.
    pub async fn new(jobs: Jobs<'a>, worker: &Worker, id: &JobId, task: &AnyTask) -> Result<Self> {
        let (project, commits, mut task) = (jobs.project, task.commits(), task.clone());
        let is_for_pod = matches!(worker.access, WorkerAccess::Kubernetes(_));
        if is_for_pod && project.settings.network.is_limited() {
            let message = msg!("pod-cant-limit-network", worker = worker.name);
            return Err(Error::new(ErrorCode::WorkerUnsupported, message, msg!("pod-cant-limit-network-hint")));
        }
        // A trial's copy must never have held a later commit.
        let is_cache_temporary = project.stand_in.is_some() || commits.is_empty();
        let uses_shared_cache = match &worker.access {
            WorkerAccess::Kubernetes(access) => !is_cache_temporary && kubernetes::has_cache_volume(access)?,
            WorkerAccess::Ssh(_) => false,
        };
        let is_history_cut = is_for_pod && !uses_shared_cache;
        let (mut repository, mut shallow) = (None, Default::default());
        if !commits.is_empty() {
            let found = repository.insert(Repository::of(&jobs.cx.host, project).await?);
            if is_for_pod {
                // Find this out before the pod is created.
                found.require_portable(&commits[0]).await?;
            }
            shallow =
                if is_history_cut { found.shallow_cut(&commits, DEPTH_IN_POD).await? } else { found.shallow_commits() };
        }
        if let AnyTask::RunAgent(agent) = &mut task {
            // The conversation may be on another machine, or in a pod that is gone.
            agent.resume = None;
        }
        let cache = match shallow.first().zip(shallow.last()) {
            _ if is_cache_temporary => id.to_string(),
            // A copy's history can't grow at its old end, so a clone that is made deeper gets a new one.
            Some((first, last)) => format!("{}-{first:.8}{last:.8}-{}", project.id, shallow.len()),
            None => project.id.to_string(),
        };
        let settings = ProjectSettings { sandbox: project.settings.sandbox && !is_for_pod, ..project.settings.clone() };
        let request = Request {
            cache,
            is_cache_temporary,
            uses_shared_cache,
            project_name: project.name.clone(),
            base_branch: project.base_branch.clone(),
            deadline_secs: deadline_secs(&settings, &task),
            settings,
            task,
            shallow,
            tag: None,
        };
        Ok(Self { jobs, repository, request, is_history_cut })
    }

    pub fn pod(&self) -> Pod {
        let Request { task, deadline_secs, uses_shared_cache, .. } = &self.request;
        let needs_login = matches!(task, AnyTask::RunAgent(_) | AnyTask::Examine(_));
        Pod { deadline_secs: *deadline_secs, needs_login, has_cache: *uses_shared_cache }
    }

    /// Asks a worker which commits it has, and writes the others to `pack`. Returns false if it has them all.
    pub async fn pack_code(&mut self, link: &mut Link, pack: &Path) -> Result<bool> {
        let Some(repository) = &self.repository else { return Ok(false) };
        let known: Vec<CommitId> = link.call(&Call::ListCommits { cache: self.request.cache.clone() }).await?;
        let commits = self.request.task.commits();
        if commits.iter().all(|commit| known.contains(commit)) {
            return Ok(false);
        }
        let _turn = PACKING.acquire().await.map_err(Error::internal)?;
        // A tag would bring its whole history.
        if !self.is_history_cut {
            (_, self.request.tag) =
                tokio::try_join!(repository.require_portable(&commits[0]), repository.latest_tag(&commits[0]))?;
        }
        repository.write_pack((&commits, self.request.tag.as_ref()), (&known, &self.request.shallow), pack).await?;
        Ok(true)
    }

    /// Adds the pack to the cache that pods share. Returns its size.
    pub async fn store(&self, link: &mut Link, pack: &Path) -> Result<u64> {
        let pack_size = open(pack)?.len();
        let call = Call::Store { request: Box::new(self.request.clone()), pack_size };
        link.call_with_files::<()>(&call, &[(pack.to_owned(), pack_size)]).await.map(|()| pack_size)
    }

    /// Returns the call that starts the job, and the files that follow it.
    pub async fn into_start(self, id: &JobId, pack: Option<&Path>) -> Result<(Call, Vec<(PathBuf, u64)>)> {
        let mut files = self.files().await?;
        files.extend(pack.map(|pack| (CODE_PACK.to_owned(), pack.to_owned())));
        let (mut headers, mut contents) = (Vec::new(), Vec::new());
        for (name, path) in files {
            let found = open(&path)?;
            headers.push(SentFile { name, size: found.len(), is_executable: platform::is_executable(&found) });
            contents.push((path, found.len()));
        }
        Ok((Call::Start { id: id.clone(), request: Box::new(self.request), files: headers }, contents))
    }

    /// Each file's name on the worker, and its path here.
    async fn files(&self) -> Result<Vec<(String, PathBuf)>> {
        let (Jobs { cx, project, .. }, mut files) = (self.jobs, Vec::new());
        let mut add = |kind: &str, folder: &Path, names: Vec<String>| {
            files.extend(names.into_iter().map(|name| (format!("{kind}/{name}"), folder.join(name))));
        };
        let mut builds = self.repository.is_some();
        if let AnyTask::RunAgent(agent) = &self.request.task {
            builds = agent.role.writes();
            agent.attachments.iter().map(Path::new).for_each(|it| add(ATTACHMENTS, it, copied_files::files_in(it)));
        }
        let wanted = &project.settings.commands.copy_files;
        if builds && project.settings.send_copied_files {
            add(COPIED, &project.path, copied_files::list(&cx.host, project).await?);
        } else if builds && !wanted.is_empty() {
            self.jobs.local_context().note(msg!("note-copied-files-not-sent", files = wanted));
        }
        Ok(files)
    }
}

/// Fails unless the file can be read.
fn open(path: &Path) -> Result<std::fs::Metadata> {
    let found = std::fs::File::open(path).and_then(|file| file.metadata());
    found.map_err(|cause| Error::io(msg!("action-read", name = path), cause))
}
