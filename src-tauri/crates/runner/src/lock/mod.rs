//! Locks between Orchai's processes. They are the operating system's, so one can't go stale.

mod role;

pub use role::RoleLock;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::msg;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

/// A lock. It lasts until this value is dropped and every program that it was shared with has ended.
pub struct Lock(File);

type Mode = fn(&File) -> Result<(), TryLockError>;

impl Lock {
    pub async fn exclusive(host: &Host, name: &str) -> Result<Self> {
        Self::wait(host, name, File::try_lock).await
    }

    pub async fn shared(host: &Host, name: &str) -> Result<Self> {
        Self::wait(host, name, File::try_lock_shared).await
    }

    pub fn if_free(host: &Host, name: &str) -> Result<Option<Self>> {
        Self::take(&host.data_dir.join("locks"), name, File::try_lock)
    }

    /// Like [`Self::if_free`], for a lock whose file is removed together with `folder`.
    pub fn of_folder(folder: &Path) -> Result<Option<Self>> {
        Self::take(folder, "lock", File::try_lock)
    }

    pub fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    /// Waits for the lock. It polls, because a blocking wait could not be cancelled.
    async fn wait(host: &Host, name: &str, mode: Mode) -> Result<Self> {
        let mut pause = Duration::from_millis(2);
        loop {
            if let Some(lock) = Self::take(&host.data_dir.join("locks"), name, mode)? {
                return Ok(lock);
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_millis(50));
        }
    }

    fn take(folder: &Path, name: &str, mode: Mode) -> Result<Option<Self>> {
        let path = folder.join(name);
        let failed = |cause| Error::io(msg!("action-lock", path), cause);
        std::fs::create_dir_all(folder).map_err(failed)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        match mode(&file) {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(failed(cause)),
        }
    }
}
