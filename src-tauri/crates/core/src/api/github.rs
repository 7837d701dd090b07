//! Accounts on GitHub. `site` is any address on the site or its API.

use super::Api;
use crate::delivery::Scrubber;
use crate::error::{Error, Result};
use crate::github::login;
use crate::message::msg;
use crate::model::{Action, GithubAccount, GithubLogin, GithubRole, PullRequestPreview, TicketId};
use crate::orchestrator;
use crate::store::github::accounts;

impl Api {
    /// What opening a pull request for the ticket's fix would publish. It sends nothing.
    pub async fn preview_pull_request(&self, id: &TicketId) -> Result<PullRequestPreview> {
        let snapshot = self.snapshot_allowing(id, Action::OpenPullRequest)?;
        let (worktree, _) = snapshot.with_fix()?;
        let unchecked = || Error::wrong_state(msg!("fix-not-checked-yet"), msg!("fix-not-checked-yet-hint"));
        let scrubber = Scrubber::new(&self.cx.host, &snapshot.project, Some(&worktree.path)).await?;
        let body = orchestrator::pull_request_body(&snapshot, snapshot.evidence().ok_or_else(unchecked)?, &scrubber);
        Ok(PullRequestPreview {
            head: snapshot.attempt.delivery.heads.last().map_or(&worktree.branch_name, |last| &last.branch).clone(),
            base: snapshot.target_branch().clone(),
            title: scrubber.hide(&snapshot.ticket.title),
            body: scrubber.hide(&body),
        })
    }

    /// Stores the login only if GitHub accepts it.
    pub async fn set_github_credentials(&self, login: GithubLogin) -> Result<GithubAccount> {
        login::log_in(&self.cx, login).await
    }

    pub fn list_github_accounts(&self) -> Result<Vec<GithubAccount>> {
        self.cx.store.read(accounts::list)
    }

    /// Whether the address is on github.com, or on a GitHub site that Orchai is logged in to.
    pub fn is_github(&self, address: &str) -> Result<bool> {
        login::is_github(&self.cx, address)
    }

    pub async fn test_github_connection(&self, site: &str, role: GithubRole) -> Result<GithubAccount> {
        login::test(&self.cx, site, role).await
    }

    /// Removes an account. Its trackers stay, and wait for a new login.
    pub async fn remove_github_credentials(&self, site: &str, role: GithubRole) -> Result<()> {
        login::log_out(&self.cx, site, role).await?;
        self.forget_unused_key().await
    }
}
