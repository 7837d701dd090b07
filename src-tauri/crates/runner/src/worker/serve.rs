//! Answers the engine's calls on stdin and stdout, until the link closes. No job depends on this process.

use super::cache::Cache;
use super::folder::{BEGAN, CANCEL, FILES, JobFolder, LOG, REQUEST, RESULT, RESULT_PACK};
use super::protocol::{self, CODE_PACK, Call, JobResult, JobState, KEEP_RESULT, Progress, Request, SentFile};
use super::{log, perform};
use crate::error::{Error, ErrorCode, Result};
use crate::git::remove_tree;
use crate::host::{Host, JOB_VARIABLE};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{JobId, ProjectId};
use crate::process::{self, Environment, platform, tool};
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, BufRead, Read, StdinLock, Write};
use std::path::{Component, Path};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;

const TICK: Duration = Duration::from_millis(25);
const LONGEST_FOLLOW: Duration = Duration::from_secs(1);
/// How long a job that is being removed gets to stop.
const WAIT_FOR_STOP: Duration = Duration::from_secs(20);
/// A link that drops silently closes no pipe, so this process ends by itself when it hears nothing for this long.
const LONGEST_SILENCE: Duration = Duration::from_secs(10 * 60);

struct Server<'a> {
    host: Arc<Host>,
    runtime: &'a Runtime,
    input: StdinLock<'static>,
    heard: mpsc::Sender<()>,
    /// The variables of the account's login shell, once a job has needed them.
    environment: Option<Environment>,
}

