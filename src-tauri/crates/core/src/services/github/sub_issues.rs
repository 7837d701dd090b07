//! Writes sub-issues and their labels. The graph of subtasks is stored in the database, and GitHub's links only mirror
//! it.

use super::Repo;
use super::wire::{Comment, Issue, User};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Choice, RemoteIssue, Timestamp};
use crate::services::http::{Answered, Marker, Trace};
use crate::services::{NewSubIssue, SubIssues};
use async_trait::async_trait;
use chrono::TimeDelta;
use tokio::sync::Mutex;

const LABEL_COLOR: &str = "008672";
/// How far this machine's clock may be ahead of GitHub's.
const CLOCK_SLACK: TimeDelta = TimeDelta::days(1);

/// Lets only one subtask at a time read, extend and write back a checklist.
static CHECKLIST: Mutex<()> = Mutex::const_new(());

#[async_trait]
impl SubIssues for Repo {
    /// The issue has no label yet, so that nobody starts on it. Its marker names the feature branch.
    async fn create(&self, new: &NewSubIssue<'_>) -> Result<RemoteIssue> {
        let blockers: String = new.blocked_by.iter().map(|number| format!(" Blocked by #{number}.")).collect();
        let body = &format!("Part of #{}.{blockers}\n\n{}", new.parent, new.body);
        let made = |issue: Issue| (issue.id, RemoteIssue { number: issue.number, url: issue.html_url });
        let find = |trace: Trace| async move { Ok(self.copies(&trace).await?.into_iter().next().map(made)) };
        let send = |trace: Trace| async move {
            let marker = Marker { branch: Some(new.feature_branch.clone()), ..trace.marker() };
            let issue = self.create_issue(new.title, &marker.above(body)).await?;
            if trace.in_doubt {
                for late in self.copies(&trace).await?.iter().filter(|copy| copy.number != issue.number) {
                    self.close_issue(late.number, "not_planned").await?;
                }
            }
            Ok(made(issue))
        };
        let key = format!("{}:issue:{}", self.forge.key, new.key);
        let (id, issue) = self.client.once(&key, &self.forge.account, find, send).await?;
        if !self.link(new.parent, id).await? {
            self.add_to_checklist(new.parent, issue.number).await?;
        }
        for blocker in new.blocked_by {
            let blocker = self.issue(*blocker).await?.id;
            // The link exists already, or the server doesn't support dependencies. In both cases the issue's body lists
            // them.
            if let Err(failure) = self.add_blocker(issue.number, blocker).await {
                tracing::debug!(failure.said, issue.number, "a dependency was not linked");
            }
        }
        Ok(issue)
    }

    async fn add_label(&self, number: u32, label: &str) -> Result<()> {
        let is_it = |name: &str| name.to_lowercase() == label.to_lowercase();
        if !self.labels().await?.iter().any(|known| is_it(&known.name)) {
            match self.client.retry(|| self.create_label(label, LABEL_COLOR)).await {
                Err(failure) if !failure.says("already_exists") => return Err(failure.into()),
                Ok(_) | Err(_) => {}
            }
        }
        if self.client.retry(|| self.label_issue(number, label)).await?.iter().any(|added| is_it(&added.name)) {
            return Ok(());
        }
        let hint = msg!("github-label-missing-hint", login = self.forge.account.label);
        Err(Error::new(ErrorCode::Forbidden, msg!("github-label-missing", label, number), hint))
    }

    async fn close(&self, number: u32, completed: bool) -> Result<()> {
        if self.issue(number).await?.state == "open" {
            let reason = if completed { "completed" } else { "not_planned" };
            self.client.retry(|| self.close_issue(number, reason)).await?;
        }
        Ok(())
    }
}

impl Repo {
    async fn copies(&self, trace: &Trace) -> Answered<Vec<Issue>> {
        let mut issues = self.own_issues_since(Timestamp(trace.since.0 - CLOCK_SLACK)).await?;
        issues.retain(|issue| has_trace(trace, &issue.user, &issue.body));
        Ok(issues)
    }

    /// Links a sub-issue to its parent. Returns false if the server doesn't support sub-issues, or the parent has too
    /// many.
    async fn link(&self, parent: u32, child_id: i64) -> Result<bool> {
        let link = || async {
            if !self.children(parent).await?.iter().any(|child| child.id == child_id) {
                self.add_sub_issue(parent, child_id).await?;
            }
            Ok(())
        };
        match self.client.retry(link).await {
            Ok(()) => Ok(true),
            Err(failure) if failure.says("duplicate sub-issues") => Ok(true),
            Err(failure) if failure.is_denial() || failure.is(422) => Ok(false),
            Err(failure) => Err(failure.into()),
        }
    }

    async fn add_to_checklist(&self, parent: u32, child: u32) -> Result<()> {
        let _one_at_a_time = CHECKLIST.lock().await;
        let item = &format!("- [ ] #{child}");
        let find = |trace: Trace| async move {
            let is_it = |comment: &Comment| has_trace(&trace, &comment.user, &comment.body);
            Ok(self.issue_comments(parent).await?.into_iter().find(is_it).map(|found| found.id))
        };
        let send = |trace: Trace| async move {
            Ok(self.create_comment(parent, &trace.marker().above(&format!("Subtasks:\n\n{item}"))).await?.id)
        };
        let key = format!("{}:checklist:{parent}", self.forge.key);
        let id = self.client.once(&key, &self.forge.account, find, send).await?;
        // A checklist that somebody deleted stays deleted.
        let checklist = self.issue_comments(parent).await?.into_iter().find(|comment| comment.id == id);
        if let Some(list) = checklist.and_then(|comment| comment.body)
            && !list.lines().any(|line| line.trim_end().ends_with(&format!("] #{child}")))
        {
            let longer = format!("{}\n{item}", list.trim_end());
            self.client.retry(|| self.edit_comment(id, &longer)).await?;
        }
        Ok(())
    }
}

fn has_trace(trace: &Trace, author: &Option<User>, body: &Option<String>) -> bool {
    trace.is_on(author.as_ref().map(Choice::from).as_ref(), body.as_deref().unwrap_or_default())
}
