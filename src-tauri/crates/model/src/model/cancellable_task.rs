//! Slow work that a person waits for, outside the queue.

use super::{ProjectId, TicketId};
use serde::Deserialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CancellableTask {
    /// Adding a project, which may mean cloning it.
    NewProject,
    /// Trying a project's commands on its base.
    Trial { project_id: ProjectId },
    /// Answering a question about a ticket's fix.
    Explanation { ticket_id: TicketId },
    /// Testing a worker.
    WorkerTest { name: String },
}
