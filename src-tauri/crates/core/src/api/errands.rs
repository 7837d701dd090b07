//! Stopping the slow commands of this process.

use super::Api;
use crate::error::Result;
use crate::model::Errand;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub(super) struct Errands(Arc<Mutex<HashMap<Errand, CancellationToken>>>);

impl Errands {
    pub fn token(&self, errand: Errand) -> CancellationToken {
        self.lock().entry(errand).or_default().clone()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Errand, CancellationToken>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Api {
    /// The command that is under way ends its processes and fails as cancelled. A later one is not affected.
    pub fn cancel_errand(&self, errand: &Errand) -> Result<()> {
        if let Some(token) = self.errands.lock().remove(errand) {
            token.cancel();
        }
        Ok(())
    }
}
