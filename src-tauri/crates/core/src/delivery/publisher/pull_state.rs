//! Reads the state of a pull request: its CI, its approvals, and what people ask of it.

use super::Publisher;
use crate::error::Result;
use crate::message::msg;
use crate::model::{Approval, Choice, Ci, Feedback, PullState, ReviewVerdict, StepKind, Timestamp, Trust};
use crate::services::http::{Failure, Marker};
use crate::services::{Comment, Forge, Pull, Review};
use crate::store::{attempts, remote_writes, steps, trackers};
use chrono::TimeDelta;
use std::collections::{BTreeMap, HashMap};

const MERGEABLE_TRIES: usize = 3;
/// How long to wait for CI to start, in a repository that has CI.
const CI_GRACE: TimeDelta = TimeDelta::minutes(2);

impl Publisher {
    pub async fn pull_state(&self, number: u32) -> Result<PullState> {
        let (forge, pull) = (self.forge().await?, self.read_pull(number).await?);
        let reviews = forge.reviews(&pull).await?;
        let as_review = |comment: Comment| Review {
            id: format!("comment-{}", comment.id),
            author: comment.author,
            at: comment.at,
            body: if comment.on_line.is_some() { String::new() } else { comment.body },
            verdict: None,
            is_dismissed: false,
            commit: None,
            comments: Vec::from_iter(comment.on_line),
        };
        let with_id = |review: &Review| Review { id: format!("review-{}", review.id), ..review.clone() };
        let said: Vec<_> =
            reviews.iter().map(with_id).chain(forge.pull_comments(number).await?.into_iter().map(as_review)).collect();
        let trust = self.trust_by_user(forge, &said).await?;
        let mut feedback = Vec::new();
        for review in said.into_iter().filter(|review| !review.is_dismissed) {
            feedback.extend(self.feedback(review, &trust)?);
        }
        feedback.sort_by_key(|feedback| feedback.at);
        let (approvers, blockers) = latest_verdicts(&reviews, &trust);
        Ok(PullState {
            state: pull.status,
            conflicts: self.has_known_conflict(&pull)? || self.has_conflict(&pull).await?,
            ci: if pull.is_open() { self.ci(forge, &pull).await? } else { Ci::None },
            head: pull.head,
            feedback,
            approvers,
            blockers,
        })
    }

    /// Whether the forge still reports the conflict that git confirmed at the last poll. Its author may take days to
    /// resolve it, and asking git again takes two fetches and a merge.
    fn has_known_conflict(&self, pull: &Pull) -> Result<bool> {
        if !pull.is_open() || pull.conflicts != Some(true) {
            return Ok(false);
        }
        let known = self.cx.store.read(|db| attempts::chosen(db, &self.ticket.id))?.delivery.pull_request;
        Ok(known.is_some_and(|known| known.number == pull.number && known.head == pull.head && known.has_conflicts()))
    }

    /// Reads the pull request, and waits briefly for the forge to work out whether it conflicts.
    pub(super) async fn read_pull(&self, number: u32) -> Result<Pull> {
        let forge = self.forge().await?;
        let read_if_known = || async {
            Ok::<_, Failure>(Some(forge.pull(number).await?).filter(|pull| !pull.is_open() || pull.conflicts.is_some()))
        };
        let pull = match forge.client().backoff().poll(MERGEABLE_TRIES - 1, read_if_known).await? {
            Some(known) => known,
            None => forge.pull(number).await?,
        };
        // A new pull request has no head until the forge has prepared it.
        if pull.head.is_empty() {
            Err(forge.client().unreadable(&msg!("action-read-pull-request", number)))
        } else {
            Ok(pull)
        }
    }

    /// Turns a review or a comment into feedback. A comment by any copy of Orchai is information, unless it is the
    /// verdict of another copy's reviewer.
    fn feedback(&self, review: Review, trust: &HashMap<String, Trust>) -> Result<Option<Feedback>> {
        let (marker, body) = Marker::split(&review.body);
        let Some((author, trust)) = review.author.as_ref().and_then(|author| Some((author, *trust.get(&author.id)?)))
        else {
            return Ok(None);
        };
        let verdict = review.verdict.or_else(|| marker.as_ref()?.verdict);
        let is_wanted = match &marker {
            Some(marker) => verdict.is_some() && !self.cx.store.read(|db| remote_writes::is_ours(db, &marker.id))?,
            None => verdict.is_some() || !body.is_empty() || !review.comments.is_empty(),
        };
        Ok(is_wanted.then(|| Feedback {
            id: review.id.clone(),
            author: author.label.clone(),
            trust,
            verdict,
            from_orchai: marker.is_some(),
            commit: review.commit.clone().or_else(|| marker.as_ref()?.commit.clone()),
            body: body.to_owned(),
            comments: review.comments.clone(),
            at: review.at.unwrap_or_else(Timestamp::now),
        }))
    }

