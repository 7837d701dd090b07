//! Delivers work to the project's forge: branches, sub-issues, pull requests, reviews and merges.
//!
//! Every write is idempotent: it can be cancelled at any point, or repeated after a crash or a lost reply, without
//! creating a duplicate. Nothing here pushes to the trunk or merges into it. Secrets are removed from every text before
//! it is sent.

mod branches;
mod issues;
mod merge;
mod pull_state;
mod pulls;
mod review;

use super::Scrubber;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{AccountRole, BranchName, ForgeRef, Preflight, Project, Ticket, cut, one_line};
use crate::services::text::make_inert;
use crate::services::{self, Forge, login, remotes};
use tokio::sync::OnceCell;

/// GitHub's limit is the lowest, at 65,536 characters, and the marker needs some of them.
const LONGEST_BODY: usize = 60_000;
const LONGEST_TITLE: usize = 250;

/// Publishes the work on one ticket. It reads the repository's settings once, so make one for each step.
pub struct Publisher {
    cx: Context,
    project: Project,
    ticket: Ticket,
    reference: OnceCell<ForgeRef>,
    forge: OnceCell<Box<dyn Forge>>,
    scrubber: OnceCell<Scrubber>,
}

impl Publisher {
    pub fn new(cx: &Context, project: &Project, ticket: &Ticket) -> Self {
        let (cx, project, ticket) = (cx.clone(), project.clone(), ticket.clone());
        Self { cx, project, ticket, reference: OnceCell::new(), forge: OnceCell::new(), scrubber: OnceCell::new() }
    }

    /// Checks for problems that would stop the delivery, before any money is spent on agents.
    pub async fn preflight(&self) -> Result<Preflight> {
        let details = self.forge().await?.details();
        let repository = &details.name;
        if details.is_archived {
            return Err(Error::new(
                ErrorCode::Forbidden,
                msg!("repository-archived", repository),
                msg!("repository-archived-hint"),
            ));
        }
        if !details.can_push {
            let message = msg!("cant-push", login = details.account.label, repository);
            return Err(Error::new(ErrorCode::Forbidden, message, msg!("cant-push-hint")));
        }
        Ok(Preflight { default_branch: details.default_branch.clone() })
    }

    pub async fn scrubber(&self) -> Result<&Scrubber> {
        self.scrubber
            .get_or_try_init(|| Scrubber::new(&self.cx.host, &self.project, self.ticket.worktree_path.as_deref()))
            .await
    }

    /// The ticket's number, if it is one of the repository's own issues.
    pub async fn own_issue(&self) -> Result<Option<u32>> {
        Ok(if self.hosts_tracker().await? { self.ticket.issue_number().ok() } else { None })
    }

    async fn hosts_tracker(&self) -> Result<bool> {
        let forge = self.forge().await?;
        Ok(self
            .ticket
            .source
            .tracker()
            .is_some_and(|it| it.site_url == forge.client().site() && it.key == forge.details().key))
    }

    async fn reference(&self) -> Result<&ForgeRef> {
        self.reference.get_or_try_init(|| remotes::refresh(&self.cx, &self.project)).await
    }

    async fn forge(&self) -> Result<&dyn Forge> {
        Ok(&**self.forge.get_or_try_init(|| self.open_as(AccountRole::Main)).await?)
    }

    async fn open_as(&self, role: AccountRole) -> Result<Box<dyn Forge>> {
        let ForgeRef { service, site_url, repository, .. } = self.reference().await?;
        services::named(service)?.open_forge(login::connect(&self.cx, service, site_url, role).await?, repository).await
    }

    fn is_trunk(&self, forge: &dyn Forge, branch: &BranchName) -> bool {
        self.project.base_branch == branch || forge.details().default_branch == branch
    }

    /// An agent's words as the body of a comment or an issue.
    async fn body(&self, words: &str) -> Result<String> {
        Ok(cut(&make_inert(&self.scrubber().await?.hide(words)), LONGEST_BODY))
    }

    async fn title(&self, words: &str) -> Result<String> {
        Ok(cut(&make_inert(&one_line(&self.scrubber().await?.hide(words))), LONGEST_TITLE))
    }
}
