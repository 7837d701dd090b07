//! Builds the view of a ticket with all its subtasks.

use crate::error::Result;
use crate::model::{TicketId, TicketTree};
use crate::store::{Db, steps};
use crate::{transitions, workflow};

pub fn tree(db: &Db, id: &TicketId) -> Result<TicketTree> {
    let snapshot = transitions::of_chosen(db, id)?;
    let subtasks = snapshot.subtasks.iter().map(|(subtask, _)| tree(db, &subtask.id)).collect::<Result<Vec<_>>>()?;
    Ok(TicketTree {
        spend: subtasks.iter().fold(steps::ticket_spend(db, id)?, |sum, subtask| sum + subtask.spend),
        waits_for: workflow::waits_for(&snapshot),
        actions: workflow::actions::of_ticket(&snapshot),
        ticket: snapshot.ticket,
        depends_on: snapshot.attempt.delivery.depends_on,
        pull_request_url: snapshot.attempt.delivery.pull_request.map(|pull| pull.url),
        subtasks,
    })
}
