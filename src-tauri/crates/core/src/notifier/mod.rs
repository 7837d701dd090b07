//! Tells the user what happened: a row for the notification centre, and for some an alert on the desktop.

pub mod desktop;

use crate::error::Result;
use crate::model::{DropReason, EvidenceLevel, Outcome, Question, TicketProcessingDone, TicketProcessingError};
use crate::model::{
    Event, NewTicketsDetected, Notification, NotificationId, NotificationKind, ProjectId, Ticket, TicketId, Timestamp,
    TrackerId,
};
use crate::model::{cut, one_line};
use crate::store::tickets::Standing;
use crate::store::{Db, attempts, events, notifications, subtasks, tickets};
use crate::telegram;

/// Announces the tickets that one poll queued, with one notification however many they are.
pub fn new_tickets(db: &Db, project_id: &ProjectId, tracker_id: Option<&TrackerId>, ids: &[TicketId]) -> Result<()> {
    const NAMED: usize = 3;
    if ids.is_empty() {
        return Ok(());
    }
    let detected =
        NewTicketsDetected { project_id: project_id.clone(), tracker_id: tracker_id.cloned(), count: ids.len() as u32 };
    events::record(db, &Event::NewTicketsDetected(detected))?;
    let named = ids.iter().take(NAMED).map(|id| tickets::get(db, id)).collect::<Result<Vec<_>>>()?;
    let notification = match named.as_slice() {
        [only] => about(only, NotificationKind::NewTicket, "New ticket"),
        several => {
            let titles = several.iter().map(heading).collect::<Vec<_>>().join(", ");
            let message = if ids.len() > NAMED { format!("{titles} and {} more", ids.len() - NAMED) } else { titles };
            notification(project_id, NotificationKind::NewTicket, format!("{} new tickets", ids.len()), &message)
        }
    };
    notifications::insert(db, notification, false)
}

/// Alerts the user to a problem that belongs to no ticket, such as a refused credential.
pub fn problem(db: &Db, project_id: &ProjectId, title: &str, message: &str) -> Result<()> {
    telegram::enqueue(db, &format!("{title}\n{message}"))?;
    notifications::insert(db, notification(project_id, NotificationKind::Error, title.to_owned(), message), true)
}

/// Notes that the analyst asks for a fix. The work goes on, so there is no alert.
pub fn analysis_done(db: &Db, id: &TicketId) -> Result<()> {
    let ticket = tickets::get(db, id)?;
    notifications::insert(
        db,
        about(&ticket, NotificationKind::AnalysisDone, &with_summary("Analysed, and being fixed.", &ticket)),
        false,
    )
}

/// Notes that a ticket with work on it is no longer wanted.
pub fn ticket_departed(db: &Db, ticket: &Ticket, departure: DropReason) -> Result<()> {
    let message = match departure {
        DropReason::Closed => "It was closed on its tracker. Its work is kept.",
        DropReason::Deleted => "It is gone from its tracker. Its work is kept.",
        DropReason::Unmatched => "It no longer matches the filter. Its work is kept.",
    };
    notifications::insert(db, about(ticket, NotificationKind::AnalysisDone, message), false)
}

pub fn ticket_reopened(db: &Db, id: &TicketId) -> Result<()> {
    notifications::insert(db, about(&tickets::get(db, id)?, NotificationKind::NewTicket, "It was reopened."), false)
}

