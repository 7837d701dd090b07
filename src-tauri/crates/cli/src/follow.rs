//! Works on one ticket and its subtasks, or watches another process do so, and prints it.

use crate::exit::Exit;
use crate::live::Live;
use crate::session::Session;
use crate::{display, output};
use orchai_core::model::Pause;
use orchai_core::model::{Outcome, TicketId, TicketStatus};
use orchai_core::{Engine, Result, Scope};

pub async fn work_and_print(session: &Session, id: &TicketId, watch: bool, jobs: Option<u32>) -> Result<Exit> {
    let api = &session.api;
    let live = Live::start(session, Some(id.clone()), watch)?;
    api.poll_pull_requests(Some(id)).await.unwrap_or_else(|error| output::error(&error));
    let stopped = || {
        let ticket = api.get_ticket(id)?;
        let unfinished = ticket.status.is_open()
            || ticket.status == TicketStatus::NeedsInput
            || ticket.outcome == Some(Outcome::PullRequest);
        Ok(if watch { !unfinished } else { !api.is_moving(id)? })
    };
    live.work_until(Engine::with_limits(api, Scope::ByHand, None, jobs), stopped).await?;
    let tree = api.get_ticket_tree(id)?;
    if let Some(pause) = tree.nodes().iter().find_map(|node| api.get_blocking_pause(&node.ticket.id).transpose()) {
        output::progress(pause?.message().english());
    }
    Ok(exit_for([display::show(session, id)?.status]))
}

/// Works until none of these tickets can move, and says why if one is paused.
pub async fn work_on_all(session: &Session, ids: &[TicketId]) -> Result<()> {
    let api = &session.api;
    let live = Live::start(session, if let [only] = ids { Some(only.clone()) } else { None }, false)?;
    let is_idle = || ids.iter().try_fold(true, |is_idle, id| Ok(is_idle && !api.is_moving(id)?));
    live.work_until(Engine::start(api, Scope::ByHand), is_idle).await?;
    let of_ticket = ids.iter().find_map(|id| api.get_blocking_pause(id).transpose()).transpose()?;
    if let Some(pause) = of_ticket.or(api.get_queue_status()?.pauses.into_iter().find(Pause::needs_resuming)) {
        output::progress(pause.message().english());
    }
    Ok(())
}

/// The exit code for work that was left with these statuses.
pub fn exit_for(statuses: impl IntoIterator<Item = TicketStatus>) -> Exit {
    statuses.into_iter().fold(Exit::Done, |exit, status| match status {
        TicketStatus::Error | TicketStatus::Cancelled => Exit::Failed,
        _ if status == TicketStatus::Done || exit == Exit::Failed => exit,
        _ => Exit::Waiting,
    })
}