pub fn serve(host: Arc<Host>, runtime: &Runtime) -> Result<()> {
    let (heard, hearing) = mpsc::channel();
    std::thread::spawn(move || {
        loop {
            match hearing.recv_timeout(LONGEST_SILENCE) {
                Ok(()) => {}
                Err(mpsc::RecvTimeoutError::Timeout) => std::process::exit(0),
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    let mut server = Server { host, runtime, input: io::stdin().lock(), heard, environment: None };
    let served = server.answer_calls();
    runtime.block_on(server.tidy());
    served.map_err(Error::internal)
}

fn reply<T: Serialize>(answer: &Result<T>) -> io::Result<()> {
    // Stdout sends each line as it ends.
    writeln!(io::stdout(), "{}", serde_json::to_string(answer)?)
}

impl Server<'_> {
    fn answer_calls(&mut self) -> io::Result<()> {
        // The account's shell may have printed something, with no line break.
        writeln!(io::stdout(), "\n{}", protocol::greeting())?;
        loop {
            let mut line = String::new();
            self.input.read_line(&mut line)?;
            if !line.ends_with('\n') {
                return Ok(());
            }
            let _ = self.heard.send(());
            match serde_json::from_str(&line)? {
                Call::ListCommits { cache } => {
                    reply(&Cache::named(&self.host, &cache).map(|cache| self.runtime.block_on(cache.commits())))?
                }
                Call::Store { request, pack_size } => {
                    self.reply_after_files(pack_size, |server, unread| server.store(&request, pack_size, unread))?
                }
                Call::Start { id, request, files } => {
                    let size = files.iter().map(|file| file.size).sum();
                    self.reply_after_files(size, |server, unread| server.start(&id, &request, &files, unread))?
                }
                Call::Follow { id, log_offset } => reply(&self.folder(&id).and_then(|it| follow(&it, log_offset)))?,
                Call::Collect { id } => self.collect(&id)?,
                Call::Cancel { id } => reply(&self.folder(&id).and_then(|folder| folder.mark(CANCEL)))?,
                Call::Remove { id } => reply(&self.folder(&id).and_then(|it| self.runtime.block_on(self.remove(&it))))?,
                Call::Forget { projects } => reply(&self.runtime.block_on(self.forget(&projects)))?,
            }
        }
    }

    fn folder(&self, id: &JobId) -> Result<JobFolder> {
        JobFolder::of(&self.host, &id.0)
    }

    /// Answers a call that `unread` bytes of files follow. What `receive` leaves of them is skipped.
    fn reply_after_files(
        &mut self,
        mut unread: u64,
        receive: impl FnOnce(&mut Self, &mut u64) -> Result<()>,
    ) -> io::Result<()> {
        let received = receive(self, &mut unread);
        io::copy(&mut (&mut self.input).take(unread), &mut io::sink())?;
        reply(&received)
    }

    fn store(&mut self, request: &Request, size: u64, unread: &mut u64) -> Result<()> {
        let failed = |cause| Error::io(msg!("action-make-temporary-folder"), cause);
        let folder = tempfile::tempdir().map_err(failed)?;
        let pack = SentFile { name: CODE_PACK.to_owned(), size, is_executable: false };
        self.receive(folder.path(), &pack, unread).map_err(failed)?;
        let cache = Cache::named(&self.host, &request.cache)?;
        self.runtime.block_on(cache.receive(request, &folder.path().join(CODE_PACK))).map(drop)
    }

    fn start(&mut self, id: &JobId, request: &Request, files: &[SentFile], unread: &mut u64) -> Result<()> {
        let folder = self.folder(id)?;
        let failed = |cause| Error::io(msg!("action-write", path = folder.path), cause);
        fs::create_dir_all(&folder.path).and_then(|()| platform::make_private(&folder.path)).map_err(failed)?;
        // Until the job has begun, the lock may belong to a dying link that was sending it.
        let began = Instant::now();
        let lock = loop {
            match Lock::of_folder(&folder.path)? {
                _ if folder.has(BEGAN) => return Ok(()),
                Some(lock) => break lock,
                None if began.elapsed() > WAIT_FOR_STOP => {
                    return Err(Error::new(
                        ErrorCode::WorkerUnavailable,
                        msg!("job-still-stopping"),
                        msg!("try-later-hint"),
                    ));
                }
                None => std::thread::sleep(TICK),
            }
        };
        // A cut link may have left half a pack. This call brings no new one if the cache has the code by now.
        let destination = folder.path.join(FILES);
        self.runtime.block_on(remove_tree(&destination))?;
        for file in files {
            self.receive(&destination, file, unread).map_err(failed)?;
        }
        folder.write(REQUEST, request)?;
        let mut command = std::process::Command::new(&self.host.helper);
        command.args([perform::ARGUMENT, &id.0]).current_dir(&self.host.data_dir).env_clear().envs(self.environment());
        command.env("ORCHAI_HOME", &self.host.data_dir).env(JOB_VARIABLE, &id.0);
        lock.share().and_then(|lock| tool::start_detached(command, lock)).map_err(failed)
    }

    fn receive(&mut self, folder: &Path, file: &SentFile, unread: &mut u64) -> io::Result<()> {
        if !Path::new(&file.name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        let path = folder.join(&file.name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let (mut target, mut left, mut buffer) = (File::create(&path)?, file.size, vec![0; 64 << 10]);
        while left > 0 {
            let chunk = &mut buffer[..left.min(64 << 10) as usize];
            self.input.read_exact(chunk)?;
            (left, *unread) = (left - chunk.len() as u64, *unread - chunk.len() as u64);
            target.write_all(chunk)?;
            let _ = self.heard.send(());
        }
        if file.is_executable { platform::make_private(&path) } else { Ok(()) }
    }

    /// A command that `ssh` starts gets a bare PATH, and none of the variables that the account's shell files export.
    fn environment(&mut self) -> &Environment {
        self.environment.get_or_insert_with(|| {
            let login = (!self.host.is_pod()).then(|| self.runtime.block_on(process::login_environment(&self.host)));
            let mut environment = login.flatten().unwrap_or_else(|| self.host.env.clone());
            environment.remove("SSH_AUTH_SOCK");
            environment
        })
    }

    fn collect(&self, id: &JobId) -> io::Result<()> {
        let read = |folder: JobFolder| Ok((folder.read::<JobResult>(RESULT)?, folder.path.join(RESULT_PACK)));
        let (result, pack) = match self.folder(id).and_then(read) {
            Ok(found) => found,
            Err(error) => return reply::<()>(&Err(error)),
        };
        reply(&Ok(&result))?;
        if result.pack_size > 0 {
            io::copy(&mut File::open(pack)?.take(result.pack_size), &mut io::stdout())?;
        }
        io::stdout().flush()
    }

    async fn remove(&self, folder: &JobFolder) -> Result<()> {
        if folder.mark(CANCEL).is_err() && !folder.path.exists() {
            return Ok(());
        }
        let began = Instant::now();
        while Lock::of_folder(&folder.path)?.is_none() {
            if began.elapsed() > WAIT_FOR_STOP {
                return Err(Error::wrong_state(msg!("job-still-stopping"), msg!("try-later-hint")));
            }
            tokio::time::sleep(TICK).await;
        }
        process::remove_runs_of_job(&self.host, &folder.path.file_name().unwrap_or_default().to_string_lossy());
        if let Ok(request) = folder.read::<Request>(REQUEST) {
            let cache = Cache::named(&self.host, &request.cache)?;
            if request.is_cache_temporary {
                cache.delete_temporary().await?;
            } else if !folder.has(RESULT) {
                cache.sweep().await?;
            }
        }
        remove_tree(&folder.path).await
    }

    async fn forget(&self, projects: &[ProjectId]) -> Result<()> {
        for cache in Cache::all(&self.host) {
            if projects.iter().any(|project| cache.belongs_to(project)) {
                cache.delete().await?;
            }
        }
        Ok(())
    }

    /// Deletes the results that no engine has come for, and the caches that none uses. It does so once an hour at most.
    async fn tidy(&self) {
        let age = |path: &Path| path.metadata().and_then(|found| found.modified()).ok()?.elapsed().ok();
        let stamp = self.host.data_dir.join("worker-tidied");
        if self.host.is_pod() || age(&stamp).is_some_and(|age| age.as_secs() < 60 * 60) {
            return;
        }
        let _ = fs::write(stamp, "");
        for folder in JobFolder::all(&self.host) {
            if age(&folder.path) > Some(KEEP_RESULT) && folder.state().is_ok_and(|state| state != JobState::Running) {
                let _ = self.remove(&folder).await;
            }
        }
        for cache in Cache::all(&self.host) {
            let _ = cache.tidy().await;
        }
    }
}

fn follow(folder: &JobFolder, offset: u64) -> Result<Progress> {
    let began = Instant::now();
    loop {
        // Read the state first, so that the log of a job that has ended is whole.
        let state = folder.state()?;
        let (activities, log_offset) = log::read(&folder.path.join(LOG), offset);
        if log_offset > offset {
            return Ok(Progress { state: JobState::Running, activities, log_offset });
        }
        if state != JobState::Running || began.elapsed() > LONGEST_FOLLOW {
            return Ok(Progress { state, activities, log_offset });
        }
        // Most jobs are silent for long, and a worker may have a hundred of them.
        std::thread::sleep(TICK.max(began.elapsed() / 4));
    }
}
