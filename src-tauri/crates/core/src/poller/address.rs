//! Finds the tracker or the ticket at an address that the user gives.

use super::github::{self, SubIssueOrigin};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::github::login::is_github;
use crate::message::msg;
use crate::model::{
    DropReason, Filterable, NewTicket, ProjectId, Ticket, TicketContent, TicketId, TrackerRef, WatchedTracker,
};
use crate::store::{Db, projects, tickets, trackers, tracking};
use crate::tuleap::{self, address, address::Page};

/// The tracker at an address, or the one that holds the ticket there.
pub async fn tracker_at(cx: &Context, url: &str) -> Result<TrackerRef> {
    if is_github(cx, url)? {
        return Ok(github::reference(&github::at(cx, url).await?.0));
    }
    match address::parse(url)? {
        (site_url, Page::Tracker(tracker_id)) => Ok(TrackerRef { site_url, tracker_id, repository: None }),
        (site, Page::Artifact(id)) => Ok(tuleap::login::connect(cx, &site).await?.0.artifact(id).await?.1),
        (site, Page::Other) => {
            Err(Error::invalid(msg!("address-names-no-tracker"), msg!("address-names-no-tracker-hint", site)))
        }
    }
}

/// Queues the ticket at an address, whatever the filters say. If the project has it already, that one is returned.
/// `then` runs in the same transaction, before any engine can see the ticket.
pub async fn queue_url(
    cx: &Context,
    project_id: &ProjectId,
    url: &str,
    then: impl FnOnce(&Db, &TicketId) -> Result<()> + Send,
) -> Result<TicketId> {
    cx.store.read(|db| projects::get(db, project_id))?;
    let (new, is_open, origin) = if is_github(cx, url)? {
        on_github(cx, project_id, url).await?
    } else {
        on_tuleap(cx, project_id, url).await?
    };
    cx.store.write(|db| {
        origin.enqueue(db, &new)?;
        let Some(Ticket { id, .. }) = tickets::by_source(db, project_id, &new.source, &new.artifact_id)? else {
            return Err(Error::wrong_state(
                msg!("subtask-belongs-elsewhere", number = new.artifact_id),
                msg!("subtask-belongs-elsewhere-hint"),
            ));
        };
        tickets::mark_by_hand(db, &id)?;
        // Remember whether it is closed now. The ticket is dropped only if it is closed later.
        tracking::update(db, &id, |tracking, sync| {
            tracking.departure = (!is_open).then_some(DropReason::Closed);
            sync.ignores_filter = true;
        })?;
        then(db, &id)?;
        Ok(id)
    })
}

async fn on_tuleap(cx: &Context, project_id: &ProjectId, url: &str) -> Result<(NewTicket, bool, SubIssueOrigin)> {
    let (site_url, Page::Artifact(id)) = address::parse(url)? else {
        return Err(Error::invalid(msg!("address-names-no-ticket"), msg!("address-names-no-ticket-hint")));
    };
    let (artifact, tracker, structure) = tuleap::login::connect(cx, &site_url).await?.0.artifact(id).await?;
    let new =
        by_hand(cx, project_id, &tracker, id, |priority| artifact.content(&site_url, &structure.semantics, priority))?;
    Ok((new, artifact.is_open(), SubIssueOrigin::Unrelated))
}

async fn on_github(cx: &Context, project_id: &ProjectId, url: &str) -> Result<(NewTicket, bool, SubIssueOrigin)> {
    let (repo, Some(number)) = github::at(cx, url).await? else {
        let hint = msg!("address-names-no-issue-hint");
        return Err(Error::invalid(msg!("address-names-no-issue"), hint));
    };
    let tracked = github::issue(&repo, number).await?;
    let new = by_hand(cx, project_id, &github::reference(&repo), number, |priority| tracked.content(priority))?;
    Ok((new, tracked.is_open(), github::origin(cx, &repo, &tracked).await?))
}

fn by_hand(
    cx: &Context,
    project_id: &ProjectId,
    tracker: &TrackerRef,
    number: u32,
    content: impl FnOnce(Option<&str>) -> TicketContent,
) -> Result<NewTicket> {
    let watched = cx.store.read(|db| trackers::find(db, project_id, tracker))?;
    Ok(NewTicket {
        project_id: project_id.clone(),
        content: content(priority_field(watched.as_ref())),
        tracker_id: watched.map(|watched| watched.id),
        source: tracker.source(),
        artifact_id: number.to_string(),
        by_hand: true,
        trusted: true,
    })
}

fn priority_field(tracker: Option<&WatchedTracker>) -> Option<&str> {
    tracker?.options.priority_field.as_deref()
}
