//! Writes sub-issues, labels and comments. The graph of subtasks is stored in the database, and GitHub's links only
//! mirror it.

use super::once::Trace;
use super::{Forge, text};
use crate::error::{Error, ErrorCode, Result};
use crate::github::wire::Issue;
use crate::github::{Answered, Marker, Repo};
use crate::message::msg;
use crate::model::{BranchName, Delivery, Ticket};
use crate::model::{RemoteIssue, Timestamp};
use chrono::TimeDelta;
use tokio::sync::Mutex;

const LABEL_COLOR: &str = "008672";
/// How far this machine's clock may be ahead of GitHub's.
const CLOCK_SLACK: TimeDelta = TimeDelta::days(1);

/// Lets only one subtask at a time read, extend and write back a checklist.
static CHECKLIST: Mutex<()> = Mutex::const_new(());

impl Forge {
    /// Creates the sub-issue of a subtask. It has no label yet, so that nobody starts on it. Its marker names the
    /// branch that its pull request goes into.
    pub async fn create_sub_issue(
        &self,
        key: &str,
        parent: u32,
        title: &str,
        body: &str,
        feature_branch: &BranchName,
        blocked_by: &[u32],
    ) -> Result<RemoteIssue> {
        let repo = self.repo().await?;
        let blockers: String = blocked_by.iter().map(|number| format!(" Blocked by #{number}.")).collect();
        let scrubber = self.scrubber().await?;
        let title = &text::title(&scrubber.hide(title));
        let body = &format!("Part of #{parent}.{blockers}\n\n{}", text::disable_keywords(&scrubber.hide(body)));
        let made = |issue: Issue| (issue.id, RemoteIssue { number: issue.number, url: issue.html_url });
        let find = |trace: Trace| async move { Ok(copies(repo, &trace).await?.into_iter().next().map(made)) };
        let send = |trace: Trace| async move {
            let marker = Marker { branch: Some(feature_branch.to_owned()), ..trace.marker() };
            let issue = repo.create_issue(title, &marker.above(&text::body(body))).await?;
            if trace.in_doubt {
                for late in copies(repo, &trace).await?.iter().filter(|copy| copy.number != issue.number) {
                    repo.close_issue(late.number, "not_planned").await?;
                }
            }
            Ok(made(issue))
        };
        let (id, issue) = self.once(repo, &format!("issue:{key}"), find, send).await?;
        if !link(repo, parent, id).await? {
            self.add_to_checklist(repo, parent, issue.number).await?;
        }
        for blocker in blocked_by {
            let blocker = repo.issue(*blocker).await?.id;
            // The link exists already, or the server doesn't support dependencies. In both cases the issue's body lists
            // them.
            if let Err(failure) = repo.add_blocker(issue.number, blocker).await {
                tracing::debug!(failure.said, issue.number, "a dependency was not linked");
            }
        }
        Ok(issue)
    }

    pub async fn add_label(&self, number: u32, label: &str) -> Result<()> {
        let (repo, label) = (self.repo().await?, label.trim());
        let is_it = |name: &str| name.to_lowercase() == label.to_lowercase();
        if !repo.labels().await?.iter().any(|known| is_it(&known.name)) {
            match repo.client.retry(|| repo.create_label(label, LABEL_COLOR)).await {
                Err(failure) if !failure.says("already_exists") => return Err(failure.into()),
                Ok(_) | Err(_) => {}
            }
        }
        if repo.client.retry(|| repo.add_label(number, label)).await?.iter().any(|added| is_it(&added.name)) {
            return Ok(());
        }
        Err(Error::new(
            ErrorCode::Forbidden,
            msg!("github-label-missing", label, number),
            msg!("github-label-missing-hint", login = repo.client.login()),
        ))
    }

    /// Closes an issue. An issue that is already closed keeps its reason.
    pub async fn close_issue(&self, number: u32, completed: bool) -> Result<()> {
        let repo = self.repo().await?;
        if repo.issue(number).await?.state == "open" {
            let reason = if completed { "completed" } else { "not_planned" };
            repo.client.retry(|| repo.close_issue(number, reason)).await?;
        }
        Ok(())
    }

    /// Closes the sub-issue of a subtask that is given up, and its pull request unless that is someone else's.
    pub async fn withdraw(&self, subtask: &Ticket, delivery: &Delivery) -> Result<()> {
        if let Some(pull) = delivery.pull_request.as_ref().filter(|pull| !pull.foreign) {
            self.close_pull(pull.number).await?;
        }
        let Ok(number) = subtask.issue_number() else { return Ok(()) };
        self.close_issue(number, false).await
    }

    /// Posts a comment on an issue or a pull request.
    pub async fn comment(&self, key: &str, number: u32, body: &str) -> Result<()> {
        let body = &self.scrubber().await?.hide(body);
        self.comment_once(self.repo().await?, &format!("comment:{number}:{key}"), number, body).await.map(drop)
    }

    async fn comment_once(&self, repo: &Repo, key: &str, number: u32, body: &str) -> Result<i64> {
        let find = |trace: Trace| async move {
            let comments = repo.comments(number).await?;
            Ok(comments
                .iter()
                .find(|found| trace.is_on(found.user.as_ref(), found.body.as_deref()))
                .map(|found| found.id))
        };
        let send = |trace: Trace| async move {
            Ok(repo.create_comment(number, &trace.marker().above(&text::body(body))).await?.id)
        };
        self.once(repo, key, find, send).await
    }

    async fn add_to_checklist(&self, repo: &Repo, parent: u32, child: u32) -> Result<()> {
        let _one_at_a_time = CHECKLIST.lock().await;
        let item = format!("- [ ] #{child}");
        let id =
            self.comment_once(repo, &format!("checklist:{parent}"), parent, &format!("Subtasks:\n\n{item}")).await?;
        // A checklist that somebody deleted stays deleted.
        let checklist = repo.comments(parent).await?.into_iter().find(|comment| comment.id == id);
        if let Some(list) = checklist.and_then(|comment| comment.body)
            && !list.lines().any(|line| line.trim_end().ends_with(&format!("] #{child}")))
        {
            let longer = format!("{}\n{item}", list.trim_end());
            repo.client.retry(|| repo.edit_comment(id, &longer)).await?;
        }
        Ok(())
    }
}

async fn copies(repo: &Repo, trace: &Trace) -> Answered<Vec<Issue>> {
    let mut issues = repo.own_issues_since(Timestamp(trace.since.0 - CLOCK_SLACK)).await?;
    issues.retain(|issue| trace.is_on(issue.user.as_ref(), issue.body.as_deref()));
    Ok(issues)
}

/// Links a sub-issue to its parent. Returns false if the server doesn't support sub-issues, or the parent has too many.
async fn link(repo: &Repo, parent: u32, child_id: i64) -> Result<bool> {
    let link = || async {
        if !repo.sub_issues(parent).await?.iter().any(|child| child.id == child_id) {
            repo.add_sub_issue(parent, child_id).await?;
        }
        Ok(())
    };
    match repo.client.retry(link).await {
        Ok(()) => Ok(true),
        Err(failure) if failure.says("duplicate sub-issues") => Ok(true),
        Err(failure) if failure.is_denial() || failure.is(422) => Ok(false),
        Err(failure) => Err(failure.into()),
    }
}
