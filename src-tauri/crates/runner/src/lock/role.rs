//! Locks that tell other processes which role this one has: it runs the engine, or it shows a window.
//!
//! No child process is given one. So these are the standard library's locks, which on Windows a virus scanner that
//! has the file open can't be mistaken for.

use super::Lock;
use crate::error::Result;
use crate::host::Host;
use crate::process::platform;
use std::fs::{File, TryLockError};

#[derive(Debug, Clone, Copy)]
pub enum RoleLock {
    /// Its holder polls and runs steps.
    Engine,
    /// Shared by open windows, which show the desktop's notifications.
    Window,
}

impl RoleLock {
    pub fn try_take(self, host: &Host) -> Result<Option<Lock>> {
        self.take(host, File::try_lock)
    }

    pub fn share(self, host: &Host) -> Result<Option<Lock>> {
        self.take(host, |file| file.lock_shared().map_err(TryLockError::Error))
    }

    pub fn is_held(self, host: &Host) -> Result<bool> {
        // Two processes that probe the engine's lock at the same time must not mistake each other for an engine.
        let probe = match self {
            Self::Engine => File::try_lock_shared,
            Self::Window => File::try_lock,
        };
        Ok(self.take(host, probe)?.is_none())
    }

    fn take(self, host: &Host, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Option<Lock>> {
        let name = match self {
            Self::Engine => "engine.lock",
            Self::Window => "window.lock",
        };
        Lock::open(&host.data_dir, name, |path| platform::lock_with(path, lock))
    }
}
