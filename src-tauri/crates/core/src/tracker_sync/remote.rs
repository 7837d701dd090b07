//! One ticket on its tracker, whichever kind that is: reading it, commenting on it and setting its status.

use super::attachments;
use super::attachments::Source;
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::github::wire::Issue;
use crate::github::{Repo, semantics};
use crate::message::msg;
use crate::model::{Choice, DropReason, Note, Signature, Thread, Ticket, TicketComment, TicketContent, Timestamp};
use crate::poller::github;
use crate::poller::item::Item;
use crate::store::{trackers, tracking};
use crate::tuleap::{self, Client};
use std::time::Instant;

pub struct Remote {
    service: Service,
    number: u32,
    /// Orchai's account there.
    pub account: String,
    /// The server's clock, and when it was read.
    clock: (Timestamp, Instant),
}

enum Service {
    Tuleap { client: Box<Client>, status_field: Option<String> },
    Github { repo: Repo, issue: Box<Issue> },
}

/// A ticket as it is now. Orchai's own comments are in the thread, and not in the content.
pub struct Reading {
    pub remote: Remote,
    pub content: TicketContent,
    pub drop_reason: Option<DropReason>,
    pub thread: Thread,
    /// The labels of the fields that change with no edit to the ticket.
    pub computed_fields: Vec<String>,
    pub may_have_private_comment: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attachments {
    Download,
    Skip,
}

/// The whole of a tracker's ticket as it is now, with its comments, and its attachments downloaded.
pub async fn read_content(cx: &Context, ticket: &Ticket) -> Result<TicketContent> {
    let reading = read(cx, ticket, Attachments::Download).await?;
    Ok(reading.ok_or_else(|| Error::not_found(msg!("item-ticket-on-tracker", id = ticket.artifact_id)))?.content)
}

/// Reads a ticket on its tracker. None if the tracker answers, and doesn't have the ticket.
pub async fn read(cx: &Context, ticket: &Ticket, files: Attachments) -> Result<Option<Reading>> {
    let reference = ticket.source.tracker().ok_or_else(|| Error::internal("a typed ticket is on no tracker"))?;
    let number = ticket.issue_number()?;
    let (watched, ignores_filter) = cx.store.read(|db| {
        Ok((trackers::find(db, &ticket.project_id, &reference)?, tracking::sync_state(db, &ticket.id)?.ignores_filter))
    })?;
    let (remote, item, semantics, moved) = if reference.repository.is_some() {
        let repo = github::open(cx, &reference, false).await?;
        let (account, clock) = (repo.client.login().to_owned(), (repo.site_time, Instant::now()));
        let issue = match repo.issue(number).await {
            Ok(issue) if !github::was_moved(&repo, number, &issue) => issue,
            Err(failure) if !failure.is(404) && !failure.is(410) => return Err(failure.into()),
            Ok(_) | Err(_) => return Ok(None),
        };
        let service = Service::Github { repo, issue: Box::new(issue.clone()) };
        (Remote { service, number, account, clock }, Item::Github(issue.into()), semantics(), false)
    } else {
        let (client, identity) = tuleap::login::connect(cx, &reference.site_url).await?;
        let (account, clock) = (identity.display_name, (identity.site_time, Instant::now()));
        let (artifact, tracker, structure) = match client.artifact(number).await {
            Err(error) if matches!(error.code, ErrorCode::NotFound | ErrorCode::Forbidden) => return Ok(None),
            found => found?,
        };
        let service = Service::Tuleap { client: Box::new(client), status_field: structure.semantics.status.clone() };
        (Remote { service, number, account, clock }, Item::Tuleap(artifact), structure.semantics, tracker != reference)
    };
    let priority_field = watched.as_ref().and_then(|watched| watched.options.priority_field.as_deref());
    let mut content = item.content(&reference.site_url, &semantics, priority_field);
    let thread;
    (thread, content.comments) = remote.comments().await?;
    if files == Attachments::Download {
        let sources: Vec<_> = match (&remote.service, &item) {
            (Service::Tuleap { client, .. }, Item::Tuleap(artifact)) => {
                artifact.files.iter().map(|file| Source::Tuleap(client, file)).collect()
            }
            (Service::Github { repo, .. }, _) => {
                repo.uploads(&content).into_iter().map(|upload| Source::Github(repo, upload)).collect()
            }
            (Service::Tuleap { .. }, Item::Github(_)) => Vec::new(),
        };
        let folder = attachments::attachments_dir(&cx.host, &ticket.id);
        content.attachments = attachments::download(&sources, &folder).await?;
    }
    let drop_reason = match watched.filter(|_| !ignores_filter) {
        Some(_) if moved => Some(DropReason::Unmatched),
        Some(watched) => item.drop_reason(&watched.filters, &semantics),
        None => item.drop_reason(&[], &semantics),
    };
    let (computed_fields, hides_privacy) = match item {
        Item::Tuleap(artifact) => (artifact.computed_fields, artifact.read_as_administrator),
        Item::Github(_) => (Vec::new(), false),
    };
    let may_have_private_comment = content.comments.iter().any(|comment| comment.private || hides_privacy);
    Ok(Some(Reading { remote, content, drop_reason, thread, computed_fields, may_have_private_comment }))
}

impl Remote {
    pub async fn thread(&self) -> Result<Thread> {
        Ok(self.comments().await?.0)
    }

    /// Posts a comment, without any retry. After a failure it may have been posted anyway.
    pub async fn comment(&self, markdown: &str) -> Result<()> {
        match &self.service {
            Service::Tuleap { client, .. } => client.comment(self.number, markdown).await,
            Service::Github { repo, .. } => Ok(repo.create_comment(self.number, markdown).await.map(drop)?),
        }
    }

    /// Sets the ticket's status, and no other field. Repeating it changes nothing.
    pub async fn set_status(&self, status: &Choice) -> Result<()> {
        match &self.service {
            Service::Tuleap { client, status_field: Some(field) } => {
                client.set_status(self.number, field, status).await
            }
            Service::Tuleap { status_field: None, .. } => Err(Error::new(
                ErrorCode::Rejected,
                msg!("no-status-field", number = self.number),
                msg!("no-status-field-hint"),
            )),
            Service::Github { repo, .. } => Ok(repo.close_issue(self.number, "completed").await.map(drop)?),
        }
    }

    async fn comments(&self) -> Result<(Thread, Vec<TicketComment>)> {
        // Taken before the reading, so that a claim is never taken as expired when it has just been renewed.
        let now = Timestamp(self.clock.0.0 + self.clock.1.elapsed());
        let (notes, comments) = match &self.service {
            Service::Tuleap { client, .. } => set_notes_apart(client.comments(self.number).await?),
            Service::Github { repo, issue } => repo.thread(issue).await?,
        };
        Ok((Thread { notes, now }, comments))
    }
}

/// Separates Orchai's notes from the other comments. A private comment is never a note, because some teammates can't
/// see it.
fn set_notes_apart(mut comments: Vec<TicketComment>) -> (Vec<Note>, Vec<TicketComment>) {
    let note = |comment: &TicketComment| {
        Some(Note { signature: Signature::of(&comment.body).filter(|_| !comment.private)?, at: comment.at? })
    };
    let notes = comments.iter().filter_map(note).collect();
    comments.retain(|comment| note(comment).is_none());
    (notes, comments)
}
