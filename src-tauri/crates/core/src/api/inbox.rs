//! Commands for the inbox: the tickets that need the user.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Action, InboxCount, ProjectId, Ticket, TicketFilter, TicketId, Timestamp};
use crate::store::{Db, inbox, listing, notifications, tickets};
use crate::workflow::actions;
use crate::{transitions, worktrees};
use chrono::TimeDelta;

const LONGEST_SNOOZE_DAYS: u32 = 365;

impl Api {
    pub fn count_inbox(&self) -> Result<Vec<InboxCount>> {
        self.cx.store.read(|db| inbox::counts(db, Timestamp::now()))
    }

    /// The id and the project of each ticket of a list, in its order.
    pub fn list_ticket_ids(
        &self,
        project_id: Option<&ProjectId>,
        filter: &TicketFilter,
    ) -> Result<Vec<(TicketId, ProjectId)>> {
        self.cx.store.read(|db| listing::ids(db, project_id, filter))
    }

    pub fn list_assignees(&self, project_id: Option<&ProjectId>) -> Result<Vec<String>> {
        self.cx.store.read(|db| inbox::assignees(db, project_id))
    }

    /// Marks a ticket as read, with its notifications, or as unread.
    pub fn mark_ticket_read(&self, id: &TicketId, read: bool) -> Result<()> {
        self.cx.store.write(|db| {
            if tickets::get(db, id)?.triage.unread == read {
                inbox::set_unread(db, id, !read)?;
            }
            if read { notifications::mark_ticket_read(db, id) } else { Ok(()) }
        })
    }

    /// Leaves a ticket out of the inbox until the given time, or until something happens to it. None brings it back.
    pub fn snooze_ticket(&self, id: &TicketId, until: Option<Timestamp>) -> Result<Ticket> {
        let longest = TimeDelta::days(LONGEST_SNOOZE_DAYS.into());
        if until.is_some_and(|until| !(TimeDelta::zero()..=longest).contains(&(until.0 - Timestamp::now().0))) {
            return Err(Error::invalid(
                msg!("snooze-invalid"),
                msg!("snooze-invalid-hint", days = LONGEST_SNOOZE_DAYS),
            ));
        }
        self.change_inbox(id, Action::Snooze, |db| inbox::snooze(db, id, until))
    }

    /// Agrees with a "no change" verdict. The ticket leaves the inbox, and keeps that outcome.
    pub fn dismiss_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.change_inbox(id, Action::Dismiss, |db| inbox::dismiss(db, id))
    }

    /// Finds which of the fixes that await review conflict with their base, or are in it already.
    pub async fn compare_fixes_with_base(&self, project_id: Option<&ProjectId>) -> Result<()> {
        worktrees::compare_fixes_with_base(&self.cx, project_id).await
    }

    fn change_inbox(&self, id: &TicketId, action: Action, change: impl FnOnce(&Db) -> Result<()>) -> Result<Ticket> {
        self.cx.store.write(|db| {
            actions::require(action, &transitions::of_chosen(db, id)?)?;
            change(db)?;
            tickets::get(db, id)
        })
    }
}
