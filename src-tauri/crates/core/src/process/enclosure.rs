//! What stands around a run of untrusted code: its environment, its own folder, the push guard and the sandbox.

use super::Confinement;
use super::sandbox::{self, AgentState, Sandbox};
use super::supervised::supervise;
use super::supervisor::Job;
use super::{Ending, Environment, Launch, Limits, OnActivity, Reader, Stream, guard, platform};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::model::Activity;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

/// Tracker secrets, and what would point a program at the real data folder or at another repository.
const WITHHELD: &[&str] = &[
    "ORCHAI_HOME",
    "GH_TOKEN",
    "GH_ENTERPRISE_TOKEN",
    "GITHUB_TOKEN",
    "GITHUB_ENTERPRISE_TOKEN",
    "GITLAB_TOKEN",
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_WORK_TREE",
];

/// No run lasts this long, so a folder that does was left by a power cut.
const ABANDONED: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A confinement made ready for one run.
pub struct Enclosure<'a> {
    host: &'a Host,
    confinement: &'a Confinement,
    sandbox: Option<Sandbox>,
    folder: TempDir,
}

impl<'a> Enclosure<'a> {
    pub async fn new(host: &'a Host, confinement: &'a Confinement, on_activity: OnActivity<'_>) -> Result<Self> {
        let mut sandbox = None;
        if confinement.sandbox {
            match Sandbox::find(host).await {
                Ok(found) => sandbox = Some(found),
                Err(why) => on_activity(Activity::Note { text: format!("Running without a sandbox. {}", why.message) }),
            }
        }
        let runs = host.data_dir.join("runs");
        sandbox::remove_older(&runs, ABANDONED);
        let folder = fs::create_dir_all(&runs)
            .and_then(|()| platform::make_private(&runs))
            .and_then(|()| tempfile::Builder::new().prefix("run-").tempdir_in(&runs))
            .and_then(|folder| fs::create_dir(folder.path().join("files")).map(|()| folder))
            .map_err(|cause| Error::io(format_args!("create a folder in {}", runs.display()), &cause))?;
        Ok(Self { host, confinement, sandbox, folder })
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some()
    }

    /// Writes a file that the run can read, and that goes when it ends.
    pub fn provide(&self, name: &str, content: &str) -> Result<PathBuf> {
        let path = self.files().join(name);
        fs::write(&path, content).map_err(|cause| Error::io(format_args!("write {}", path.display()), &cause))?;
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
        let workspace = &self.confinement.workspace;
        let seen = match &self.sandbox {
            Some(_) => sandbox::seen_workspace(self.host, workspace, self.folder.path()),
            None => workspace.clone(),
        };
        launch.env = inherited(self.host, &seen.path).into_iter().chain(launch.env).collect();
        guard::install(&self.files(), &seen, &mut launch.env)
            .map_err(|cause| Error::io("set up the push guard", &cause))?;
        if let Some(sandbox) = &self.sandbox {
            launch = sandbox.wrap(self.host, self.confinement, state, self.folder.path(), launch).await?;
        }
        let Launch { program, args, env, input, .. } = launch;
        let scratch = Some(self.folder.path().to_owned());
        let job = Job { program: program.into(), args, input, is_sandbox: self.is_sandboxed(), scratch };
        let mut reader = FirstWords { reader, first: String::new() };
        let ending = supervise(self.host, &job, (&workspace.path, &env), limits, &mut reader, cancel).await?;
        match reader.first.strip_prefix("bwrap:") {
            Some(why) if self.is_sandboxed() && ending == Ending::Exited(1) => Err(Error::new(
                ErrorCode::SandboxFailed,
                format!("The sandbox could not start: {}.", why.trim()),
                "Check the project's writable paths, or turn its sandbox off with `orchai project set --sandbox off`.",
            )),
            _ => Ok(ending),
        }
    }
}

fn inherited(host: &Host, folder: &Path) -> Environment {
    let mut env = host.env.clone();
    env.retain(|name, _| {
        let name = name.to_string_lossy();
        !WITHHELD.contains(&&*name) && !name.starts_with("TULEAP_")
    });
    env.insert("PWD".into(), folder.into());
    env.insert("GIT_TERMINAL_PROMPT".into(), "0".into());
    env
}

/// Notes how stderr begins, which is where the sandbox says that it could not start.
struct FirstWords<'a> {
    reader: &'a mut dyn Reader,
    first: String,
}

impl Reader for FirstWords<'_> {
    fn read(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Stderr && self.first.len() < 1024 {
            self.first.push_str(&String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]));
        }
        self.reader.read(stream, bytes);
    }

    fn excuses_silence(&self) -> bool {
        self.reader.excuses_silence()
    }
}
