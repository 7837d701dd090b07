//! Delivers work to GitHub: branches, sub-issues, pull requests, reviews and merges.
//!
//! Every write is idempotent: it can be cancelled at any point, or repeated after a crash or a lost reply, without
//! creating a duplicate. Nothing here pushes to the trunk or merges into it. Secrets are removed from every text before
//! it is sent.

mod branches;
mod ci;
mod issues;
mod merge;
mod once;
mod pull_state;
mod pulls;
mod review;
mod text;

pub use text::disable_keywords;

use super::Scrubber;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::github::{Repo, login};
use crate::message::msg;
use crate::model::{BranchName, GithubRole, Preflight, Project, Ticket, TicketId, TicketSource};
use std::path::PathBuf;
use tokio::sync::OnceCell;

/// The repository of one ticket. It reads the repository's settings once, so make one for each step.
pub struct Forge {
    cx: Context,
    project: Project,
    ticket_id: TicketId,
    site: String,
    repository: String,
    repository_id: i64,
    /// None for a subtask that has no issue yet.
    issue: Option<u32>,
    worktree: Option<PathBuf>,
    repo: OnceCell<Repo>,
    scrubber: OnceCell<Scrubber>,
}

impl Forge {
    /// Opens the ticket's repository. Returns None unless the ticket comes from GitHub.
    pub fn open(cx: &Context, project: &Project, ticket: &Ticket) -> Option<Self> {
        let TicketSource::Github { site_url, repository_id, repository } = &ticket.source else { return None };
        Some(Self {
            cx: cx.clone(),
            project: project.clone(),
            ticket_id: ticket.id.clone(),
            site: site_url.clone(),
            repository: repository.clone(),
            repository_id: *repository_id,
            issue: ticket.artifact_id.parse().ok(),
            worktree: ticket.worktree_path.clone(),
            repo: OnceCell::new(),
            scrubber: OnceCell::new(),
        })
    }

    /// Checks for problems that would stop the delivery, before any money is spent on agents.
    pub async fn preflight(&self) -> Result<Preflight> {
        let repo = self.repo().await?;
        let name = &repo.details.full_name;
        if repo.details.archived {
            let hint = msg!("github-archived-hint");
            return Err(Error::new(ErrorCode::Forbidden, msg!("github-archived", repository = name), hint));
        }
        if !repo.can_push() {
            return Err(Error::new(
                ErrorCode::Forbidden,
                msg!("github-cant-push", login = repo.client.login(), repository = name),
                msg!("github-cant-push-hint"),
            ));
        }
        self.hosted().await?;
        Ok(Preflight { default_branch: repo.details.default_branch.clone() })
    }

    pub async fn scrubber(&self) -> Result<&Scrubber> {
        self.scrubber.get_or_try_init(|| Scrubber::new(&self.cx.host, &self.project, self.worktree.as_deref())).await
    }

    async fn repo(&self) -> Result<&Repo> {
        let open = || async {
            let client = login::connect(&self.cx, &self.site, GithubRole::Main).await?;
            Repo::open(client, &self.repository, Some(self.repository_id)).await
        };
        self.repo.get_or_try_init(open).await
    }

    fn is_trunk(&self, repo: &Repo, branch: &BranchName) -> bool {
        self.project.base_branch == branch || repo.details.default_branch == branch
    }
}
