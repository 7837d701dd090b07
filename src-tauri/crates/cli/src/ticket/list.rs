//! `orchai ticket list`

use crate::output;
use crate::session::{Exit, Session};
use orchai_core::Result;
use orchai_core::model::{Outcome, Question, Ticket, TicketFilter, TicketOrder, TicketStatus, Tracking};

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

pub fn table(tickets: &[Ticket]) -> String {
    let rows = tickets.iter().map(|ticket| {
        let evidence = ticket.evidence.map(|level| level.to_string().replace('_', " ")).unwrap_or_default();
        let date = output::local_time(ticket.processed_at.unwrap_or(ticket.detected_at));
        [ticket.artifact_id.clone(), standing(ticket), evidence, date, ticket.title.clone()]
    });
    output::table(["TICKET", "STATUS", "EVIDENCE", "DATE", "TITLE"], rows)
}

pub fn standing(ticket: &Ticket) -> String {
    let question = ticket.question.map(|question| match question {
        Question::UntrustedReporter => "its reporter is not trusted",
        Question::NeedInfo => "the analyst has a question",
        Question::TooBig => "too big for one fix",
        Question::NoVerdict => "no verdict",
        Question::Conflict => "a conflict to resolve",
        Question::CostCap => "at its cost cap",
        Question::Plan => "a plan to approve",
        Question::Subtasks => "its subtasks need you",
        Question::Held => "held",
        Question::Approval => "to approve",
    });
    let Tracking { departure, stale, in_base, claim, .. } = &ticket.tracking;
    let outcome = ticket.outcome.map(|outcome| match (outcome, claim) {
        (Outcome::TakenElsewhere, Some(claim)) => format!("taken by {}", claim.name),
        (Outcome::Merged, _) if *in_base => "already in the base".to_owned(),
        (outcome, _) => outcome.to_string().replace('_', " "),
    });
    let details =
        [outcome, question.map(String::from), departure.map(|it| it.to_string()), stale.then(|| "stale".to_owned())];
    [ticket.status.to_string()].into_iter().chain(details.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}
