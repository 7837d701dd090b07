//! `orchai ticket list`

use crate::display::table;
use crate::exit::Exit;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{InboxPart, Priority, TicketFilter, TicketOrder, TicketStatus};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only tickets with this status; several are separated by commas
    #[arg(long = "status", value_name = "STATUS", value_delimiter = ',', value_parser = TicketStatus::parse)]
    statuses: Vec<TicketStatus>,
    /// Only tickets that have these words in their text or reports, whatever their case and accents
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    search: Option<String>,
    /// Only what needs you now, most important first
    #[arg(long)]
    inbox: bool,
    /// Only tickets that you have not opened in the window since they came to the inbox
    #[arg(long)]
    unread: bool,
    /// Only tickets with this priority: critical, high, medium or low
    #[arg(long, value_name = "LEVEL", value_parser = Priority::parse)]
    priority: Option<Priority>,
    /// Only tickets that are assigned to this name or login
    #[arg(long, value_name = "NAME")]
    assignee: Option<String>,
    /// Only fixes that add and delete at most this many lines
    #[arg(long, value_name = "N")]
    max_lines: Option<u32>,
    /// What to sort on
    #[arg(long, value_name = "KEY", ignore_case = true)]
    sort: Option<Sort>,
    /// Put proven fixes first
    #[arg(long, conflicts_with = "sort")]
    by_evidence: bool,
}

#[derive(Clone, clap::ValueEnum)]
enum Sort {
    Priority,
    Assignee,
    Size,
    Unread,
}

pub fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let Arguments { statuses, search, inbox, unread, priority, assignee, max_lines, sort, by_evidence } = arguments;
    let order = match sort {
        Some(Sort::Priority) => TicketOrder::Priority,
        Some(Sort::Assignee) => TicketOrder::Assignee,
        Some(Sort::Size) => TicketOrder::Size,
        Some(Sort::Unread) => TicketOrder::Unread,
        None if by_evidence => TicketOrder::Evidence,
        None if inbox => TicketOrder::Priority,
        None => TicketOrder::Relevance,
    };
    let is_narrowed = unread || priority.is_some() || assignee.is_some() || max_lines.is_some();
    let filter = TicketFilter {
        statuses,
        search: search.unwrap_or_default(),
        inbox: inbox.then_some(InboxPart::Now),
        unread_only: unread,
        priority,
        assignee,
        max_diff_lines: max_lines,
        order,
        ..TicketFilter::default()
    };
    session.print(&session.api.list_processed_tickets(session.project_if_clear()?.as_ref(), &filter)?, |tickets| match tickets.as_slice() {
        [] if !filter.search.trim().is_empty() => "No ticket matches. Try fewer words.".to_owned(),
        [] if is_narrowed => "No ticket matches.".to_owned(),
        [] if inbox => "Nothing needs you.".to_owned(),
        [] if filter.statuses.is_empty() => "There are no tickets. Watch a tracker with `orchai tracker add`, or type one with `orchai solve --title`.".to_owned(),
        [] => "No ticket has that status.".to_owned(),
        tickets => table(tickets),
    });
    Ok(Exit::Done)
}
