//! Opens and finds pull requests. They need no marker, because GitHub allows only one open pull request between two
//! branches.

use super::{Forge, text};
use crate::error::Result;
use crate::github::Failure;
use crate::github::wire::{self, Pull};
use crate::message::{Message, msg};
use crate::model::{BranchName, one_line};
use crate::model::{IssuePull, PullRef};

const TRIES: usize = 4;

impl Forge {
    /// Opens a pull request. If one is already open, or was merged and the branch has no new commit, that one is
    /// returned. If the open one has a different text, a person wrote it, so `body` is added as a comment.
    pub async fn open_pull(&self, head: &BranchName, base: &BranchName, title: &str, body: &str) -> Result<PullRef> {
        let repo = self.repo().await?;
        let scrubber = self.scrubber().await?;
        let (title, body) = (text::title(&scrubber.hide(title)), text::body(&scrubber.hide(body)));
        let find_or_create = || async {
            let mut known = repo.pulls_between(head, base).await?;
            if let Some(open) = known.iter().find(|pull| pull.is_open()) {
                if open.body.as_deref().map(one_line) != Some(one_line(&body)) {
                    self.comment("description", open.number, &body).await?;
                }
                return Ok(reference(open));
            }
            known.retain(Pull::is_merged);
            if !known.is_empty() {
                let tip = self.fetch_branch(head).await?;
                if let Some(merged) = known.iter().find(|pull| tip.as_ref().is_none_or(|tip| *tip == pull.head.sha)) {
                    return Ok(reference(merged));
                }
            }
            Ok(reference(&repo.create_pull(head, base, &title, &body).await?))
        };
        // Just after a push, GitHub may not see its commits yet.
        let should_retry = |failure: &Failure| {
            failure.is_transient() || failure.says("already exists") || failure.says("no commits between")
        };
        Ok(repo.client.backoff().retry(TRIES, find_or_create, should_retry).await?)
    }

    /// Closes a pull request. Does nothing if it is already closed or merged.
    pub async fn close_pull(&self, number: u32) -> Result<()> {
        let repo = self.repo().await?;
        if repo.pull(number).await?.0.is_open() {
            repo.client.retry(|| repo.close_pull(number)).await?;
        }
        Ok(())
    }

    /// Requests a review from each person separately, because one bad name would fail a combined request. Returns a
    /// warning for each request that failed.
    pub async fn request_reviewers(&self, number: u32, logins: &[String]) -> Result<Vec<Message>> {
        let repo = self.repo().await?;
        let mut warnings = Vec::new();
        for login in logins.iter().map(|login| login.trim().trim_start_matches('@')) {
            let reason = if login.eq_ignore_ascii_case(repo.client.login()) {
                msg!("reviewer-is-author-reason")
            } else {
                match repo.client.retry(|| repo.request_review(number, login)).await {
                    Ok(_) => continue,
                    Err(failure) if failure.is(422) || failure.is_denial() => {
                        Message::verbatim(failure.said.trim_end_matches('.'))
                    }
                    Err(failure) => return Err(failure.into()),
                }
            };
            warnings.push(msg!("review-not-requested", login, reason));
        }
        Ok(warnings)
    }

    /// The pull requests, open or merged, that say that they solve the issue or whose branch is named after it. Every
    /// issue shares one list, which costs no quota while it stays the same.
    pub async fn pulls_for_issue(&self, issue: u32, base: Option<&str>) -> Result<Vec<IssuePull>> {
        let repo = self.repo().await?;
        let solves = |pull: &Pull| {
            let says = |text: &str| text::says_it_solves(text, &self.site, &repo.details.full_name, issue);
            is_branch_of(&pull.head.branch, issue) || says(&pull.title) || pull.body.as_deref().is_some_and(says)
        };
        let mut found = Vec::new();
        for pull in repo.recent_pulls(base).await? {
            if (pull.is_open() || pull.is_merged()) && base.is_none_or(|base| pull.base.branch == base) && solves(&pull)
            {
                found.push(IssuePull {
                    pull: reference(&pull),
                    author: wire::login(pull.user.as_ref()).to_owned(),
                    trusted: repo.can_write(pull.user.as_ref()).await?,
                    from_fork: pull.is_from_fork(),
                    merged: pull.is_merged(),
                    base_branch: pull.base.branch,
                });
            }
        }
        Ok(found)
    }
}

fn reference(pull: &Pull) -> PullRef {
    PullRef { number: pull.number, url: pull.html_url.clone(), head_branch: pull.head.branch.clone() }
}

/// Whether a branch is named after the issue: `orchai/12`, or `orchai/12-2` if that name was taken.
fn is_branch_of(branch: &str, issue: u32) -> bool {
    let suffix = branch.strip_prefix(&format!("orchai/{issue}"));
    suffix.is_some_and(|suffix| suffix.is_empty() || suffix.strip_prefix('-').is_some_and(|n| n.parse::<u32>().is_ok()))
}
