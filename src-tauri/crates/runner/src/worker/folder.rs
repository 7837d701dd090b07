//! A job's folder on a worker. Its files are the job's whole state, and the job's process holds its lock.

use super::protocol::JobState;
use crate::disk::entries;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::msg;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

pub const REQUEST: &str = "request.json";
/// The folder for what the engine sent with the request. It is deleted as soon as the job ends.
pub const FILES: &str = "files";
/// An empty file that the job's process creates before it runs anything.
pub const BEGAN: &str = "began";
/// An empty file that asks the job's process to stop.
pub const CANCEL: &str = "cancel";
pub const LOG: &str = "log.jsonl";
pub const RESULT_PACK: &str = "result.pack";
pub const RESULT: &str = "result.json";

pub struct JobFolder {
    pub path: PathBuf,
}

/// Fails unless the name is safe as one part of a path.
pub fn require_plain(name: &str) -> Result<&str> {
    let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if is_plain { Ok(name) } else { Err(Error::internal(format!("{name:?} is not an id"))) }
}

fn home(host: &Host) -> PathBuf {
    host.data_dir.join("jobs")
}

impl JobFolder {
    pub fn of(host: &Host, id: &str) -> Result<Self> {
        Ok(Self { path: home(host).join(require_plain(id)?) })
    }

    pub fn all(host: &Host) -> Vec<Self> {
        entries(&home(host)).into_iter().map(|path| Self { path }).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    pub fn state(&self) -> Result<JobState> {
        if !self.path.exists() {
            return Ok(JobState::Unknown);
        }
        // Ask for the lock first. The job may write its result and end at any moment.
        let is_running = Lock::of_folder(&self.path)?.is_none();
        Ok(match is_running {
            _ if self.has(RESULT) => JobState::Finished,
            true => JobState::Running,
            false if self.has(BEGAN) => JobState::Lost,
            false => JobState::Unknown,
        })
    }

    pub fn mark(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        std::fs::write(&path, "").map_err(|cause| Error::io(msg!("action-write", path), cause))
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        crate::disk::write_atomically(&self.path.join(name), &serde_json::to_vec(value).map_err(Error::internal)?)
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let path = self.path.join(name);
        let bytes = std::fs::read(&path).map_err(|cause| Error::io(msg!("action-read", name = path), cause))?;
        serde_json::from_slice(&bytes).map_err(Error::internal)
    }
}
