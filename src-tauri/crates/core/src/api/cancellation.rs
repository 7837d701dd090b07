//! Stopping the slow commands of this process.

use super::Api;
use crate::error::Result;
use crate::model::CancellableTask;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub(super) struct CancellationTokens(Arc<Mutex<HashMap<CancellableTask, CancellationToken>>>);

impl CancellationTokens {
    pub fn token(&self, task: CancellableTask) -> CancellationToken {
        self.lock().entry(task).or_default().clone()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<CancellableTask, CancellationToken>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Api {
    /// Cancels a slow command that is in progress. That command ends its processes and fails as cancelled. Later
    /// commands are not affected.
    ///
    /// The name can't change, because it is a released IPC command.
    pub fn cancel_errand(&self, task: &CancellableTask) -> Result<()> {
        if let Some(token) = self.cancellation.lock().remove(task) {
            token.cancel();
        }
        Ok(())
    }
}
