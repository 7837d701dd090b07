//! GitHub's issues as tickets.
//!
//! A poll reads every open issue. Pages that have not changed cost no quota, and no change can be missed because of a
//! wrong date.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::github::wire::Issue;
use crate::github::{Client, Repo, Tracked, address, login};
use crate::message::msg;
use crate::model::{BranchName, Choice, Delivery, GithubRole, NewTicket, ProjectId, TicketId, TrackerRef};
use crate::store::github::writes;
use crate::store::{Db, tickets};
use crate::transitions;
use crate::workflow::TrackerEvent;

/// Which Architect, if any, made an issue as one of its subtasks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SubIssueOrigin {
    Unrelated,
    /// A sub-issue that this database created.
    Ours,
    /// A sub-issue of another copy of Orchai, whose pull request goes into this branch.
    Theirs(BranchName),
}

/// Opens the tracker's repository. Without `waits_on_rate_limit`, a long rate limit is an error.
pub async fn open(cx: &Context, tracker: &TrackerRef, waits_on_rate_limit: bool) -> Result<Repo> {
    let client = login::connect(cx, &tracker.site_url, GithubRole::Main).await?;
    let name = tracker.repository.as_deref().unwrap_or_default();
    Repo::open(if waits_on_rate_limit { client } else { client.without_long_waits() }, name, Some(tracker.tracker_id))
        .await
}

/// The repository at an address, and the issue that the address names.
pub async fn at(cx: &Context, url: &str) -> Result<(Repo, Option<u32>)> {
    let page = address::page(url)?;
    Ok((Repo::open(without_long_waits(cx, url).await?, &page.repository, None).await?, page.issue))
}

pub fn reference(repo: &Repo) -> TrackerRef {
    TrackerRef {
        site_url: repo.client.site().to_owned(),
        tracker_id: repo.details.id,
        repository: Some(repo.details.full_name.clone()),
    }
}

pub async fn issue(repo: &Repo, number: u32) -> Result<Tracked> {
    let issue = repo.issue(number).await?;
    let name = &repo.details.full_name;
    if issue.pull_request.is_some() {
        let hint = msg!("issue-is-pull-request-hint");
        return Err(Error::invalid(msg!("issue-is-pull-request", number, repository = name), hint));
    }
    if was_moved(repo, number, &issue) {
        let hint = msg!("issue-moved-hint", url = issue.html_url);
        return Err(Error::invalid(msg!("issue-moved", number, repository = name), hint));
    }
    Ok(issue.into())
}

/// Whether an issue was transferred to another repository, which GitHub answers with a redirect.
pub fn was_moved(repo: &Repo, number: u32, issue: &Issue) -> bool {
    !issue.html_url.to_lowercase().ends_with(&format!("/{}/issues/{number}", repo.details.full_name.to_lowercase()))
}

/// Looks up a user. GitHub finds a user only by the whole login.
pub async fn users(cx: &Context, site: &str, login: &str) -> Result<Vec<Choice>> {
    Ok(Repo::user(&without_long_waits(cx, site).await?, login).await?.iter().map(Choice::from).collect())
}

/// Finds out which Architect created an issue. Anyone can paste a marker, so it counts only if the author has write
/// access.
pub async fn origin(cx: &Context, repo: &Repo, tracked: &Tracked) -> Result<SubIssueOrigin> {
    let Some(marker) = &tracked.marker else { return Ok(SubIssueOrigin::Unrelated) };
    Ok(if !repo.can_write(tracked.issue.user.as_ref()).await? {
        SubIssueOrigin::Unrelated
    } else if cx.store.read(|db| writes::is_ours(db, &marker.id))? {
        SubIssueOrigin::Ours
    } else {
        marker.branch.clone().map_or(SubIssueOrigin::Unrelated, SubIssueOrigin::Theirs)
    })
}

impl SubIssueOrigin {
    /// Queues the ticket, and returns its id if it is new. A subtask of this database is started instead.
    pub fn enqueue(&self, db: &Db, new: &NewTicket) -> Result<Option<TicketId>> {
        match self {
            Self::Unrelated => transitions::add_ticket(db, new, Delivery::default()),
            Self::Theirs(branch) => {
                let delivery =
                    Delivery { branch: Some(branch.clone()), wants_pull_request: true, ..Delivery::default() };
                transitions::add_ticket(db, new, delivery)
            }
            Self::Ours => {
                if let Some(subtask) = tickets::by_source(db, &new.project_id, &new.source, &new.artifact_id)? {
                    transitions::send(db, &subtask.chosen_attempt_id, TrackerEvent::SubIssueMatched)?;
                }
                Ok(None)
            }
        }
    }

    /// A subtask gets its issue's number only after the issue is created, and can't be found by it until then.
    pub fn awaits_issue_number(
        &self,
        db: &Db,
        project: &ProjectId,
        tracker: &TrackerRef,
        number: &str,
    ) -> Result<bool> {
        Ok(*self == Self::Ours && tickets::by_source(db, project, &tracker.source(), number)?.is_none())
    }
}

async fn without_long_waits(cx: &Context, site: &str) -> Result<Client> {
    Ok(login::connect(cx, site, GithubRole::Main).await?.without_long_waits())
}
