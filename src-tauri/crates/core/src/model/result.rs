//! What commands give back about a ticket.

use super::{
    Application, Attempt, CommandRun, Plan, ProofSummary, Review, Route, Spend, Step, Ticket, TicketChange,
    TicketContent, Worktree,
};
use crate::error::Error;
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TicketResult {
    #[serde(flatten)]
    pub ticket: Ticket,
    pub content: TicketContent,
    /// What was edited or added after the analysis.
    pub changes: Vec<TicketChange>,
    pub analyst_report: Option<String>,
    pub developer_report: Option<String>,
    /// Oldest first, as are the lists below. The last is the current one.
    pub attempts: Vec<Attempt>,
    pub worktrees: Vec<Worktree>,
    pub steps: Vec<Step>,
    pub reviews: Vec<Review>,
    pub spend: Spend,
    pub route: Route,
    /// From the evidence about the current fix.
    pub proof: Option<ProofSummary>,
    /// The paths that the agent wrote and that are not in the fix. The current attempt has the reason for each.
    pub left_out: Vec<String>,
    /// The hosts that the current attempt was refused, and that the project still does not allow.
    pub refused_hosts: Vec<String>,
}

impl TicketResult {
    pub fn plan(&self) -> Option<&Plan> {
        self.attempts.last()?.progress.architecture.as_ref()?.plan.as_ref()
    }
}

/// What came of applying a fix to one of several branches.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct BranchResult {
    pub branch: String,
    pub application: Option<Application>,
    /// The project's commands on the branch with the fix, if the user asked for them.
    pub checks: Vec<CommandRun>,
    pub error: Option<Error>,
}
