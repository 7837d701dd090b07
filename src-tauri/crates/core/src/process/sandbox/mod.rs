//! The sandbox: bubblewrap, on Linux. `policy` says what a run may see and change; `mounts` makes it so.

mod caches;
mod mounts;
mod places;
mod policy;
mod state;

pub use caches::shared_caches;
pub use state::{AgentState, remove_older};

use super::{Confinement, Launch, platform, probe};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::model::SandboxStatus;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::sync::Mutex;

/// Root keeps its capabilities unless they are dropped, and could undo the mounts with them.
const ISOLATION: &str =
    "--die-with-parent --unshare-pid --unshare-ipc --cap-drop ALL --ro-bind / / --dev /dev --proc /proc";

pub struct Sandbox {
    program: PathBuf,
}

/// The program that last passed its trial. Should it fail later, so does the run, which is safer than going on without.
static PROVEN: Mutex<Option<PathBuf>> = Mutex::const_new(None);

impl Sandbox {
    /// The sandbox if it works here, and otherwise why not.
    pub async fn find(host: &Host) -> Result<Self> {
        let unavailable = |why: String, remedy: &str| Error::new(ErrorCode::SandboxFailed, why, remedy);
        if !platform::HAS_SANDBOX {
            return Err(unavailable(
                "Orchai has a sandbox on Linux only.".to_owned(),
                "Limit each tracker to reporters whom you trust, or run Orchai in a Linux virtual machine.",
            ));
        }
        let program = platform::find_program(host, "bwrap", Path::new("/")).ok_or_else(|| {
            unavailable(
                "bubblewrap is not installed.".to_owned(),
                "Install it, as with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.",
            )
        })?;
        let mut proven = PROVEN.lock().await;
        if proven.as_ref() == Some(&program) {
            return Ok(Self { program });
        }
        let mut trial = Launch::new(&program);
        trial.args(ISOLATION.split(' ')).args(["/bin/sh", "-c", ":"]);
        let reply = probe(host, trial, Duration::from_secs(60)).await?;
        if !reply.succeeded() {
            return Err(unavailable(
                format!("bubblewrap is installed but can't start ({}).", reply.stderr.trim()),
                "Let it create user namespaces: Ubuntu 24.04 and later need an AppArmor profile for bwrap, \
                 and a container needs its host's permission.",
            ));
        }
        *proven = Some(program.clone());
        Ok(Self { program })
    }

    /// `launch` has its whole environment. `run` is the run's own folder.
    pub fn wrap(
        &self,
        host: &Host,
        confinement: &Confinement,
        state: &[AgentState],
        run: &Path,
        mut launch: Launch,
    ) -> Result<Launch> {
        policy::restrict(&mut launch.env);
        caches::direct_pnpm(host, &confinement.workspace.path, &mut launch);
        let mounts = policy::mounts(host, confinement, state, run, &launch)
            .and_then(mounts::Mounts::into_arguments)
            .map_err(|cause| Error::io("prepare the sandbox", &cause))?;
        let mut wrapped = Launch { env: launch.env, input: launch.input, ..Launch::new(&self.program) };
        wrapped.args(ISOLATION.split(' ')).args(mounts).option("--chdir", &confinement.workspace.path);
        wrapped.option("--", launch.program).args(launch.args);
        Ok(wrapped)
    }
}

/// Tries it anew.
pub async fn sandbox_status(host: &Host) -> SandboxStatus {
    *PROVEN.lock().await = None;
    match Sandbox::find(host).await {
        Ok(_) => SandboxStatus { available: true, detail: "bubblewrap works.".to_owned(), remedy: None },
        Err(why) => SandboxStatus { available: false, detail: why.message, remedy: Some(why.hint) },
    }
}
