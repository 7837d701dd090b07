//! Everything there is to know about one ticket.

use super::{Attempt, Review, Spend, Step, Ticket, TicketContent, Worktree};
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TicketResult {
    #[serde(flatten)]
    pub ticket: Ticket,
    pub content: TicketContent,
    pub analyst_report: Option<String>,
    pub developer_report: Option<String>,
    /// Oldest first, as are the lists below. The last is the current one.
    pub attempts: Vec<Attempt>,
    pub worktrees: Vec<Worktree>,
    pub steps: Vec<Step>,
    pub reviews: Vec<Review>,
    pub spend: Spend,
}
