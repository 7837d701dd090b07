//! Prints a list of tickets, one on each line.

use crate::output;
use orchai_core::model::{Outcome, Question, Ticket, Tracking, Triage};

pub fn table(tickets: &[Ticket]) -> String {
    let rows = tickets.iter().map(|ticket| {
        let evidence = ticket.evidence.map(|level| level.in_words().to_owned()).unwrap_or_default();
        let date = output::local_time(ticket.processed_at.unwrap_or(ticket.detected_at));
        let Triage { priority, assignees, diff_size, .. } = &ticket.triage;
        let size = diff_size.map(|size| format!("+{} -{}", size.additions, size.deletions)).unwrap_or_default();
        let (priority, title) = (priority.clone().unwrap_or_default(), output::title(&ticket.title));
        [ticket.artifact_id.clone(), status_text(ticket), evidence, priority, assignees.join(", "), size, date, title]
    });
    output::table(["TICKET", "STATUS", "EVIDENCE", "PRIORITY", "ASSIGNEE", "SIZE", "DATE", "TITLE"], rows)
}

pub fn status_text(ticket: &Ticket) -> String {
    let question = ticket.question.map(|question| match question {
        Question::UntrustedReporter => "its reporter is not trusted",
        Question::NeedInfo => "the analyst has a question",
        Question::TooBig => "too big for one fix",
        Question::NoVerdict => "no verdict",
        Question::Blocked => "the developer was kept from its work",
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
        (Outcome::Investigated, _) => ticket.reproduction.map_or("no fix asked for", |it| it.in_words()).to_owned(),
        (outcome, _) => outcome.to_string().replace('_', " "),
    });
    let details = [
        outcome,
        question.map(String::from),
        departure.map(|it| it.to_string()),
        stale.then(|| "stale".to_owned()),
        ticket.triage.conflicts_with_base.then(|| "conflicts with the base".to_owned()),
        ticket.triage.snoozed_until.map(|until| format!("snoozed until {}", output::local_time(until))),
    ];
    [ticket.status.to_string()].into_iter().chain(details.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}
