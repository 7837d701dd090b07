//! Events, which tell other processes and the window what to read again. The only data in them is a step's output.

use super::{Activity, Notification, ProjectId, StepId, TicketId, TrackerId};
use crate::error::Error;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    NewTicketsDetected(NewTicketsDetected),
    TicketProcessingStarted(TicketProcessingStarted),
    TicketProcessingProgress(TicketProcessingProgress),
    TicketProcessingDone(TicketProcessingDone),
    TicketProcessingError(TicketProcessingError),
    NewNotification(NewNotification),
    Changed(Changed),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct NewTicketsDetected {
    pub project_id: ProjectId,
    pub tracker_id: Option<TrackerId>,
    pub count: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TicketProcessingStarted {
    pub ticket_id: TicketId,
    pub step_id: StepId,
    /// The agent's role, such as `analyst` or `developer`, or what Orchai does itself, such as `setup` or `checks`.
    pub step: String,
    /// The attempt's number, if it is one of several candidates.
    #[serde(default)]
    pub candidate: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TicketProcessingProgress {
    pub ticket_id: TicketId,
    pub step_id: StepId,
    /// The activities as plain text.
    pub output_chunk: String,
    pub batch: LogBatch,
}

/// Part of a step's log. Ids grow with time, so they merge a stored log with a streamed one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct LogBatch {
    pub id: u32,
    pub activities: Vec<Activity>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TicketProcessingDone {
    pub ticket_id: TicketId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct TicketProcessingError {
    pub ticket_id: TicketId,
    pub error: Error,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct NewNotification {
    pub notification: Notification,
    /// Whether it should also be shown as a desktop notification.
    pub alert: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "topic", rename_all = "snake_case")]
pub enum Changed {
    Projects,
    Credentials,
    Trackers,
    /// The ticket, or one of its attempts, steps, reviews, worktrees or applications.
    Ticket {
        ticket_id: TicketId,
    },
    Queue,
    Notifications,
    Settings,
    /// A worker, or one of its jobs.
    Workers,
}
