//! Commands about a ticket's state on its tracker, and in a team.

use super::Api;
use crate::error::{Error, Result};
use crate::model::{Actor, ProjectId, Question, Ticket, TicketId};
use crate::orchestrator::scheduler;
use crate::store::{Db, attempts, tickets};
use crate::workflow::Command;
use crate::{tracker_sync, transitions, worktrees};

impl Api {
    /// Claims a ticket, whoever has claimed it before, and queues it unless it has a result here already.
    pub async fn take_over_ticket(&self, id: &TicketId) -> Result<Ticket> {
        tracker_sync::take_over(&self.cx, &self.get_ticket(id)?).await?;
        self.command(id, Command::TakeOver)
    }

    /// Compares the ticket's fix with the base, reads the ticket on its tracker, and posts what is due there.
    pub async fn refresh_ticket(&self, id: &TicketId) -> Result<Ticket> {
        worktrees::compare_fixes_with_base(&self.cx, Some(&self.get_ticket(id)?.project_id)).await?;
        tracker_sync::sync_now(&self.cx, id).await?;
        self.get_ticket(id)
    }

    /// The user has read what changed since the analysis. The result is no longer stale, and agents get the new words.
    pub fn accept_ticket_changes(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::AcceptChanges)
    }

    /// Records that a person is being shown what an untrusted reporter wrote, so that agents get exactly that text.
    ///
    /// The first time, it fetches the whole ticket. It does nothing for any other ticket, or for an agent.
    pub async fn show_to_user(&self, id: &TicketId) -> Result<()> {
        if self.actor != Actor::Person {
            return Ok(());
        }
        if self.cx.store.read(|db| attempts::chosen(db, id))?.delivery.held_comments().iter().any(|it| !it.seen) {
            self.command(id, Command::MarkCommentsShown)?;
        }
        let is_unread = |db: &Db| {
            let snapshot = transitions::of_chosen(db, id)?;
            let is_held = snapshot.ticket.question == Some(Question::UntrustedReporter) && snapshot.steps.is_empty();
            Ok(is_held && !snapshot.attempt.facts.was_shown_to_user)
        };
        if !self.cx.store.read(is_unread)? {
            return Ok(());
        }
        let content = tracker_sync::read_content(&self.cx, &self.get_ticket(id)?).await?;
        self.cx.store.write(|db| {
            if !is_unread(db)? {
                return Ok(());
            }
            tickets::set_content(db, id, &content)?;
            self.command_in(db, id, Command::MarkTicketShown)
        })
    }

    /// Posts what is due on the ticket's tracker, for a process that runs no engine. Returns why that has to wait.
    pub async fn tell_tracker(&self, id: &TicketId) -> Result<Option<Error>> {
        tracker_sync::sync_if_due(&self.cx, id).await
    }

    /// Follows up on a poll, for a process that may run no engine.
    pub(super) async fn catch_up(&self, project_id: Option<&ProjectId>) -> Result<()> {
        scheduler::run_due_syncs(&self.cx, false).await?;
        crate::orchestrator::retest_all(&self.cx, project_id).await?;
        worktrees::compare_fixes_with_base(&self.cx, project_id).await
    }
}
