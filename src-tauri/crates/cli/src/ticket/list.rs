//! `orchai ticket list`

use crate::display::table;
use crate::exit::Exit;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{TicketFilter, TicketOrder, TicketStatus};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only tickets with this status; several are separated by commas
    #[arg(long = "status", value_name = "STATUS", value_delimiter = ',', value_parser = TicketStatus::parse)]
    statuses: Vec<TicketStatus>,
    /// Only tickets that have these words in their text or reports, whatever their case and accents
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    search: Option<String>,
    /// Put proven fixes first
    #[arg(long)]
    by_evidence: bool,
}

pub fn run(session: &Session, Arguments { statuses, search, by_evidence }: Arguments) -> Result<Exit> {
    let order = if by_evidence { TicketOrder::Evidence } else { TicketOrder::Relevance };
    let filter = TicketFilter { statuses, search: search.unwrap_or_default(), order, ..TicketFilter::default() };
    session.print(&session.api.list_processed_tickets(session.project_if_clear()?.as_ref(), &filter)?, |tickets| match tickets.as_slice() {
        [] if !filter.search.trim().is_empty() => "No ticket matches. Try fewer words.".to_owned(),
        [] if filter.statuses.is_empty() => "There are no tickets. Watch a tracker with `orchai tracker add`, or type one with `orchai solve --title`.".to_owned(),
        [] => "No ticket has that status.".to_owned(),
        tickets => table(tickets),
    });
    Ok(Exit::Done)
}
