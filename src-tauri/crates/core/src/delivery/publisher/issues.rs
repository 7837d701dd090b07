//! The sub-issues of an Architect's subtasks.

use super::Publisher;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{BranchName, Delivery, RemoteIssue, Ticket};
use crate::services::{NewSubIssue, SubIssues};

impl Publisher {
    /// Creates the sub-issue of a subtask. `key` must be the same for each try.
    pub async fn create_sub_issue(
        &self,
        key: &str,
        parent: u32,
        title: &str,
        body: &str,
        feature_branch: &BranchName,
        blocked_by: &[u32],
    ) -> Result<RemoteIssue> {
        let (title, body) = (&self.title(title).await?, &self.body(body).await?);
        self.sub_issues().await?.create(&NewSubIssue { key, parent, title, body, feature_branch, blocked_by }).await
    }

    pub async fn add_label(&self, number: u32, label: &str) -> Result<()> {
        self.sub_issues().await?.add_label(number, label.trim()).await
    }

    pub async fn close_issue(&self, number: u32, completed: bool) -> Result<()> {
        self.sub_issues().await?.close(number, completed).await
    }

    /// Closes the sub-issue of a subtask that is given up, and its pull request unless that is someone else's.
    pub async fn withdraw(&self, subtask: &Ticket, delivery: &Delivery) -> Result<()> {
        if let Some(pull) = delivery.pull_request.as_ref().filter(|pull| !pull.foreign) {
            self.close_pull(pull.number).await?;
        }
        match subtask.issue_number() {
            Ok(number) if delivery.has_sub_issues() => self.close_issue(number, false).await,
            Ok(_) | Err(_) => Ok(()),
        }
    }

    /// Fails if the remote now leads elsewhere, where the same numbers are other issues.
    async fn sub_issues(&self) -> Result<&dyn SubIssues> {
        let (forge, is_same) = (self.forge().await?, self.hosts_tracker().await?);
        forge.sub_issues().filter(|_| is_same).ok_or_else(|| {
            let repository = self.ticket.source.tracker().and_then(|tracker| tracker.name.clone()).unwrap_or_default();
            let message =
                msg!("remote-mismatch", remote = self.project.settings.remote, project = self.project.name, repository);
            Error::new(ErrorCode::RemoteMismatch, message, msg!("remote-mismatch-hint"))
        })
    }
}
