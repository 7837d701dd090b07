//! Reading one ticket.

use super::{attachments, site};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::{NewTicket, ProjectId, Ticket, TicketContent, TicketId, TicketSource, TrackerRef, WatchedTracker};
use crate::store::{Db, tickets, trackers};
use crate::tuleap::address::{self, Page};

/// The whole ticket as it is now, with its comments, and its attachments downloaded.
pub async fn read_ticket(cx: &Context, ticket: &Ticket) -> Result<TicketContent> {
    let site_url = match &ticket.source {
        TicketSource::Typed | TicketSource::Github { .. } => {
            return cx.store.read(|db| tickets::content(db, &ticket.id));
        }
        TicketSource::Tuleap { site_url, .. } => site_url,
    };
    let id = ticket.artifact_id.parse().map_err(Error::internal)?;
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

/// Queues the ticket at an address, whatever the filters say. If the project has it already, that one is returned.
pub async fn queue_url(
    cx: &Context,
    project_id: &ProjectId,
    url: &str,
    then: impl FnOnce(&Db, &TicketId) -> Result<()> + Send,
) -> Result<TicketId> {
    let (site_url, Page::Artifact(id)) = address::parse(url)? else {
        return Err(Error::invalid(
            "The address names no Tuleap ticket.",
            "Paste the ticket's own page, as in https://tuleap.example.com/plugins/tracker/?aid=1234.",
        ));
    };
    let (client, _) = site::connect(cx, &site_url).await?;
    let (artifact, tracker, structure) = client.artifact(id).await?;
    let watched = watched(cx, project_id, &tracker)?;
    let new = NewTicket {
        project_id: project_id.clone(),
        content: artifact.content(&site_url, &structure.semantics, priority_field(watched.as_ref())),
        tracker_id: watched.map(|watched| watched.id),
        source: TicketSource::Tuleap { site_url, tracker_id: tracker.tracker_id },
        artifact_id: id.to_string(),
        by_hand: true,
        trusted: true,
    };
    cx.store.write(|db| {
        tickets::insert(db, &new)?;
        let ticket = tickets::by_source(db, project_id, &new.source, &new.artifact_id)?;
        let id = ticket.ok_or_else(|| Error::internal("a ticket vanished as it was queued"))?.id;
        tickets::mark_by_hand(db, &id)?;
        then(db, &id)?;
        Ok(id)
    })
}

fn watched(cx: &Context, project_id: &ProjectId, tracker: &TrackerRef) -> Result<Option<WatchedTracker>> {
    cx.store.read(|db| trackers::find(db, project_id, tracker))
}

fn priority_field(tracker: Option<&WatchedTracker>) -> Option<&str> {
    tracker?.options.priority_field.as_deref()
}
