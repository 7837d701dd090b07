//! Reading one ticket.

use super::github::{self, Kinship};
use super::{attachments, site};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::github::login::is_github;
use crate::model::{NewTicket, ProjectId, Ticket, TicketContent, TicketId, TicketSource, TrackerRef, WatchedTracker};
use crate::store::{Db, projects, tickets, trackers};
use crate::tuleap::address::{self, Page};

/// The whole ticket as it is now, with its comments, and its attachments downloaded.
pub async fn read_ticket(cx: &Context, ticket: &Ticket) -> Result<TicketContent> {
    match (&ticket.source, ticket.artifact_id.parse()) {
        // A subtask may have its parent's source, and no ticket of its own there.
        (TicketSource::Typed, _) | (_, Err(_)) => cx.store.read(|db| tickets::content(db, &ticket.id)),
        (TicketSource::Tuleap { site_url, .. }, Ok(id)) => {
            let (client, _) = site::connect(cx, site_url).await?;
            let (artifact, tracker, structure) = client.artifact(id).await?;
            let watched = watched(cx, &ticket.project_id, &tracker)?;
            let folder = attachments::attachments_dir(&cx.host, &ticket.id);
            Ok(TicketContent {
                comments: client.comments(id).await?,
                attachments: attachments::download(&client, &artifact.files, &folder).await?,
                ..artifact.content(site_url, &structure.semantics, priority_field(watched.as_ref()))
            })
        }
        (TicketSource::Github { site_url, repository_id, repository }, Ok(number)) => {
            let (site_url, repository) = (site_url.clone(), Some(repository.clone()));
            let tracker = TrackerRef { site_url, tracker_id: *repository_id, repository };
            let repo = github::open(cx, &tracker, true).await?;
            let tracked = github::issue(&repo, number).await?;
            let content = tracked.content(priority_field(watched(cx, &ticket.project_id, &tracker)?.as_ref()));
            Ok(TicketContent { comments: repo.heard_comments(&tracked.issue).await?, ..content })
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
    let (new, kinship) = if is_github(cx, url)? {
        on_github(cx, project_id, url).await?
    } else {
        (on_tuleap(cx, project_id, url).await?, Kinship::Unrelated)
    };
    cx.store.write(|db| {
        kinship.admit(db, &new)?;
        let Some(Ticket { id, .. }) = tickets::by_source(db, project_id, &new.source, &new.artifact_id)? else {
            return Err(Error::wrong_state(
                format!(
                    "#{} is a subtask that this Orchai is still creating, or has in another project.",
                    new.artifact_id
                ),
                "Start its parent instead.",
            ));
        };
        tickets::mark_by_hand(db, &id)?;
        then(db, &id)?;
        Ok(id)
    })
}

async fn on_tuleap(cx: &Context, project_id: &ProjectId, url: &str) -> Result<NewTicket> {
    let (site_url, Page::Artifact(id)) = address::parse(url)? else {
        return Err(Error::invalid(
            "The address names no Tuleap ticket, and is on no GitHub site that Orchai is logged in to.",
            "Paste the ticket's own page, as in https://tuleap.example.com/plugins/tracker/?aid=1234. For GitHub \
             Enterprise, first run `orchai login github --api-url URL`.",
        ));
    };
    let (artifact, tracker, structure) = site::connect(cx, &site_url).await?.0.artifact(id).await?;
    by_hand(cx, project_id, &tracker, id, |priority| artifact.content(&site_url, &structure.semantics, priority))
}

async fn on_github(cx: &Context, project_id: &ProjectId, url: &str) -> Result<(NewTicket, Kinship)> {
    let (repo, Some(number)) = github::at(cx, url).await? else {
        let hint = "Paste the issue's own page, as in https://github.com/owner/name/issues/12.";
        return Err(Error::invalid("The address names no issue.", hint));
    };
    let tracked = github::issue(&repo, number).await?;
    let new = by_hand(cx, project_id, &github::reference(&repo), number, |priority| tracked.content(priority))?;
    Ok((new, github::kinship(cx, &repo, &tracked).await?))
}

fn by_hand(
    cx: &Context,
    project_id: &ProjectId,
    tracker: &TrackerRef,
    number: u32,
    content: impl FnOnce(Option<&str>) -> TicketContent,
) -> Result<NewTicket> {
    let watched = watched(cx, project_id, tracker)?;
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

fn watched(cx: &Context, project_id: &ProjectId, tracker: &TrackerRef) -> Result<Option<WatchedTracker>> {
    cx.store.read(|db| trackers::find(db, project_id, tracker))
}

fn priority_field(tracker: Option<&WatchedTracker>) -> Option<&str> {
    tracker?.options.priority_field.as_deref()
}
