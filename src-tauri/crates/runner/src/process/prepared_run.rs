//! Prepares a run of untrusted code: its environment, its temporary folder, the push guard, the sandbox and the limit
//! on its network.

use super::network::Gateway;
use super::own_git_dir::{self, Redirect};
use super::sandbox::{self, AgentState, RunFolders, Sandbox};
use super::supervised::{Answer, Reply, supervise};
use super::supervisor::Job;
use super::{Dialogue, Ending, Environment, Launch, Limits, OnActivity, Reader, Stream, credentials, guard, platform};
use super::{SandboxPolicy, run_folders};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::{Activity, Workspace};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

/// No run lasts this long, so an older run folder was left by a power cut.
const ABANDONED: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// One run's sandbox and temporary folder, made from a [`SandboxPolicy`].
pub struct PreparedRun<'a> {
    host: &'a Host,
    sandbox_policy: &'a SandboxPolicy,
    sandbox: Option<Sandbox>,
    folder: TempDir,
    on_activity: OnActivity<'a>,
}

impl<'a> PreparedRun<'a> {
    pub async fn new(host: &'a Host, sandbox_policy: &'a SandboxPolicy, on_activity: OnActivity<'a>) -> Result<Self> {
        let sandbox = choose_sandbox(host, sandbox_policy, on_activity).await?;
        let (runs, prefix) = (run_folders::home(host), run_folders::prefix(host));
        sandbox::remove_older(&runs, ABANDONED);
        let folder = fs::create_dir_all(&runs)
            .and_then(|()| platform::make_private(&runs))
            .and_then(|()| tempfile::Builder::new().prefix(&prefix).tempdir_in(&runs))
            .and_then(|folder| fs::create_dir(folder.path().join("files")).map(|()| folder))
            .map_err(|cause| Error::io(msg!("action-create-folder-in", path = runs), cause))?;
        Ok(Self { host, sandbox_policy, sandbox, folder, on_activity })
    }

    /// Whether the run is kept away from the user's files, by bubblewrap or by a pod of its own.
    pub fn is_confined(&self) -> bool {
        self.sandbox.is_some() || self.host.is_pod()
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some()
    }

    /// The workspace as the run sees it.
    pub fn seen_workspace(&self) -> Workspace {
        let workspace = &self.sandbox_policy.workspace;
        match &self.sandbox {
            Some(_) => sandbox::seen_workspace(self.host, workspace, self.folder.path()),
            None => workspace.clone(),
        }
    }

    /// Where the run's writes to an agent's own folder go.
    pub fn folder_of(&self, state: &AgentState) -> Option<PathBuf> {
        match &self.sandbox {
            Some(_) => state.replacement(self.host, &self.sandbox_policy.workspace.path),
            None => state.folder(self.host),
        }
    }

    /// Writes a file that the run can read, and that is deleted when the run ends.
    pub fn provide(&self, name: &str, content: &str) -> Result<PathBuf> {
        let path = self.files().join(name);
        fs::write(&path, content).map_err(|cause| Error::io(msg!("action-write", path), cause))?;
        Ok(path)
    }

    fn files(&self) -> PathBuf {
        self.folder.path().join("files")
    }

