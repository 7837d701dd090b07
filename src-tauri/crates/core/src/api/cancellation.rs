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
    /// Cancels a slow task. The released IPC command fixes this name.
    ///
    /// The command that is under way ends its processes and fails as cancelled. A later one is not affected.
    pub fn cancel_errand(&self, task: &CancellableTask) -> Result<()> {
        if let Some(token) = self.cancellation.lock().remove(task) {
            token.cancel();
        }
        Ok(())
    }
}
