//! The columns of `processed_tickets` that say whether a ticket is in the inbox, snoozed or unread.

use super::{Db, all, execute, notifications, tickets};
use crate::error::Result;
use crate::model::{AttemptState, CommitId, InboxCount, InboxReason, ProjectId, TicketId, Timestamp};

/// Puts a ticket in the inbox, or takes it out, if `state` differs from the stored one. A change ends a snooze. A
/// subtask that changed nothing stays out, because its parent asks about it.
pub(super) fn follow_state(db: &Db, id: &TicketId, state: &AttemptState) -> Result<()> {
    let sql = "UPDATE processed_tickets SET inbox = ?2, unread = ?2 IS NOT NULL, snoozed_until = NULL
        WHERE id = ?1 AND (status, outcome, question) IS NOT (?3, ?4, ?5) AND (inbox IS NOT NULL OR ?2 IS NOT NULL)
        AND (parent_attempt_id IS NULL OR ?2 IS NOT 'no_change')";
    if execute(db, sql, (id, InboxReason::of(state), state.status(), state.outcome(), state.question()))? > 0 {
        notifications::mark_ticket_read(db, id)?;
    }
    Ok(())
}

pub fn set_unread(db: &Db, id: &TicketId, unread: bool) -> Result<()> {
    tickets::update(db, id, "unread = ?2", (id, unread))
}

/// A snoozed ticket comes back unread.
pub fn snooze(db: &Db, id: &TicketId, until: Option<Timestamp>) -> Result<()> {
    tickets::update(db, id, "snoozed_until = ?2, unread = 1", (id, until))?;
    notifications::mark_ticket_read(db, id)
}

pub fn dismiss(db: &Db, id: &TicketId) -> Result<()> {
    tickets::update(db, id, "inbox = NULL, unread = 0, snoozed_until = NULL", [id])?;
    notifications::mark_ticket_read(db, id)
}

pub fn set_conflicting_fix(db: &Db, id: &TicketId, fix: Option<&CommitId>) -> Result<()> {
    tickets::update(db, id, "conflicting_fix = ?2", (id, fix))
}

pub fn counts(db: &Db, now: Timestamp) -> Result<Vec<InboxCount>> {
    let sql = "SELECT project_id, inbox, count(*), min(snoozed_until) FILTER (WHERE snoozed_until > ?1)
        FROM processed_tickets INDEXED BY tickets_in_inbox WHERE inbox IS NOT NULL
        GROUP BY 1, 2, coalesce(snoozed_until > ?1, 0)";
    all(db, sql, [now], |row| {
        let (project_id, reason, count, snoozed_until) = row.try_into()?;
        Ok(InboxCount { project_id, reason, count, snoozed_until })
    })
}

/// Everyone that a ticket is assigned to, by name.
pub fn assignees(db: &Db, project_id: Option<&ProjectId>) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT value FROM (
            SELECT DISTINCT assignees_json FROM processed_tickets INDEXED BY tickets_for_lists
            WHERE ?1 IS NULL OR project_id = ?1
        ), json_each(assignees_json) ORDER BY fold(value)";
    all(db, sql, [project_id], |row| row.get(0))
}
