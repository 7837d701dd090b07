//! Commands about a ticket's life on its tracker, and in a team.

use super::Api;
use super::steering::go_on;
use crate::error::{Error, Result};
use crate::model::{ProjectId, Ticket, TicketId, TicketStatus};
use crate::orchestrator::{Situation, live};
use crate::store::{tickets, tracking};
use crate::worktrees;

impl Api {
    /// Claims a ticket whoever holds it, and queues it unless it has a result here already.
    pub async fn take_over_ticket(&self, id: &TicketId) -> Result<Ticket> {
        live::take_over(&self.cx, &self.get_ticket(id)?).await?;
        self.cx.store.write(|db| {
            let situation = Situation::read(db, id)?;
            match situation.ticket.status {
                TicketStatus::Error | TicketStatus::Cancelled => go_on(db, &situation)?,
                _ => tickets::mark_by_hand(db, id)?,
            }
            tickets::get(db, id)
        })
    }

    /// Reads the ticket on its tracker now, posts what is owed to it, and compares its fix with the base.
    pub async fn refresh_ticket(&self, id: &TicketId) -> Result<Ticket> {
        live::refresh(&self.cx, &self.get_ticket(id)?).await?;
        self.get_ticket(id)
    }

    /// The user has read what changed since the analysis. The result is no longer stale, and agents get the new words.
    pub fn accept_ticket_changes(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.write(|db| {
            tracking::set_basis(db, id, None)?;
            tickets::get(db, id)
        })
    }

    /// Posts what the ticket owes its tracker, for a process that runs no engine. Returns why that has to wait.
    pub async fn tell_tracker(&self, id: &TicketId) -> Result<Option<Error>> {
        live::visit_if_due(&self.cx, id).await
    }

    /// Follows up on a poll, for a process that may run no engine.
    pub(super) async fn catch_up(&self, project_id: Option<&ProjectId>) -> Result<()> {
        live::catch_up(&self.cx, false).await?;
        worktrees::find_fixes_in_base(&self.cx, project_id).await
    }
}
