//! The sandbox, which uses bubblewrap on Linux. `rules` says what a run may see and change, and `mounts` turns that
//! into bubblewrap's arguments.

mod caches;
mod checkout;
mod mounts;
mod places;
mod rules;
mod state;

pub use caches::shared_caches;
pub use places::{Places, paths};
pub use state::{AgentState, remove_older};

use super::login::SharedLogin;
use super::{Caches, Launch, SandboxPolicy, platform, probe};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::{Project, ProjectSettings, SandboxStatus, Workspace};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::sync::Mutex;

/// Root keeps its capabilities unless they are dropped, and could undo the mounts with them.
const ISOLATION: &str =
    "--die-with-parent --unshare-pid --unshare-ipc --cap-drop ALL --ro-bind / / --dev /dev --proc /proc";

/// A file in the data folder which records that the sandbox has worked. Once it exists, a missing or broken sandbox
/// stops a run.
const HAS_WORKED: &str = "sandbox-has-worked";

/// A file in the data folder which records under which conditions overlays have worked. Their trial run is worth
/// saving, because Linux writes out the whole file system's pending data when it unmounts an overlay.
const OVERLAYS_WORKED: &str = "overlays-worked";

pub struct Sandbox {
    program: PathBuf,
}

/// The folders that were made for one run.
#[derive(Clone, Copy)]
pub struct RunFolders<'a> {
    pub own: &'a Path,
    /// A git directory to show in place of the workspace's.
    pub git_dir: Option<&'a Path>,
}

/// The bubblewrap program that last passed the trial run.
static PROVEN: Mutex<Option<PathBuf>> = Mutex::const_new(None);

/// The data folder that overlays were last tried in, and whether they work there.
static OVERLAYS: Mutex<Option<(PathBuf, bool)>> = Mutex::const_new(None);

impl Sandbox {
    /// Returns the sandbox if it works on this machine, or else the reason why it doesn't.
    pub async fn find(host: &Host) -> Result<Self> {
        let sandbox = Self::try_out(host).await?;
        if !has_worked(host) {
            let _ = std::fs::write(host.data_dir.join(HAS_WORKED), "");
        }
        Ok(sandbox)
    }

    async fn try_out(host: &Host) -> Result<Self> {
        let unavailable = |why, remedy| Error::new(ErrorCode::SandboxFailed, why, remedy);
        if !platform::HAS_SANDBOX {
            return Err(unavailable(msg!("sandbox-linux-only"), msg!("sandbox-linux-only-hint")));
        }
        let program = platform::find_program(host, "bwrap", Path::new("/"))
            .ok_or_else(|| unavailable(msg!("bubblewrap-missing"), msg!("bubblewrap-missing-hint")))?;
        let mut proven = PROVEN.lock().await;
        if proven.as_ref() == Some(&program) {
            return Ok(Self { program });
        }
        let mut trial = Launch::new(&program);
        trial.args(ISOLATION.split(' ')).args(["/bin/sh", "-c", ":"]);
        let reply = probe(host, trial, Duration::from_secs(60)).await?;
        if !reply.succeeded() {
            return Err(unavailable(
                msg!("bubblewrap-cant-start", output = reply.stderr.trim()),
                msg!("sandbox-namespaces-hint"),
            ));
        }
        *proven = Some(program.clone());
        Ok(Self { program })
    }

    /// Whether overlays work. They need bubblewrap 0.11, Linux 5.11, and a file system that supports them.
    async fn has_overlays(&self, host: &Host) -> Result<bool> {
        let mut known = OVERLAYS.lock().await;
        if let Some((_, works)) = known.as_ref().filter(|(folder, _)| *folder == host.data_dir) {
            return Ok(*works);
        }
        let (record, conditions) = (host.data_dir.join(OVERLAYS_WORKED), self.overlay_conditions(host));
        let mut works = conditions.is_some() && std::fs::read_to_string(&record).ok() == conditions;
        if !works {
            works = self.try_overlay(host).await?;
            let _ = conditions.filter(|_| works).map(|conditions| std::fs::write(record, conditions));
        }
        Ok(known.insert((host.data_dir.clone(), works)).1)
    }

    /// What decides whether overlays work: the running kernel, the namespaces, bubblewrap and the data folder's place.
    fn overlay_conditions(&self, host: &Host) -> Option<String> {
        let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
        let namespaces = ["user", "mnt"].map(|kind| std::fs::read_link(format!("/proc/self/ns/{kind}")).ok());
        let installed_at = self.program.metadata().ok()?.modified().ok()?;
        let folder = host.data_dir.canonicalize().ok()?;
        Some(format!("{:?}\n", (boot.trim(), namespaces, &self.program, installed_at, folder)))
    }

