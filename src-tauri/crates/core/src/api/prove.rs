//! The command that proves a change in the caller's own checkout.

use super::Api;
use crate::error::Result;
use crate::model::{ProveOverrides, ProveRequest, ProveResult};
use crate::process::OnActivity;
use tokio_util::sync::CancellationToken;

impl Api {
    /// Gathers the evidence about a commit or uncommitted work. To stop it, cancel and wait: it then removes its
    /// worktrees.
    pub async fn prove(
        &self,
        request: &ProveRequest,
        on_activity: OnActivity<'_>,
        cancel: &CancellationToken,
    ) -> Result<ProveResult> {
        if request.overrides != ProveOverrides::default() {
            self.require_person()?;
        }
        Box::pin(crate::prove::prove(&self.cx, self.actor, request, on_activity, cancel)).await
    }
}
