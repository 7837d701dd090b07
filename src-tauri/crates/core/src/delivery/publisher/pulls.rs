//! Opens and finds pull requests, and comments on them. A pull request needs no marker, because its two branches
//! identify it.

use super::{LONGEST_BODY, Publisher};
use crate::error::{ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{BranchName, IssuePull, PullRef, cut, one_line};
use crate::services::http::{Answered, Failure, Marker, Trace};
use crate::services::{Forge, Pull};
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

const TRIES: usize = 4;

/// A keyword that closes an issue, or "solves", then the issue: by number, with its repository, or by address.
static SOLVES: LazyLock<Regex> = LazyLock::new(|| {
    let keyword = r"(?:close[sd]?|fix(?:e[sd])?|(?:re)?solve[sd]?)";
    let issue = r"(?<place>[\w./-]+/[\w.-]+#|https?://\S+?/(?:issues|work_items|pull)/|#|GH-)(?<number>\d+)";
    Regex::new(&format!(r"(?i)(?:\b|_){keyword}[*_:\s\[<]+{issue}")).expect("a valid pattern")
});

impl Publisher {
    /// Opens a pull request. If one is already open, or was merged and the branch has no new commit, that one is
    /// returned. If the open one has a different text, a person wrote it, so `body` is added as a comment.
    ///
    /// `body` may close the ticket, so the caller makes the agent's part of it inert.
    pub async fn open_pull(&self, head: &BranchName, base: &BranchName, title: &str, body: &str) -> Result<PullRef> {
        let forge = self.forge().await?;
        let (title, body) = (self.title(title).await?, cut(&self.scrubber().await?.hide(body), LONGEST_BODY));
        let find_or_create = || async {
            let mut known = listed(forge, Some(head), Some(base)).await?;
            known.retain(|pull| !pull.is_from_fork);
            if let Some(open) = known.iter().find(|pull| pull.is_open()) {
                if one_line(&open.body) != one_line(&body) {
                    self.comment("description", open.number, &body).await?;
                }
                return Ok(reference(open));
            }
            known.retain(Pull::is_merged);
            if !known.is_empty() {
                let tip = self.fetch_branch(head).await?;
                if let Some(merged) = known.iter().find(|pull| tip.as_ref().is_none_or(|tip| *tip == pull.head)) {
                    return Ok(reference(merged));
                }
            }
            Ok(reference(&forge.create_pull(head, base, &title, &body).await?))
        };
        // Just after a push, the forge may not see the branch or its commits yet.
        let should_retry = |failure: &Failure| {
            failure.is_transient()
                || failure.is(404)
                || ["already exists", "no commits between"].iter().any(|words| failure.says(words))
        };
        Ok(forge.client().backoff().retry(TRIES, find_or_create, should_retry).await?)
    }

    /// Closes a pull request. Does nothing if it is already closed or merged.
    pub async fn close_pull(&self, number: u32) -> Result<()> {
        let forge = self.forge().await?;
        if forge.pull(number).await?.is_open() {
            forge.client().retry(|| forge.close_pull(number)).await?;
        }
        Ok(())
    }

    /// Posts a comment on a pull request. Another call with the same `key` posts nothing.
    pub async fn comment(&self, key: &str, number: u32, words: &str) -> Result<()> {
        let body = self.body(words).await?;
        comment_once(self.forge().await?, &format!("comment:{number}:{key}"), number, &Marker::default(), &body).await
    }

    /// Requests a review from each person separately, because one bad name would fail a combined request. Returns a
    /// warning for each request that failed.
    pub async fn request_reviewers(&self, number: u32, logins: &[String]) -> Result<Vec<Message>> {
        let (forge, mut warnings) = (self.forge().await?, Vec::new());
        for login in logins.iter().map(|login| login.trim().trim_start_matches('@')) {
            let reason = if login.eq_ignore_ascii_case(&forge.details().account.label) {
                msg!("reviewer-is-author-reason")
            } else {
                match forge.client().retry(|| forge.request_review(number, login)).await {
                    Ok(()) => continue,
                    Err(failure) if failure.code() == ErrorCode::InvalidInput => msg!("reviewer-not-taken-reason"),
                    Err(failure) if matches!(failure.status, Some(400 | 403 | 404 | 422)) => {
                        Message::verbatim(failure.said.trim_end_matches('.'))
                    }
                    Err(failure) => return Err(failure.into()),
                }
            };
            warnings.push(msg!("review-not-requested", login, reason));
        }
        Ok(warnings)
    }

    /// The pull requests, open or merged, that say that they solve the issue or whose branch is named after it.
    pub async fn pulls_for_issue(&self, issue: u32, base: Option<&str>) -> Result<Vec<IssuePull>> {
        let forge = self.forge().await?;
        let solves = |pull: &Pull| {
            let says = |text: &str| says_it_solves(text, forge.client().site(), &forge.details().name, issue);
            is_branch_of(&pull.head_branch, issue) || says(&pull.title) || says(&pull.body)
        };
        let mut found = Vec::new();
        for pull in listed(forge, None, base)
            .await?
            .into_iter()
            .filter(|pull| (pull.is_open() || pull.is_merged()) && solves(pull))
        {
            let trusted = match &pull.author {
                Some(author) => forge.can_write(author).await?,
                None => false,
            };
            found.push(IssuePull {
                pull: reference(&pull),
                author: pull.author.as_ref().map(|author| author.label.clone()).unwrap_or_default(),
                trusted,
                from_fork: pull.is_from_fork,
                merged: pull.is_merged(),
                base_branch: pull.base_branch,
            });
        }
        Ok(found)
    }
}

/// Posts a comment under a marker, which is `marker` with a new id.
pub(super) async fn comment_once(forge: &dyn Forge, key: &str, number: u32, marker: &Marker, body: &str) -> Result<()> {
    let find = |trace: Trace| async move {
        let comments = forge.pull_comments(number).await?;
        Ok(comments.iter().any(|found| trace.is_on(found.author.as_ref(), &found.body)).then_some(Value::Bool(true)))
    };
    let send = |trace: Trace| async move {
        let marker = Marker { id: trace.marker().id, ..marker.clone() };
        forge.comment_on_pull(number, &marker.above(body)).await.map(|()| Value::Bool(true))
    };
    let details = forge.details();
    forge.client().once(&format!("{}:{key}", details.key), &details.account, find, send).await.map(drop)
}

/// Lists pull requests in order of number, each once.
async fn listed(forge: &dyn Forge, head: Option<&str>, base: Option<&str>) -> Answered<Vec<Pull>> {
    let mut pulls = forge.pulls(head, base).await?;
    pulls.retain(|pull| {
        head.is_none_or(|head| pull.head_branch == head) && base.is_none_or(|base| pull.base_branch == base)
    });
    pulls.sort_by_key(|pull| (pull.number, pull.is_open()));
    pulls.dedup_by_key(|pull| pull.number);
    Ok(pulls)
}

fn reference(pull: &Pull) -> PullRef {
    PullRef { number: pull.number, url: pull.url.clone(), head_branch: pull.head_branch.clone() }
}

/// Whether a branch is named after the issue: `orchai/12`, or `orchai/12-2` if that name was taken.
fn is_branch_of(branch: &str, issue: u32) -> bool {
    let suffix = branch.strip_prefix(&format!("orchai/{issue}"));
    suffix.is_some_and(|suffix| suffix.is_empty() || suffix.strip_prefix('-').is_some_and(|n| n.parse::<u32>().is_ok()))
}

fn says_it_solves(text: &str, site: &str, repository: &str, issue: u32) -> bool {
    let pages = ["issues", "-/issues", "-/work_items"].map(|page| format!("{site}/{repository}/{page}/"));
    let here = ["#".to_owned(), "GH-".to_owned(), format!("{repository}#")];
    SOLVES.captures_iter(text).any(|found| {
        found["number"].parse() == Ok(issue)
            && here.iter().chain(&pages).any(|place| place.eq_ignore_ascii_case(&found["place"]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_issue_of_this_repository_counts_as_solved() {
        let solves = |text| says_it_solves(text, "https://github.com", "acme/shop", 12);
        assert!(
            ["closes #12.", "Fixed: Acme/Shop#12", "solves https://github.com/acme/shop/issues/12"]
                .into_iter()
                .all(solves)
        );
        assert!(!["closes #123", "see #12", "fixes acme/other#12", "fixes issue #12"].into_iter().any(solves));
    }
}