    async fn try_overlay(&self, host: &Host) -> Result<bool> {
        let failed = |cause| Error::io(msg!("action-prepare-sandbox"), cause);
        let folder = tempfile::tempdir_in(&host.data_dir).map_err(failed)?.keep();
        let [layer, changes, work] = ["layer", "changes", "work"].map(|name| folder.join(name));
        let made = [&layer.join("old"), &changes, &work].into_iter().try_for_each(std::fs::create_dir_all);
        let mut trial = Launch::new(&self.program);
        trial.args(ISOLATION.split(' ')).option("--overlay-src", &layer);
        trial.option("--overlay", changes).args([&work, &layer]).option("--chdir", &layer);
        // Replacing a folder needs extended attributes, which not every file system has.
        trial.args(["/bin/sh", "-c", "command -p rmdir old && command -p mkdir old"]);
        let reply = probe(host, trial, Duration::from_secs(60)).await;
        let _ = platform::remove_all(&folder);
        made.map_err(failed)?;
        Ok(reply?.succeeded())
    }

    /// Changes `launch` to run in the sandbox. Its environment must be complete. Also returns the logins that the run
    /// gets a copy of.
    pub async fn wrap(
        &self,
        host: &Host,
        sandbox_policy: &SandboxPolicy,
        state: &[AgentState],
        folders: RunFolders<'_>,
        mut launch: Launch,
    ) -> Result<(Launch, Vec<SharedLogin>)> {
        let run = folders.own;
        rules::restrict(&mut launch.env);
        caches::direct_pnpm(host, &sandbox_policy.workspace.path, &mut launch);
        let cache_changes = match &sandbox_policy.caches {
            Caches::Shared => None,
            _ if !self.has_overlays(host).await? => None,
            Caches::Discarded => Some(run.join("caches")),
            Caches::KeptIn(folder) => Some(folder.clone()),
        };
        let seen = seen_workspace(host, &sandbox_policy.workspace, run);
        let failed = |cause| Error::io(msg!("action-prepare-sandbox"), cause);
        let mut mounts =
            rules::mounts(host, sandbox_policy, run, cache_changes.as_deref(), &mut launch).map_err(failed)?;
        let mut logins = Vec::new();
        for folder in state {
            logins.extend(folder.mount(host, &sandbox_policy.workspace.path, &mut mounts).map_err(failed)?);
        }
        if let Some(git_dir) = folders.git_dir {
            mounts.at(git_dir, mounts::Mount::Writable);
            mounts.at(&seen.path.join(".git"), mounts::Mount::Text(super::own_git_dir::pointer(git_dir)));
        }
        let mounts = mounts.into_arguments().map_err(failed)?;
        let mut wrapped = Launch { env: launch.env, input: launch.input, ..Launch::new(&self.program) };
        wrapped.args(ISOLATION.split(' ')).args(mounts).option("--chdir", seen.path);
        wrapped.args(sandbox_policy.network.is_limited().then_some("--unshare-net"));
        wrapped.args(["--"]).args(launch.starter).args([launch.program]).args(launch.args);
        Ok((wrapped, logins))
    }
}

pub fn has_worked(host: &Host) -> bool {
    host.data_dir.join(HAS_WORKED).exists()
}

/// The workspace as a sandboxed run sees it. `run` is the run's own folder.
pub fn seen_workspace(host: &Host, workspace: &Workspace, run: &Path) -> Workspace {
    if rules::can_use_users_path(host, &workspace.repository) {
        checkout::at_users_path(workspace, run)
    } else {
        workspace.clone()
    }
}

/// Whether the project's runs see their workspace at the path of the user's checkout.
pub async fn is_at_users_path(host: &Host, project: &Project) -> bool {
    project.settings.sandbox && rules::can_use_users_path(host, &project.path) && Sandbox::find(host).await.is_ok()
}

/// Makes the sandbox's trial runs now, so that they can overlap with other work. Otherwise the first run waits for them.
/// That run also reports a failure.
pub async fn try_sandbox_early(host: &Host, settings: &ProjectSettings) {
    if settings.sandbox
        && let Ok(sandbox) = Sandbox::try_out(host).await
    {
        let _ = sandbox.has_overlays(host).await;
    }
}

/// Whether the project's runs can be given overlays.
pub async fn overlays_work(host: &Host, project: &Project) -> Result<bool> {
    Ok(is_at_users_path(host, project).await && Sandbox::find(host).await?.has_overlays(host).await?)
}

/// Tests the sandbox again, and returns its status.
pub async fn sandbox_status(host: &Host) -> SandboxStatus {
    *PROVEN.lock().await = None;
    match Sandbox::find(host).await {
        Ok(_) => SandboxStatus { available: true, detail: msg!("bubblewrap-works"), remedy: None },
        Err(why) => SandboxStatus { available: false, detail: why.message, remedy: Some(why.hint) },
    }
}
