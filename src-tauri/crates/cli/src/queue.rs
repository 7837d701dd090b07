//! `orchai queue`

use crate::display;
use crate::exit::Exit;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{QueueStatus, TicketWait, ticket_label};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Let running steps end, and start no other
    Pause,
    /// Start steps again
    Resume,
    /// Move a ticket to the front
    Front { ticket: String },
}

pub fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    match arguments.action {
        Some(Action::Pause) => session.api.pause_queue()?,
        Some(Action::Resume) => session.api.resume_queue()?,
        Some(Action::Front { ticket }) => _ = session.api.move_ticket_to_front(&session.ticket(&ticket)?.id)?,
        None => {}
    }
    session.print(&session.api.get_queue_status()?, describe);
    Ok(Exit::Done)
}

pub fn describe(status: &QueueStatus) -> String {
    let mut lines: Vec<_> = status.pauses.iter().map(|pause| format!("Paused. {}", pause.message())).collect();
    let tickets = [status.running.as_slice(), &status.pending].concat();
    let (running, queued) = (status.unlisted_running, status.unlisted_pending);
    let is_empty = tickets.is_empty() && running + queued == 0;
    lines.extend(is_empty.then(|| "The queue is empty.".to_owned()));
    lines.extend((!tickets.is_empty()).then(|| display::table(&tickets)));
    if let more @ 1.. = status.pending_count as usize - status.pending.len() {
        lines.push(format!("and {more} more"));
    }
    if running + queued > 0 {
        lines.push(format!("Further candidates, bisects and runs of a trial: {running} running, {queued} queued."));
    }
    for TicketWait { ticket_id, waits_for } in &status.waits {
        let ticket = tickets.iter().find(|ticket| ticket.id == *ticket_id);
        lines.extend(ticket.map(|ticket| format!("{} waits for {waits_for}.", ticket_label(&ticket.artifact_id))));
    }
    if !is_empty && !status.engine_running {
        lines.push("Nothing is working on it. Run `orchai run`, or open the window.".to_owned());
    }
    lines.push(format!("Spent today: {}", status.spend_today));
    lines.join("\n")
}
