//! What the notification centre lists.

use super::{NotificationId, ProjectId, TicketId, Timestamp};
use crate::message::{Message, MessageKeys, TitleKeys};
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Notification {
    pub id: NotificationId,
    pub project_id: ProjectId,
    pub ticket_id: Option<TicketId>,
    #[serde(rename = "type")]
    pub kind: NotificationKind,
    #[serde(flatten, with = "TitleKeys")]
    #[specta(type = TitleKeys)]
    pub title: Message,
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
    pub read: bool,
    pub created_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display, EnumString)]
pub enum NotificationKind {
    NewTicket,
    AnalysisDone,
    FixReady,
    Error,
}
