//! What the engine knows of the machine. It is handed this, and reads no path or variable by itself.

use crate::error::{Error, Result};
use crate::message::msg;
use crate::process::Environment;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

/// The engine sets this variable in the pods that it creates.
pub const POD_VARIABLE: &str = "ORCHAI_POD";

/// A worker sets this variable to the id of the job that a process does.
pub const JOB_VARIABLE: &str = "ORCHAI_JOB";

#[derive(Clone)]
pub struct Host {
    /// The data folder: database, locks, logs and scratch worktrees.
    pub data_dir: PathBuf,
    /// The environment that child processes start from.
    pub env: Environment,
    /// A program whose `main` begins with [`crate::run_helper_if_asked`]: `orchai` or `orchai-desktop`.
    pub helper: PathBuf,
}

impl Host {
    /// The host as the running program sees it.
    pub fn current() -> Result<Self> {
        let chosen = std::env::var_os("ORCHAI_HOME").filter(|path| !path.is_empty());
        let data_dir = chosen
            .map(PathBuf::from)
            .or_else(|| Some(dirs::data_local_dir()?.join("orchai")))
            .ok_or_else(|| Error::invalid(msg!("data-folder-missing"), msg!("data-folder-missing-hint")))?;
        Ok(Self {
            data_dir: std::path::absolute(data_dir)
                .map_err(|cause| Error::io(msg!("action-locate-data-folder"), cause))?,
            env: Environment::of_this_process(),
            helper: std::env::current_exe().map_err(|cause| Error::io(msg!("action-locate-program"), cause))?,
        })
    }

    /// Whether this is the pod of one job, which holds nothing else.
    pub fn is_pod(&self) -> bool {
        self.var(POD_VARIABLE).is_some()
    }

    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.env.get(name).map(OsString::as_os_str)
    }
}
