//! Tells the user what happened: a row for the notification centre, and for some an alert on the desktop.

use crate::error::Result;
use crate::model::{
    Event, NewTicketsDetected, Notification, NotificationId, NotificationKind, ProjectId, Ticket, TicketId, Timestamp,
    TrackerId,
};
use crate::store::{Db, events, notifications, tickets};

/// Announces the tickets that one poll queued, with one notification however many they are.
pub fn new_tickets(db: &Db, project_id: &ProjectId, tracker_id: Option<&TrackerId>, ids: &[TicketId]) -> Result<()> {
    const NAMED: usize = 3;
    if ids.is_empty() {
        return Ok(());
    }
    let detected =
        NewTicketsDetected { project_id: project_id.clone(), tracker_id: tracker_id.cloned(), count: ids.len() as u32 };
    events::record(db, &Event::NewTicketsDetected(detected))?;
    let named = ids.iter().take(NAMED).map(|id| tickets::get(db, id)).collect::<Result<Vec<_>>>()?;
    let notification = match named.as_slice() {
        [only] => about(only, NotificationKind::NewTicket, "New ticket"),
        several => {
            let titles = several.iter().map(heading).collect::<Vec<_>>().join(", ");
            let message = if ids.len() > NAMED { format!("{titles} and {} more", ids.len() - NAMED) } else { titles };
            notification(project_id, NotificationKind::NewTicket, format!("{} new tickets", ids.len()), &message)
        }
    };
    notifications::insert(db, notification, false)
}

/// Alerts the user to a problem that belongs to no ticket, such as a refused credential.
pub fn problem(db: &Db, project_id: &ProjectId, title: &str, message: &str) -> Result<()> {
    notifications::insert(db, notification(project_id, NotificationKind::Error, title.to_owned(), message), true)
}

fn about(ticket: &Ticket, kind: NotificationKind, message: &str) -> Notification {
    Notification {
        ticket_id: Some(ticket.id.clone()),
        ..notification(&ticket.project_id, kind, heading(ticket), message)
    }
}

fn notification(project_id: &ProjectId, kind: NotificationKind, title: String, message: &str) -> Notification {
    Notification {
        id: NotificationId::random(),
        project_id: project_id.clone(),
        ticket_id: None,
        kind,
        title,
        message: one_line(message, 300),
        read: false,
        created_at: Timestamp::now(),
    }
}

fn heading(ticket: &Ticket) -> String {
    format!("#{} {}", ticket.artifact_id, one_line(&ticket.title, 100))
}

fn one_line(text: &str, most_chars: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
