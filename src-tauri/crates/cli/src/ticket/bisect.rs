//! `orchai ticket bisect`, `affected` and `backport`

use crate::display::{self, investigations};
use crate::exit::Exit;
use crate::follow::{exit_for, work_on_all};
use crate::output;
use crate::session::Session;
use orchai_core::model::{AttemptPurpose, AttemptView, PlannedWork, Ticket};
use orchai_core::{Error, Result};
use std::slice::from_ref;

pub async fn bisect(session: &Session, ticket: &Ticket, good: Option<&str>) -> Result<Exit> {
    session.say_cost(&ticket.project_id, PlannedWork::Bisect { ticket_id: ticket.id.clone() }).await?;
    session.api.find_culprit(&ticket.id, good).await?;
    work_on_all(session, from_ref(&ticket.id)).await?;
    display::show(session, &ticket.id)?;
    Ok(exit_for(session.api.get_ticket_result(&ticket.id)?.bisect.map(|bisect| bisect.progress.status)))
}

pub async fn affected(session: &Session, ticket: &Ticket, branches: &[String]) -> Result<Exit> {
    let api = &session.api;
    let read = || api.get_ticket_result(&ticket.id)?.branches.ok_or_else(|| Error::internal("no branch was queued"));
    api.test_branches(&ticket.id, branches).await?;
    let queued = read()?;
    let count = (queued.waiting.len() + queued.tested.len()) as u32;
    session.say_cost(&ticket.project_id, PlannedWork::Branches { count }).await?;
    work_on_all(session, from_ref(&ticket.id)).await?;
    let view = read()?;
    if let Some(error) = view.progress.error {
        return Err(error);
    }
    session.print(&view.tested, |_| investigations::branches(&view, ticket));
    Ok(exit_for([view.progress.status]))
}

pub async fn backport(session: &Session, ticket: &Ticket, branches: &[String]) -> Result<Exit> {
    let api = &session.api;
    session.say_cost(&ticket.project_id, PlannedWork::Backport).await?;
    let earlier = api.get_ticket_result(&ticket.id)?.attempts.len();
    for branch in branches {
        api.backport_fix(&ticket.id, branch).await?;
    }
    work_on_all(session, from_ref(&ticket.id)).await?;
    let ports = api.get_ticket_result(&ticket.id)?.attempts.split_off(earlier);
    session.print(&ports, |ports| Vec::from_iter(ports.iter().filter_map(|it| describe_port(it, ticket))).join("\n\n"));
    ports.iter().filter_map(|port| port.error.as_ref()).for_each(output::error);
    Ok(exit_for(ports.iter().map(|port| port.status)))
}

fn describe_port(port: &AttemptView, ticket: &Ticket) -> Option<String> {
    let AttemptPurpose::Port { branch, .. } = &port.purpose else { return None };
    let Some(evidence) = &port.evidence else { return Some(format!("{branch}: not checked ({}).", port.status)) };
    let apply = format!("orchai ticket apply {} --to {}", ticket.artifact_id, shell_words::quote(branch));
    Some(format!("{branch}: {}. {}\n  {apply}", evidence.level.in_words(), evidence.reason()))
}
