//! Works on one ticket and its subtasks, or watches another process do so, and prints it.

use crate::exit::Exit;
use crate::live::Live;
use crate::session::Session;
use crate::{display, output};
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
    Ok(match display::show(session, id)?.status {
        TicketStatus::Done => Exit::Done,
        TicketStatus::Error | TicketStatus::Cancelled => Exit::Failed,
        _ => Exit::Waiting,
    })
}