/// Announces where the engine left a ticket.
pub fn ticket_ended(db: &Db, id: &TicketId, standing: &Standing) -> Result<()> {
    use NotificationKind::{AnalysisDone, Error, FixReady};
    let ticket = tickets::get(db, id)?;
    let summed_up = |lead| with_summary(lead, &ticket);
    let (kind, message) = match standing {
        Standing::Failed(error) => (Error, error.to_string()),
        Standing::Done(Outcome::FixReady) => match ticket.evidence {
            Some(EvidenceLevel::Proven) => (FixReady, summed_up("A proven fix is ready.")),
            Some(EvidenceLevel::ChecksPass) => (FixReady, summed_up("A fix is ready, and the checks pass.")),
            Some(EvidenceLevel::ChecksFail) => (FixReady, summed_up("A fix is ready, but the checks fail.")),
            Some(EvidenceLevel::Unchecked) | None => (FixReady, summed_up("A fix is ready, unchecked.")),
        },
        Standing::Done(Outcome::NoChange) => (AnalysisDone, summed_up("Nothing was changed.")),
        Standing::NeedsInput(Question::NeedInfo) => (AnalysisDone, summed_up("The analyst has a question.")),
        Standing::NeedsInput(Question::Blocked) => (Error, summed_up("The developer was kept from its work.")),
        Standing::NeedsInput(Question::TooBig) => (AnalysisDone, summed_up("It is too big for one fix.")),
        Standing::NeedsInput(Question::NoVerdict) => {
            (AnalysisDone, "The analyst gave no verdict. Read its report and decide.".to_owned())
        }
        Standing::NeedsInput(Question::CostCap) => {
            (Error, "It has reached the cost cap. Let it go on, or cancel it.".to_owned())
        }
        Standing::Done(Outcome::PullRequest) => (FixReady, summed_up("Its pull request is ready for review.")),
        Standing::Done(Outcome::Merged) if ticket.parent_id.is_some() => (FixReady, summed_up("It has landed.")),
        Standing::Done(Outcome::Merged) => (FixReady, "Its pull request was merged.".to_owned()),
        Standing::NeedsInput(Question::Plan) => (AnalysisDone, summed_up("Its plan waits for your approval.")),
        Standing::NeedsInput(Question::Approval) => (FixReady, summed_up("It waits for your approval to land.")),
        Standing::NeedsInput(Question::Subtasks) => (AnalysisDone, "Its subtasks need you: none can go on.".to_owned()),
        // The user brought these about, or need do nothing.
        Standing::NeedsInput(Question::Conflict | Question::UntrustedReporter | Question::Held)
        | Standing::Done(Outcome::Applied | Outcome::Discarded | Outcome::TakenElsewhere)
        | Standing::Open(_)
        | Standing::Cancelled => return Ok(()),
    };
    let is_a_result = matches!(standing, Standing::Done(Outcome::FixReady | Outcome::PullRequest));
    let message = if is_a_result && !attempts::current(db, id)?.progress.unmet_requests().is_empty() {
        format!("The integrator is not satisfied. {message}")
    } else {
        message
    };
    let ticket_id = id.clone();
    if let Standing::Failed(error) = standing {
        events::record(db, &Event::TicketProcessingError(TicketProcessingError { ticket_id, error: error.clone() }))?;
    } else if let Standing::Done(_) = standing {
        events::record(db, &Event::TicketProcessingDone(TicketProcessingDone { ticket_id }))?;
    }
    // A parent speaks up for its subtasks when they need the user.
    announce(db, &ticket, kind, &message, ticket.parent_id.is_none())
}

/// For a subtask on GitHub. Its parent goes on waiting too, and says nothing.
pub fn approval_wanted(db: &Db, ticket: &Ticket) -> Result<()> {
    announce(db, ticket, NotificationKind::FixReady, "Its pull request waits for approval to land.", true)
}

pub fn comment_held(db: &Db, ticket: &Ticket) -> Result<()> {
    let message = "Its reporter commented on the pull request. No agent gets that until you start the ticket.";
    announce(db, ticket, NotificationKind::AnalysisDone, message, true)
}

pub fn ci_needs_person(db: &Db, ticket: &Ticket) -> Result<()> {
    let message = "CI on its pull request was cancelled, or waits for approval.";
    announce(db, ticket, NotificationKind::Error, message, true)
}

fn announce(db: &Db, ticket: &Ticket, kind: NotificationKind, message: &str, alert: bool) -> Result<()> {
    let pull = subtasks::route(db, &ticket.id)?.pull.map(|pull| pull.url);
    let link = pull.or(tickets::content(db, &ticket.id)?.url).unwrap_or_default();
    telegram::enqueue(db, format!("{}\n{}\n{link}", heading(ticket), brief(message, 1000)).trim_end())?;
    notifications::insert(db, about(ticket, kind, message), alert)
}

fn with_summary(lead: &str, ticket: &Ticket) -> String {
    format!("{lead} {}", ticket.summary.as_deref().unwrap_or_default())
}

fn about(ticket: &Ticket, kind: NotificationKind, message: &str) -> Notification {
    Notification {
        ticket_id: Some(ticket.id.clone()),
        ..notification(&ticket.project_id, kind, heading(ticket), message)
    }
}

fn notification(project_id: &ProjectId, kind: NotificationKind, title: String, message: &str) -> Notification {
    Notification {
        id: NotificationId::random(),
        project_id: project_id.clone(),
        ticket_id: None,
        kind,
        title,
        message: brief(message, 300),
        read: false,
        created_at: Timestamp::now(),
    }
}

fn heading(ticket: &Ticket) -> String {
    format!("#{} {}", ticket.artifact_id, brief(&ticket.title, 100))
}

fn brief(text: &str, most_chars: usize) -> String {
    cut(&one_line(text), most_chars)
}
