//! Reads the state of a pull request. While nothing changes, a read uses none of the API quota.

use super::{Forge, ci};
use crate::error::Result;
use crate::github::Failure;
use crate::github::wire::{self, Pull, Review, ReviewComment, User};
use crate::github::{Marker, Repo};
use crate::model::{Approval, Ci, Feedback, LineComment, PullState, PullStatus, ReviewVerdict, Timestamp, Trust};
use crate::store::github::writes;
use crate::store::{tickets, trackers};
use std::collections::BTreeMap;

const MERGEABLE_TRIES: usize = 3;

impl Forge {
    pub async fn pull_state(&self, number: u32) -> Result<PullState> {
        let repo = self.repo().await?;
        let (pull, now) = with_mergeability(repo, number).await?;
        let reporter = match self.issue {
            Some(issue) => repo.issue(issue).await?.user,
            None => None,
        };
        let mut reviews = repo.reviews(number).await?;
        reviews.retain(|review| review.state != "PENDING");
        let mut feedback = self.reviewed(repo, number, &reviews, reporter.as_ref()).await?;
        feedback.extend(self.commented(repo, number, reporter.as_ref()).await?);
        feedback.sort_by_key(|feedback| feedback.at);
        let (approvers, blockers) = last_words(repo, &reviews).await?;
        let state = match (pull.is_open(), pull.is_merged()) {
            (_, true) => PullStatus::Merged,
            (true, false) => PullStatus::Open,
            (false, false) => PullStatus::Closed,
        };
        Ok(PullState {
            state,
            conflicts: pull.is_open() && pull.mergeable == Some(false),
            ci: if pull.is_open() { ci::of(repo, &pull, now).await? } else { Ci::None },
            head: pull.head.sha,
            feedback,
            approvers,
            blockers,
        })
    }

    async fn reviewed(
        &self,
        repo: &Repo,
        number: u32,
        reviews: &[Review],
        reporter: Option<&User>,
    ) -> Result<Vec<Feedback>> {
        // Read the line comments after the reviews, so that no review lacks its comments.
        let on_lines = if reviews.is_empty() { Vec::new() } else { repo.review_comments(number).await? };
        let mut feedback = Vec::new();
        for review in reviews.iter().filter(|review| review.state != "DISMISSED") {
            let (marker, body) = Marker::split(review.body.as_deref());
            let verdict = verdict(review).or_else(|| marker.as_ref()?.verdict);
            let comments = on_lines.iter().filter(|comment| comment.pull_request_review_id == Some(review.id));
            let comments: Vec<_> = comments.map(line_comment).collect();
            let is_ours = marker.as_ref().map(|marker| self.cx.store.read(|db| writes::is_ours(db, &marker.id)));
            let is_empty = verdict.is_none() && body.is_empty() && comments.is_empty();
            if is_ours.transpose()? == Some(true) || is_empty {
                continue;
            }
            let Some(trust) = self.trust_in(repo, review.user.as_ref(), reporter).await? else { continue };
            feedback.push(Feedback {
                id: format!("review-{}", review.id),
                author: wire::login(review.user.as_ref()).to_owned(),
                trust,
                verdict,
                from_orchai: marker.is_some(),
                commit: review.commit_id.clone(),
                body: body.to_owned(),
                comments,
                at: review.submitted_at.unwrap_or(repo.site_time),
            });
        }
        Ok(feedback)
    }

    /// Turns a plain comment into feedback. A comment by any copy of Orchai is information, and never a request for
    /// changes.
    async fn commented(&self, repo: &Repo, number: u32, reporter: Option<&User>) -> Result<Vec<Feedback>> {
        let mut feedback = Vec::new();
        for comment in repo.comments(number).await? {
            if let (None, body) = Marker::split(comment.body.as_deref())
                && let Some(trust) = self.trust_in(repo, comment.user.as_ref(), reporter).await?
            {
                feedback.push(Feedback {
                    id: format!("comment-{}", comment.id),
                    author: wire::login(comment.user.as_ref()).to_owned(),
                    trust,
                    verdict: None,
                    from_orchai: false,
                    commit: None,
                    body: body.to_owned(),
                    comments: Vec::new(),
                    at: comment.created_at,
                });
            }
        }
        Ok(feedback)
    }

    /// Returns how far a user is trusted, or None if no agent may read what they write.
    ///
    /// Labelling or starting an issue approves its text, but not what its reporter writes later.
    async fn trust_in(&self, repo: &Repo, author: Option<&User>, reporter: Option<&User>) -> Result<Option<Trust>> {
        if repo.can_write(author).await? {
            return Ok(Some(Trust::Writer));
        }
        let Some(author) = author.filter(|author| reporter.is_some_and(|reporter| reporter.id == author.id)) else {
            return Ok(None);
        };
        let options = self.cx.store.read(|db| trackers::options_for(db, &tickets::get(db, &self.ticket_id)?))?;
        let is_open_to_strangers = !repo.details.private && options.trusted_reporters.is_empty();
        let is_trusted = !is_open_to_strangers && options.trusts(Some(&author.into()));
        Ok(Some(if is_trusted { Trust::TrustedReporter } else { Trust::UntrustedReporter }))
    }
}

/// Reads the pull request, and waits briefly for GitHub to work out whether it can be merged. Also returns the server's
/// time.
pub(super) async fn with_mergeability(repo: &Repo, number: u32) -> Result<(Pull, Timestamp)> {
    let read_if_known = || async {
        let (pull, now) = repo.pull(number).await?;
        Ok::<_, Failure>((!pull.is_open() || pull.mergeable.is_some()).then_some((pull, now)))
    };
    match repo.client.backoff().poll(MERGEABLE_TRIES - 1, read_if_known).await? {
        Some(known) => Ok(known),
        None => Ok(repo.pull(number).await?),
    }
}

/// Lists who approves and who requests changes, by each person's latest review. Plain comments and reviews by agents
/// don't count.
async fn last_words(repo: &Repo, reviews: &[Review]) -> Result<(Vec<Approval>, Vec<String>)> {
    let stands = reviews.iter().filter(|review| review.state != "COMMENTED");
    let by_people = stands.filter(|review| Marker::split(review.body.as_deref()).0.is_none());
    let last: BTreeMap<_, _> = by_people.filter_map(|review| Some((&review.user.as_ref()?.login, review))).collect();
    let (mut approvers, mut blockers) = (Vec::new(), Vec::new());
    for (login, review) in last {
        if !repo.can_write(review.user.as_ref()).await? {
            continue;
        }
        match (verdict(review), &review.commit_id) {
            (Some(ReviewVerdict::Approve), Some(commit)) => {
                approvers.push(Approval { login: login.clone(), commit: commit.clone() });
            }
            (Some(ReviewVerdict::RequestChanges), _) => blockers.push(login.clone()),
            (Some(ReviewVerdict::Approve), None) | (None, _) => {}
        }
    }
    Ok((approvers, blockers))
}

fn verdict(review: &Review) -> Option<ReviewVerdict> {
    match &*review.state {
        "APPROVED" => Some(ReviewVerdict::Approve),
        "CHANGES_REQUESTED" => Some(ReviewVerdict::RequestChanges),
        _ => None,
    }
}

fn line_comment(comment: &ReviewComment) -> LineComment {
    LineComment {
        path: comment.path.clone(),
        line: comment.original_line.or(comment.line),
        start_line: None,
        old_side: comment.side.as_deref() == Some("LEFT"),
        body: comment.body.clone(),
    }
}
