//! A ticket with its subtasks, as the user sees them.

use super::Situation;
use crate::error::Result;
use crate::model::{TicketId, TicketTree};
use crate::store::{Db, steps};

pub fn tree(db: &Db, id: &TicketId) -> Result<TicketTree> {
    let situation = Situation::read(db, id)?;
    let subtasks = situation.subtasks.iter().map(|(subtask, _)| tree(db, &subtask.id)).collect::<Result<Vec<_>>>()?;
    let waits_for = situation.waits_for();
    Ok(TicketTree {
        spend: subtasks.iter().fold(steps::ticket_spend(db, id)?, |sum, subtask| sum + subtask.spend),
        ticket: situation.ticket,
        depends_on: situation.route.depends_on,
        pull_request_url: situation.route.pull.map(|pull| pull.url),
        waits_for,
        subtasks,
    })
}
