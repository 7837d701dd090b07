//! A series of requests to the tracker about one ticket. Whatever is read is recorded, and no comment is posted twice.

use super::remote::{self, Attachments, Reading, Remote};
use crate::context::Context;
use crate::delivery::report;
use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{
    DropReason, NoteKind, PendingComment, Project, ReportedOutcome, Signature, Thread, Ticket, TicketId, Timestamp,
    TrackerOptions, TrackerSyncState,
};
use crate::services::NewComment;
use crate::services::http::Backoff;
use crate::services::text::make_inert;
use crate::store::{Db, attempts, projects, schedule, tickets, trackers, tracking};
use crate::transitions;
use crate::workflow::{TrackerEvent, claim};
use std::time::Duration;
use tokio::sync::OnceCell;

/// How often a posted comment is searched for. A service's lists may trail a write by some seconds.
const SEARCHES: usize = 5;

/// Why the ticket is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    BeforeStep,
    Sync,
    /// The user posts a question for the reporter.
    Question,
}

pub struct Session<'a> {
    pub cx: &'a Context,
    pub id: TicketId,
    pub project: Project,
    pub options: TrackerOptions,
    /// When the ticket's next sync was due, as the session began.
    pub sync_time: Option<Timestamp>,
    occasion: Occasion,
    user_name: OnceCell<String>,
    _lock: Lock,
}

impl<'a> Session<'a> {
    /// Waits for any other session about the ticket to end. None for a ticket that is on no tracker.
    pub async fn begin(cx: &'a Context, ticket: &Ticket, occasion: Occasion) -> Result<Option<Self>> {
        let Some(reference) = ticket.source.tracker() else { return Ok(None) };
        // A site's tickets share a fixed number of lock files. Different sites never share one, because a site may
        // hang.
        let site = reference.site_url.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let lock = Lock::exclusive(&cx.host, &format!("tracker-{site:.100}-{:.2}", ticket.id.0)).await?;
        cx.store.read(|db| {
            Ok(Some(Self {
                cx,
                id: ticket.id.clone(),
                project: projects::get(db, &ticket.project_id)?,
                options: trackers::options_for(db, ticket)?,
                sync_time: schedule::sync_time(db, &ticket.id)?,
                occasion,
                user_name: OnceCell::new(),
                _lock: lock,
            }))
        })
    }

    pub fn ticket(&self) -> Result<Ticket> {
        self.cx.store.read(|db| tickets::get(db, &self.id))
    }

    pub fn sync_state(&self) -> Result<TrackerSyncState> {
        self.cx.store.read(|db| tracking::sync_state(db, &self.id))
    }

    /// Names this copy of Orchai to its teammates. A project's id is random, and is made on the machine that has it.
    fn copy_id(&self) -> String {
        format!("{:.8}", self.project.id.0)
    }

    /// Reads the whole ticket and records it. None if its tracker no longer has it.
    pub async fn read(&self, files: Attachments) -> Result<Option<Reading>> {
        let found = remote::read(self.cx, &self.ticket()?, files).await?;
        self.cx.store.write(|db| self.record(db, found.as_ref(), files))?;
        Ok(found)
    }

    fn record(&self, db: &Db, reading: Option<&Reading>, files: Attachments) -> Result<()> {
        let (id, is_before_step) = (&self.id, self.occasion == Occasion::BeforeStep);
        let Some(reading) = reading else {
            let gone = TrackerEvent::Read { drop_reason: Some(DropReason::Deleted), is_before_step };
            return transitions::send_to_chosen(db, id, gone);
        };
        record_content(db, id, reading, files)?;
        transitions::send_to_chosen(db, id, TrackerEvent::Read { drop_reason: reading.drop_reason, is_before_step })?;
        if reading.remote.item.has_regressed != tracking::sync_state(db, id)?.has_regressed {
            transitions::send_to_chosen(
                db,
                id,
                TrackerEvent::RegressionChanged { has_regressed: reading.remote.item.has_regressed },
            )?;
        }
        if let Some(basis) = tracking::basis(db, id)?
            && tickets::content(db, id)?.is_answered_since(&basis)
        {
            transitions::send_to_chosen(db, id, TrackerEvent::ReporterAnswered)?;
        }
        let own_copy = self.options.team.then(|| self.copy_id());
        transitions::send_to_chosen(db, id, TrackerEvent::NotesRead { thread: reading.thread.clone(), own_copy })
    }

    /// Reads and records only the comments by which copies of Orchai claim the ticket.
    pub async fn read_notes(&self, remote: &Remote) -> Result<Thread> {
        let thread = remote.thread().await?;
        let heeds_claims = self.options.team || self.occasion != Occasion::Question;
        let event = TrackerEvent::NotesRead { thread: thread.clone(), own_copy: heeds_claims.then(|| self.copy_id()) };
        self.cx.store.write(|db| transitions::send_to_chosen(db, &self.id, event))?;
        Ok(thread)
    }

