//! The `notifications` table.

use super::column::{Json, json};
use super::{Db, all, events, execute, settings};
use crate::error::Error;
use crate::error::Result;
use crate::message::{Message, msg};
use crate::model::{Changed, Event, NewNotification, Notification, NotificationId, ProjectId, TicketId, Timestamp};

/// Adds a notification. It replaces the earlier news of its ticket, or of its project's new tickets, as the unread one.
pub fn insert(db: &Db, notification: Notification, alert: bool) -> Result<()> {
    let Notification { id, project_id, ticket_id, kind, title, message, read, created_at } = &notification;
    let sql = "UPDATE notifications INDEXED BY unread_notifications SET read = 1 WHERE NOT read AND project_id = ?1
        AND (ticket_id = ?2 OR (?2 IS NULL AND ticket_id IS NULL AND type = 'NewTicket' AND type = ?3))";
    execute(db, sql, (project_id, ticket_id, kind))?;
    execute(
        db,
        "INSERT INTO notifications (id, project_id, ticket_id, type, title, message, read, created_at,
           title_i18n_json, message_i18n_json)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            id,
            project_id,
            ticket_id,
            kind,
            title.english(),
            message.english(),
            read,
            created_at,
            title.translatable().map(Json),
            message.translatable().map(Json),
        ),
    )?;
    let alert = alert && !settings::preferences(db)?.muted.contains(kind);
    events::record(db, &Event::NewNotification(NewNotification { notification, alert }))
}

/// Lists notifications, newest first: every unread one, and the read ones among the last 200.
pub fn list(db: &Db, project_id: Option<&ProjectId>, unread_only: bool) -> Result<Vec<Notification>> {
    let project = if project_id.is_some() { "project_id = ?1" } else { "?1 IS NULL" };
    let sql = format!(
        "SELECT * FROM notifications WHERE rowid IN (
           SELECT rowid FROM notifications INDEXED BY unread_notifications WHERE NOT read AND {project}
           UNION ALL SELECT * FROM (SELECT rowid FROM notifications WHERE {project} ORDER BY rowid DESC LIMIT ?2))
         ORDER BY rowid DESC"
    );
    all(db, &sql, (project_id, if unread_only { 0 } else { 200 }), |row| {
        Ok(Notification {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            ticket_id: row.get("ticket_id")?,
            kind: row.get("type")?,
            title: Message::from_parts(row.get("title")?, json(row, "title_i18n_json")?),
            message: Message::from_parts(row.get("message")?, json(row, "message_i18n_json")?),
            read: row.get("read")?,
            created_at: row.get("created_at")?,
        })
    })
}

pub fn set_read(db: &Db, id: &NotificationId, read: bool) -> Result<()> {
    if execute(db, "UPDATE notifications SET read = ? WHERE id = ?", (read, id))? == 0 {
        return Err(Error::not_found(msg!("item-notification", id)));
    }
    events::changed(db, Changed::Notifications)
}

pub fn mark_ticket_read(db: &Db, id: &TicketId) -> Result<()> {
    if execute(db, "UPDATE notifications SET read = 1 WHERE ticket_id = ? AND NOT read", [id])? == 0 {
        return Ok(());
    }
    events::changed(db, Changed::Notifications)
}

pub fn mark_all_read(db: &Db, project_id: Option<&ProjectId>) -> Result<()> {
    execute(db, "UPDATE notifications SET read = 1 WHERE NOT read AND (?1 IS NULL OR project_id = ?1)", [project_id])?;
    events::changed(db, Changed::Notifications)
}

pub fn prune(db: &Db, read_before: Timestamp, unread_before: Timestamp) -> Result<()> {
    let sql = "DELETE FROM notifications WHERE created_at < iif(read, ?, ?)";
    if execute(db, sql, (read_before, unread_before))? == 0 {
        return Ok(());
    }
    events::changed(db, Changed::Notifications)
}
