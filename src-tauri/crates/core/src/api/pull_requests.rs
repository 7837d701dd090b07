//! Commands about a project's forge, and what a pull request there would contain.

use super::Api;
use crate::delivery::{PullText, Scrubber};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Action, ForgeRef, ProjectId, PullRequestPreview, TicketId};
use crate::services::remotes;

impl Api {
    /// Looks at the project's remote, and returns the forge that it leads to. The error says why there is none.
    pub async fn find_forge(&self, project_id: &ProjectId) -> Result<ForgeRef> {
        remotes::refresh(&self.cx, &self.get_project(project_id)?).await
    }

    /// What opening a pull request for the ticket's fix would publish. It sends nothing.
    pub async fn preview_pull_request(&self, id: &TicketId) -> Result<PullRequestPreview> {
        let forge = self.find_forge(&self.get_ticket(id)?.project_id).await?;
        let snapshot = self.snapshot_allowing(id, Action::OpenPullRequest)?;
        let ((worktree, _), ticket) = (snapshot.with_fix()?, &snapshot.ticket);
        let unchecked = || Error::wrong_state(msg!("fix-not-checked-yet"), msg!("fix-not-checked-yet-hint"));
        let scrubber = Scrubber::new(&self.cx.host, &snapshot.project, Some(&worktree.path)).await?;
        let own_issue =
            ticket.issue_number().ok().filter(|_| ticket.source.tracker().is_some_and(|tracker| forge.hosts(tracker)));
        let body =
            PullText::new(&self.cx, &snapshot, &scrubber)?.body(snapshot.evidence().ok_or_else(unchecked)?, own_issue);
        let pushed = snapshot.attempt.delivery.heads.last().map(|last| last.branch.clone());
        Ok(PullRequestPreview {
            head: pushed.unwrap_or_else(|| ticket.pushed_name(&worktree.branch_name)),
            base: snapshot.target_branch().clone(),
            title: scrubber.hide(&ticket.title),
            body: scrubber.hide(&body),
        })
    }
}