    pub async fn run(
        self,
        mut launch: Launch,
        state: &[AgentState],
        limits: Limits,
        reader: &mut dyn Reader,
        cancel: &CancellationToken,
    ) -> Result<Ending> {
        let workspace = &self.sandbox_policy.workspace;
        let seen = self.seen_workspace();
        launch.env = self.inherited(&launch, &seen.path).into_iter().chain(launch.env).collect();
        guard::install(&self.files(), &seen, &mut launch.env)
            .map_err(|cause| Error::io(msg!("action-set-up-push-guard"), cause))?;
        let own_git_dir = self.make_own_git_dir(&seen)?;
        let redirect = own_git_dir.as_ref().filter(|_| !self.is_sandboxed()).map(|own| Redirect::to(own, workspace));
        let _redirect = redirect.transpose().map_err(|cause| Error::io(msg!("action-prepare-checkout"), cause))?;
        let gateway = self
            .sandbox_policy
            .network
            .is_limited()
            .then(|| Gateway::prepare(self.host, self.sandbox_policy, &self.files(), &mut launch));
        let gateway = gateway.transpose().map_err(|cause| Error::io(msg!("action-limit-network"), cause))?;
        let mut logins = Vec::new();
        if let Some(sandbox) = &self.sandbox {
            let run = RunFolders { own: self.folder.path(), git_dir: own_git_dir.as_deref() };
            (launch, logins) = sandbox.wrap(self.host, self.sandbox_policy, state, run, launch).await?;
        }

        let Launch { program, args, env, input, .. } = launch;
        let (is_sandbox, scratch) = (self.is_sandboxed(), Some(self.folder.path().to_owned()));
        let job = Job {
            program: program.into(),
            args,
            input,
            forwards_input: reader.dialogue().is_some(),
            timeout: limits.timeout,
            is_sandbox,
            closes_abstract_sockets: is_sandbox && gateway.is_none(),
            scratch,
            logins,
        };
        let mut reader = StderrStart { reader, first: String::new() };
        let running = supervise(self.host, &job, (&workspace.path, &env), limits, &mut reader, cancel);
        let ending = match gateway {
            Some(gateway) => gateway.during(running, self.on_activity).await?,
            None => running.await?,
        };
        match reader.first.strip_prefix("bwrap:") {
            // The sandbox is in place, and the program itself can't be started.
            Some(why) if why.starts_with(" execvp ") && ending == Ending::Exited(1) => Ok(Ending::Exited(126)),
            Some(why) if self.is_sandboxed() && ending == Ending::Exited(1) => Err(Error::new(
                ErrorCode::SandboxFailed,
                msg!("sandbox-cant-start", reason = why.trim()),
                msg!("sandbox-cant-start-hint"),
            )),
            _ => Ok(ending),
        }
    }

    /// Asks a program a short question.
    pub async fn probe(self, launch: Launch, state: &[AgentState], timeout: Duration) -> Result<Reply> {
        let (mut answer, limits) = (Answer::new(), Limits { timeout, stall: None });
        let ending = self.run(launch, state, limits, &mut answer, &CancellationToken::new()).await?;
        Ok(answer.into_reply(ending))
    }

    fn inherited(&self, launch: &Launch, folder: &Path) -> Environment {
        let mut env = self.host.env.clone();
        env.retain(|name| credentials::is_given(name, self.sandbox_policy, launch));
        env.insert("PWD".into(), folder.into());
        env.insert("GIT_TERMINAL_PROMPT".into(), "0".into());
        env
    }

    fn make_own_git_dir(&self, seen: &Workspace) -> Result<Option<PathBuf>> {
        let (real, folder) = (&self.sandbox_policy.workspace, self.folder.path().join("setup.git"));
        if !self.sandbox_policy.is_setup || !own_git_dir::is_possible(real) {
            return Ok(None);
        }
        own_git_dir::make(&folder, real, seen).map_err(|cause| Error::io(msg!("action-prepare-checkout"), cause))?;
        Ok(Some(folder))
    }
}

/// Returns the sandbox to use. A run may go without one only if the sandbox has never worked on this machine and the
/// run's network is not limited.
async fn choose_sandbox(
    host: &Host,
    sandbox_policy: &SandboxPolicy,
    on_activity: OnActivity<'_>,
) -> Result<Option<Sandbox>> {
    let stop = |message, hint| Err(Error::new(ErrorCode::SandboxFailed, message, hint));
    let no_limit = msg!("network-needs-sandbox");
    let found = if sandbox_policy.sandbox { Some(Sandbox::find(host).await) } else { None };
    match (found, sandbox_policy.network.is_limited()) {
        (Some(Ok(sandbox)), _) => Ok(Some(sandbox)),
        (None, false) => Ok(None),
        (None, true) => stop(no_limit, msg!("doctor-network-needs-sandbox-hint")),
        (Some(Err(why)), true) => stop(no_limit.followed_by(&why.message), why.hint),
        (Some(Err(why)), false) if sandbox::has_worked(host) => {
            stop(msg!("sandbox-stopped-working", reason = why.message), msg!("sandbox-turn-off-hint", hint = why.hint))
        }
        (Some(Err(why)), false) => {
            on_activity(Activity::Note { text: msg!("sandbox-not-used", reason = why.message) });
            Ok(None)
        }
    }
}

/// Records the start of stderr, where the sandbox reports that it could not start.
struct StderrStart<'a> {
    reader: &'a mut dyn Reader,
    first: String,
}

impl Reader for StderrStart<'_> {
    fn read(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Stderr && self.first.len() < 1024 {
            self.first.push_str(&String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]));
        }
        self.reader.read(stream, bytes);
    }

    fn excuses_silence(&self) -> bool {
        self.reader.excuses_silence()
    }

    fn dialogue(&mut self) -> Option<&mut dyn Dialogue> {
        self.reader.dialogue()
    }
}
