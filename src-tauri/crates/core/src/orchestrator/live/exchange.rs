//! One exchange with the tracker about one ticket. Whatever is read is recorded, and no note is ever posted twice.

use super::reading::{self, Terms};
use crate::context::Context;
use crate::delivery::report;
use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::lock::Lock;
use crate::model::{
    NoteKind, PendingComment, Project, ReportedOutcome, Signature, Thread, Ticket, TicketId, Timestamp, TrackerOptions,
    TrackerSyncState,
};
use crate::poller::remote::{self, Reading, Remote};
use crate::store::visits;
use crate::store::{projects, tickets, trackers, tracking};
use crate::web;
use crate::workflow::claim;
use std::time::Duration;
use tokio::sync::OnceCell;

/// GitHub's lists may trail a write by some seconds.
const SEARCHES: usize = 5;

pub struct Exchange<'a> {
    pub cx: &'a Context,
    pub id: TicketId,
    pub project: Project,
    pub options: TrackerOptions,
    /// When a visit was due as it began.
    pub visit_time: Option<Timestamp>,
    name: OnceCell<String>,
    _lock: Lock,
}

impl<'a> Exchange<'a> {
    /// Waits for any other exchange about the ticket to end. None for a ticket that is on no tracker.
    pub async fn begin(cx: &'a Context, ticket: &Ticket) -> Result<Option<Self>> {
        let Some(reference) = ticket.source.tracker() else { return Ok(None) };
        // A site's tickets share lock files, so that their number has a bound. Sites don't, since one may hang.
        let site = reference.site_url.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let lock = Lock::exclusive(&cx.host, &format!("tracker-{site:.100}-{:.2}", ticket.id.0)).await?;
        cx.store.read(|db| {
            Ok(Some(Self {
                cx,
                id: ticket.id.clone(),
                project: projects::get(db, &ticket.project_id)?,
                options: trackers::options_for(db, ticket)?,
                visit_time: visits::time(db, &ticket.id)?,
                name: OnceCell::new(),
                _lock: lock,
            }))
        })
    }

    pub fn ticket(&self) -> Result<Ticket> {
        self.cx.store.read(|db| tickets::get(db, &self.id))
    }

    pub fn dealings(&self) -> Result<TrackerSyncState> {
        self.cx.store.read(|db| tracking::dealings(db, &self.id))
    }

    /// A project's id is random, and is made on the machine that has it.
    fn copy(&self) -> String {
        format!("{:.8}", self.project.id.0)
    }

    pub async fn read(&self, with_files: bool, before_step: bool) -> Result<Option<Reading>> {
        let found = remote::read(self.cx, &self.ticket()?, with_files).await?;
        let terms = Terms { own_copy: self.options.team.then(|| self.copy()), with_files, before_step };
        self.cx.store.write(|db| reading::record(db, &self.id, found.as_ref(), &terms))?;
        Ok(found)
    }

    pub async fn read_notes(&self, remote: &Remote) -> Result<Thread> {
        let thread = remote.thread().await?;
        self.cx.store.write(|db| reading::record_notes(db, &self.id, &thread, Some(&self.copy())))?;
        Ok(thread)
    }

    /// The person whose copy this is.
    pub async fn name(&self, remote: &Remote) -> &str {
        let in_git = async { Repository::of(&self.cx.host, &self.project).await?.user_name().await };
        self.name.get_or_init(async || in_git.await.ok().flatten().unwrap_or_else(|| remote.account.clone())).await
    }

    /// Claims, renews, takes over or releases.
    pub async fn announce(&self, remote: &Remote, kind: NoteKind) -> Result<Thread> {
        let renews = self.ticket()?.tracking.claim.is_some_and(|claim| claim.mine);
        self.post(remote, kind, None, &report::of_claim(kind, self.name(remote).await, renews)).await
    }

    /// Returns the thread with the note in it.
    pub async fn post(
        &self,
        remote: &Remote,
        kind: NoteKind,
        telling: Option<ReportedOutcome>,
        text: &str,
    ) -> Result<Thread> {
        let earlier = self.dealings()?.sending.filter(|earlier| (earlier.kind, &earlier.telling) == (kind, &telling));
        if let Some(earlier) = earlier
            && let Some(thread) = self.look_for(remote, &earlier.id).await?
        {
            return Ok(thread);
        }
        let id = format!("{:08x}", fastrand::u32(..));
        let signature = Signature { kind, copy: self.copy(), id: id.clone(), name: self.name(remote).await.to_owned() };
        let sending = PendingComment { id: id.clone(), kind, telling };
        self.cx.store.write(|db| tracking::update(db, &self.id, |_, dealings| dealings.sending = Some(sending)))?;
        let sent = remote.comment(&signature.below(text)).await;
        match self.look_for(remote, &id).await? {
            Some(thread) => Ok(thread),
            None => Err(sent.err().unwrap_or_else(|| {
                let message = "The tracker took Orchai's comment, but doesn't show it.";
                Error::new(ErrorCode::Unreachable, message, "Check that the account may read the ticket's comments.")
            })),
        }
    }

    async fn look_for(&self, remote: &Remote, note: &str) -> Result<Option<Thread>> {
        let read = || async { Ok(Some(self.read_notes(remote).await?).filter(|thread| thread.has(note))) };
        web::Backoff::of(&self.cx.host).poll(SEARCHES, read).await
    }

    /// Sets the next visit for when the claim needs renewing or lapses. `now` is the server's clock.
    pub fn end(&self, now: Option<Timestamp>) -> Result<()> {
        let ticket = self.ticket()?;
        let wait = ticket.tracking.claim.zip(now).and_then(|(claim, now)| {
            let left = claim.until?.0 - now.0;
            Some(if claim.mine && left > claim::RENEWAL { left - claim::RENEWAL } else { left })
        });
        // Servers' dates stop at the second.
        let next = wait.map(|wait| Timestamp(Timestamp::now().0 + wait + Duration::from_secs(2)));
        self.cx.store.write(|db| {
            tracking::update(db, &self.id, |tracking, _| tracking.trouble = None)?;
            visits::put_off(db, &self.id, self.visit_time, next)
        })
    }
}
