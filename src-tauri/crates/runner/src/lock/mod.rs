//! Locks between Orchai's processes. They are the operating system's, so one can't go stale.

mod role;

pub use role::RoleLock;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::msg;
use crate::process::platform::{self, LockMode};
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

/// A lock. It lasts until this value is dropped and every program that it was shared with has ended.
pub struct Lock(File);

impl Lock {
    pub async fn exclusive(host: &Host, name: &str) -> Result<Self> {
        Self::wait(host, name, LockMode::Exclusive).await
    }

    pub async fn shared(host: &Host, name: &str) -> Result<Self> {
        Self::wait(host, name, LockMode::Shared).await
    }

    pub fn if_free(host: &Host, name: &str) -> Result<Option<Self>> {
        Self::take(&host.data_dir.join("locks"), name, LockMode::Exclusive)
    }

    /// Like [`Self::if_free`], for a lock whose file is removed together with `folder`.
    pub fn of_folder(folder: &Path) -> Result<Option<Self>> {
        Self::take(folder, "lock", LockMode::Exclusive)
    }

    /// Returns a copy of the lock, to give to a program as its stdin.
    pub fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    /// Waits for the lock. It polls, because a blocking wait could not be cancelled.
    async fn wait(host: &Host, name: &str, mode: LockMode) -> Result<Self> {
        let mut pause = Duration::from_millis(2);
        loop {
            if let Some(lock) = Self::take(&host.data_dir.join("locks"), name, mode)? {
                return Ok(lock);
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_millis(50));
        }
    }

    fn take(folder: &Path, name: &str, mode: LockMode) -> Result<Option<Self>> {
        Self::open(folder, name, |path| platform::try_lock(path, mode))
    }

    fn open(folder: &Path, name: &str, lock: impl FnOnce(&Path) -> io::Result<Option<File>>) -> Result<Option<Self>> {
        let path = folder.join(name);
        let locked = std::fs::create_dir_all(folder).and_then(|()| lock(&path));
        Ok(locked.map_err(|cause| Error::io(msg!("action-lock", path), cause))?.map(Self))
    }
}