    /// How far each author is trusted, by id. No agent may read those who are left out.
    ///
    /// Labelling or starting an issue approves its text, but not what its reporter writes later.
    async fn trust_by_user(&self, forge: &dyn Forge, said: &[Review]) -> Result<HashMap<String, Trust>> {
        let authors: HashMap<&str, &Choice> =
            said.iter().filter_map(|it| it.author.as_ref()).map(|it| (it.id.as_str(), it)).collect();
        let mut trust = HashMap::new();
        for author in authors.values() {
            if forge.can_write(author).await? {
                trust.insert(author.id.clone(), Trust::Writer);
            }
        }
        let Some(issue) = self.own_issue().await?.filter(|_| trust.len() < authors.len()) else { return Ok(trust) };
        if let Some(reporter) = forge.issue_author(issue).await? {
            let options = self.cx.store.read(|db| trackers::options_for(db, &self.ticket))?;
            let is_open_to_strangers = forge.details().is_public && options.trusted_reporters.is_empty();
            let is_trusted = !is_open_to_strangers && options.trusts(Some(&reporter));
            trust.entry(reporter.id).or_insert(if is_trusted {
                Trust::TrustedReporter
            } else {
                Trust::UntrustedReporter
            });
        }
        Ok(trust)
    }

    async fn ci(&self, forge: &dyn Forge, pull: &Pull) -> Result<Ci> {
        let results = forge.ci(pull).await?;
        let failures = results
            .iter()
            .filter_map(|result| if let Ci::Failed { summary } = result { Some(&**summary) } else { None });
        Ok(match failures.collect::<Vec<_>>().join("\n") {
            summary if !summary.is_empty() => Ci::Failed { summary },
            _ if results.contains(&Ci::Pending) => Ci::Pending,
            _ if results.contains(&Ci::NeedsPerson) => Ci::NeedsPerson,
            _ if !results.is_empty() => Ci::Passed,
            _ if self.quiet_for(forge, pull)?.is_some_and(|quiet| quiet < CI_GRACE) && forge.has_ci().await? => {
                Ci::Pending
            }
            _ => Ci::None,
        })
    }

    /// How long ago the pull request changed. If the forge doesn't say, how long ago Orchai last pushed to it.
    fn quiet_for(&self, forge: &dyn Forge, pull: &Pull) -> Result<Option<TimeDelta>> {
        if let Some(updated_at) = pull.updated_at {
            return Ok(Some(forge.client().server_time().0 - updated_at.0));
        }
        let steps = self.cx.store.read(|db| steps::of_ticket(db, &self.ticket.id))?;
        Ok(steps.iter().rfind(|step| step.kind == StepKind::Publish).map(|step| Timestamp::now().0 - step.started_at.0))
    }
}

/// Lists who approves and who requests changes, by each person's latest review. Plain comments and reviews by agents
/// don't count.
fn latest_verdicts(reviews: &[Review], trust: &HashMap<String, Trust>) -> (Vec<Approval>, Vec<String>) {
    let counts =
        |review: &&Review| (review.verdict.is_some() || review.is_dismissed) && Marker::split(&review.body).0.is_none();
    let writer = |review: &Review| review.author.clone().filter(|author| trust.get(&author.id) == Some(&Trust::Writer));
    let last: BTreeMap<_, _> =
        reviews.iter().filter(counts).filter_map(|review| Some((writer(review)?.label, review))).collect();
    let (mut approvers, mut blockers) = (Vec::new(), Vec::new());
    for (login, review) in last.into_iter().filter(|(_, review)| !review.is_dismissed) {
        match (review.verdict, &review.commit) {
            (Some(ReviewVerdict::Approve), Some(commit)) => approvers.push(Approval { login, commit: commit.clone() }),
            (Some(ReviewVerdict::RequestChanges), _) => blockers.push(login),
            (Some(ReviewVerdict::Approve), None) | (None, _) => {}
        }
    }
    (approvers, blockers)
}