    /// The name of the person who runs this copy of Orchai.
    pub async fn user_name(&self, remote: &Remote) -> &str {
        let in_git = async { Repository::of(&self.cx.host, &self.project).await?.user_name().await };
        self.user_name
            .get_or_init(async || in_git.await.ok().flatten().unwrap_or_else(|| remote.account().to_owned()))
            .await
    }

    /// Posts a comment that claims, renews, takes over or releases the ticket.
    pub async fn post_claim(&self, remote: &Remote, kind: NoteKind) -> Result<Thread> {
        let renews = self.ticket()?.tracking.claim.is_some_and(|claim| claim.mine);
        self.post(remote, kind, None, &report::of_claim(kind, self.user_name(remote).await, renews)).await
    }

    /// Posts a comment exactly once, and returns the thread with it.
    pub async fn post(
        &self,
        remote: &Remote,
        kind: NoteKind,
        outcome: Option<ReportedOutcome>,
        text: &str,
    ) -> Result<Thread> {
        let earlier = self.sync_state()?.pending_comment.filter(|it| (it.kind, &it.outcome) == (kind, &outcome));
        if let Some(earlier) = &earlier
            && let Some(thread) = self.search_for(remote, &earlier.id).await?
        {
            return Ok(thread);
        }
        // With the same id, a service that checks ids creates nothing if the earlier try has arrived after all.
        let id = earlier.map_or_else(|| format!("{:08x}", fastrand::u32(..)), |earlier| earlier.id);
        let is_for_reporter = matches!(outcome, Some(ReportedOutcome::Question(_)));
        let name = self.user_name(remote).await.to_owned();
        let signature = Signature { kind, copy: self.copy_id(), id: id.clone(), name };
        let pending = PendingComment { id: id.clone(), kind, outcome };
        self.cx.store.write(|db| tracking::update(db, &self.id, |_, sync| sync.pending_comment = Some(pending)))?;
        let (unique, markdown) = (format!("{}.{id}", self.id), signature.below(&make_inert(text)));
        let sent = remote.comment(&NewComment { id: &unique, markdown: &markdown, is_for_reporter }).await;
        match self.search_for(remote, &id).await? {
            Some(thread) => Ok(thread),
            None => Err(sent.err().unwrap_or_else(|| {
                let message = msg!("comment-not-shown");
                Error::new(ErrorCode::Unreachable, message, msg!("comment-not-shown-hint"))
            })),
        }
    }

    async fn search_for(&self, remote: &Remote, note: &str) -> Result<Option<Thread>> {
        let read = || async { Ok(Some(self.read_notes(remote).await?).filter(|thread| thread.has(note))) };
        Backoff::of(&self.cx.host).poll(SEARCHES, read).await
    }

    /// Schedules the next sync for when the claim needs renewing or expires.
    pub fn end(&self, server_time: Option<Timestamp>) -> Result<()> {
        let wait = self.ticket()?.tracking.claim.zip(server_time).and_then(|(claim, now)| {
            let left = claim.until?.0 - now.0;
            Some(if claim.mine && left > claim::RENEWAL { left - claim::RENEWAL } else { left })
        });
        // The servers' dates are only precise to the second.
        let next = wait.map(|wait| Timestamp(Timestamp::now().0 + wait + Duration::from_secs(2)));
        self.cx.store.write(|db| {
            tracking::update(db, &self.id, |tracking, _| tracking.trouble = None)?;
            schedule::postpone_sync(db, &self.id, self.sync_time, next)
        })
    }
}

/// Stores the ticket's new text. If someone has read the old text, that is kept as the basis to compare with.
fn record_content(db: &Db, id: &TicketId, reading: &Reading, files: Attachments) -> Result<()> {
    let (before, mut content) = (tickets::content(db, id)?, reading.content.clone());
    tracking::update(db, id, |_, sync| sync.had_private_comment |= reading.has_private_text)?;
    if files == Attachments::Skip {
        content.attachments.clone_from(&before.attachments);
    }
    let was_read = was_read(db, id)?;
    if was_read {
        content.keep_fields_of(&before, &reading.computed_fields);
    }
    if was_read && reading.remote.item.has_computed_text {
        (content.title, content.description) = (before.title.clone(), before.description.clone());
    }
    if content == before {
        return Ok(());
    }
    let basis = tracking::basis(db, id)?.or(was_read.then_some(before));
    tracking::set_basis(db, id, basis.filter(|basis| !content.changes_since(basis).is_empty()).as_ref())?;
    tickets::set_content(db, id, &content)
}

/// Whether an agent or the user has read the stored text. With an untrusted reporter, earlier attempts count too.
fn was_read(db: &Db, id: &TicketId) -> Result<bool> {
    let is_untrusted = tracking::sync_state(db, id)?.untrusted;
    let attempts = if is_untrusted { attempts::of_ticket(db, id)? } else { vec![attempts::chosen(db, id)?] };
    Ok(attempts.iter().any(|it| it.is_analyzed() || it.facts.was_shown_to_user || it.state.is_running()))
}
