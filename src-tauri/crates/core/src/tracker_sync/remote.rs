//! One ticket on its tracker: reading it, commenting on it and setting its status.

use super::{attachments, stack_trace};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, DropReason, Note, Signature, Thread, Ticket, TicketComment, TicketContent};
use crate::services::http::Marker;
use crate::services::login::{self, OnRateLimit};
use crate::services::{Audience, Comment, Item, NewComment, RemoteFile, Tracker};
use crate::store::{projects, trackers, tracking};
use std::collections::{HashMap, HashSet};

pub struct Remote {
    tracker: Box<dyn Tracker>,
    pub item: Item,
}

/// A ticket as it is now. Orchai's own comments are in the thread, and not in the content.
pub struct Reading {
    pub remote: Remote,
    pub content: TicketContent,
    pub drop_reason: Option<DropReason>,
    pub thread: Thread,
    /// The labels of the fields that change with no edit to the ticket.
    pub computed_fields: Vec<String>,
    /// The ticket is confidential, or one of its comments may be private.
    pub has_private_text: bool,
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
    let (watched, sync) = cx
        .store
        .read(|db| Ok((trackers::find(db, &ticket.project_id, reference)?, tracking::sync_state(db, &ticket.id)?)))?;
    let tracker = login::open_tracker(cx, reference, OnRateLimit::Fail).await?;
    // Where each tracker numbers its own tickets, one that has moved is another ticket now.
    let is_here = |item: &Item| !item.has_moved || reference.name.is_none();
    let Some(item) = tracker.read(&ticket.artifact_id).await?.filter(is_here) else { return Ok(None) };
    let remote = Remote { tracker, item };
    let (item, (thread, comments)) = (&remote.item, remote.comments().await?);
    let mut content = item.content(watched.as_ref().and_then(|watched| watched.options.priority_field.as_deref()));
    content.comments = comments.iter().map(for_agents).collect();
    if files == Attachments::Download {
        let folder = attachments::attachments_dir(&cx.host, &ticket.id);
        content.attachments = attachments::download(&*remote.tracker, &remote.files(&comments), &folder).await?;
    }
    if !item.exceptions.is_empty() {
        let project = cx.store.read(|db| projects::get(db, &ticket.project_id))?;
        content.fields.push(stack_trace::field(cx, &project, &item.exceptions).await?);
    }
    let drop_reason = match watched.filter(|_| !sync.ignores_filter) {
        Some(_) if item.has_moved => Some(DropReason::Unmatched),
        Some(watched) => item.drop_reason(&watched.filters),
        None => item.drop_reason(&[]),
    };
    let computed_fields = item
        .computed_fields
        .iter()
        .cloned()
        .chain(item.has_computed_text.then(|| stack_trace::LABEL.to_owned()))
        .collect();
    let has_private_text =
        item.is_confidential || content.comments.iter().any(|comment| comment.private || item.hides_privacy);
    Ok(Some(Reading { remote, content, drop_reason, thread, computed_fields, has_private_text }))
}

impl Remote {
    /// The name of Orchai's account there.
    pub fn account(&self) -> &str {
        &self.tracker.details().account.label
    }

    pub async fn thread(&self) -> Result<Thread> {
        Ok(self.comments().await?.0)
    }

    /// Posts a comment, without any retry. After a failure it may have been posted anyway.
    pub async fn comment(&self, comment: &NewComment<'_>) -> Result<()> {
        self.tracker.post_comment(&self.item, comment).await
    }

    /// Sets the ticket's status, and no other field. Repeating it changes nothing.
    pub async fn set_status(&self, status: &Choice) -> Result<()> {
        self.tracker.set_status(&self.item, status).await
    }

    /// Reads the notes of all copies of Orchai, and apart from them what the reporter and the team wrote.
    async fn comments(&self) -> Result<(Thread, Vec<Comment>)> {
        // Taken before the reading, so that a claim is never taken as expired when it has just been renewed.
        let now = self.tracker.client().server_time();
        let (mut notes, mut readable, mut members) = (Vec::new(), Vec::new(), HashMap::new());
        for comment in self.tracker.comments(&self.item).await? {
            if Marker::split(&comment.body).0.is_some() {
                continue;
            }
            let author = comment.author.as_ref();
            let is = |other: Option<&Choice>| author.zip(other).is_some_and(|(author, other)| author.id == other.id);
            // A restricted comment is never a note, because some teammates can't see it.
            let signature = Signature::of(&comment.body).filter(|_| comment.audience != Audience::Restricted);
            let note = signature.zip(comment.at).map(|(signature, at)| Note { signature, at });
            // Anyone can comment in a public repository, and a stranger's claim must not block the ticket.
            let is_known =
                is(if note.is_some() { Some(&self.tracker.details().account) } else { self.item.reporter.as_ref() });
            let key = author.map(|author| author.id.clone());
            if !is_known && !members.contains_key(&key) {
                members.insert(key.clone(), !comment.by_outsider && self.tracker.is_member(author).await?);
            }
            match note {
                _ if !is_known && !members[&key] => {}
                Some(note) => notes.push(note),
                None => readable.push(comment),
            }
        }
        Ok((Thread { notes, now }, readable))
    }

    /// The files of the ticket and of these comments, each once.
    fn files(&self, comments: &[Comment]) -> Vec<RemoteFile> {
        let texts = comments.iter().map(|comment| (&comment.files, &comment.body));
        let texts = [(&self.item.files, &self.item.description)].into_iter().chain(texts);
        let all = texts.flat_map(|(attached, text)| attached.iter().cloned().chain(self.tracker.linked_files(text)));
        let mut seen = HashSet::new();
        all.filter(|file| seen.insert(file.id.clone())).collect()
    }
}

fn for_agents(comment: &Comment) -> TicketComment {
    TicketComment {
        author: comment.author_name().to_owned(),
        at: comment.at,
        body: comment.body.clone(),
        private: comment.audience != Audience::Everyone,
    }
}
