//! Fetches from a remote. Nothing here pushes, or moves one of the user's refs.

use super::Repository;
use crate::error::{Error, ErrorCode, Result};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::CommitId;
use std::time::Duration;

const DEADLINE: Duration = Duration::from_secs(5 * 60);

impl Repository {
    pub async fn has_remote(&self, remote: &str) -> Result<bool> {
        Ok(self.git.call(["remote"]).text().await?.lines().any(|name| name == remote))
    }

    /// Fetches the remote's ref `name` into the private ref `into`, and returns its commit.
    pub async fn fetch_ref(&self, remote: &str, name: &str, into: &str) -> Result<CommitId> {
        let _one_at_a_time = Lock::exclusive(&self.host, &self.lock_name("fetch")?).await?;
        self.fetch(remote, &format!("+{name}:{into}")).await?;
        self.git.call(["rev-parse", "--verify", into]).text().await.map(Into::into)
    }

    pub(super) async fn fetch(&self, source: &str, refspec: &str) -> Result<()> {
        let _registry = self.read_registry().await?;
        let ended = (self.git.clone().setting("http.lowSpeedLimit=1").setting("http.lowSpeedTime=60"))
            .call(["fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"])
            .args(["--refmap=", "--", source, refspec])
            .deadline(DEADLINE)
            .end()
            .await?;
        if ended.succeeded() {
            return Ok(());
        }
        let hint = msg!("fetch-failed-hint");
        Err(match ended.error() {
            full @ Error { code: ErrorCode::DiskFull, .. } => full,
            other => other.with_code(ErrorCode::Unreachable).with_hint(hint),
        })
    }
}
