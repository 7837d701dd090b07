//! File locks in the data folder. The system releases one when its process ends, so it can't go stale.

use crate::error::{Error, Result};
use crate::host::Host;
use std::fs::{File, TryLockError};

#[derive(Debug, Clone, Copy)]
pub enum Lock {
    /// Its holder polls and runs steps.
    Engine,
    /// Shared by open windows, which show the desktop's notifications.
    Window,
}

/// Released when dropped.
pub struct Held {
    _file: File,
}

impl Lock {
    pub fn try_take(self, host: &Host) -> Result<Option<Held>> {
        self.attempt(host, File::try_lock)
    }

    pub fn share(self, host: &Host) -> Result<Option<Held>> {
        self.attempt(host, |file| file.lock_shared().map_err(TryLockError::Error))
    }

    pub fn is_held(self, host: &Host) -> Result<bool> {
        // Two processes that probe the engine's lock at once must not take each other for an engine.
        let probe = match self {
            Self::Engine => File::try_lock_shared,
            Self::Window => File::try_lock,
        };
        Ok(self.attempt(host, probe)?.is_none())
    }

    fn attempt(self, host: &Host, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Option<Held>> {
        let path = host.data_dir.join(match self {
            Self::Engine => "engine.lock",
            Self::Window => "window.lock",
        });
        let failed = |cause| Error::io(format_args!("lock {}", path.display()), &cause);
        let file = File::options().create(true).write(true).truncate(false).open(&path).map_err(failed)?;
        match lock(&file) {
            Ok(()) => Ok(Some(Held { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(failed(cause)),
        }
    }
}
