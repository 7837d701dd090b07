//! Tells the user what happened: a row for the notification centre, and for some an alert on the desktop.

pub mod desktop;

use crate::error::Result;
use crate::model::{
    Attempt, AttemptState, DropReason, EvidenceLevel, Outcome, Question, TicketProcessingDone, TicketProcessingError,
};
use crate::model::{
    Event, NewTicketsDetected, Notification, NotificationId, NotificationKind, ProjectId, Ticket, TicketId, Timestamp,
    TrackerId,
};
use crate::model::{cut, one_line};
use crate::store::{Db, events, notifications, tickets};
use crate::telegram;
use crate::workflow::Notice;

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

/// Tells the user something about an attempt, whose change is already stored.
pub fn about_attempt(db: &Db, attempt: &Attempt, notice: Notice) -> Result<()> {
    use NotificationKind::{AnalysisDone, Error, FixReady, NewTicket};
    let ticket = &tickets::get(db, &attempt.ticket_id)?;
    let note = |kind, message: &str| notifications::insert(db, about(ticket, kind, message), false);
    let alert = |kind, message: &str| announce(db, ticket, attempt, kind, message, true);
    match notice {
        Notice::Ended if ticket.chosen_attempt_id == attempt.id => ticket_ended(db, ticket, attempt),
        Notice::Ended => note(AnalysisDone, &format!("Attempt {} has ended.", attempt.number)),
        Notice::AnalysisDone => note(AnalysisDone, &with_summary("Analysed, and being fixed.", ticket)),
        Notice::Reopened => note(NewTicket, "It was reopened."),
        Notice::Dropped(DropReason::Closed) => note(AnalysisDone, "It was closed on its tracker. Its work is kept."),
        Notice::Dropped(DropReason::Deleted) => note(AnalysisDone, "It is gone from its tracker. Its work is kept."),
        Notice::Dropped(DropReason::Unmatched) => {
            note(AnalysisDone, "It no longer matches the filter. Its work is kept.")
        }
        Notice::ApprovalWanted => alert(FixReady, "Its pull request waits for approval to land."),
        Notice::CommentHeld => alert(
            AnalysisDone,
            "Its reporter commented on the pull request. No agent gets that until you start the ticket.",
        ),
        Notice::CiNeedsPerson => alert(Error, "CI on its pull request was cancelled, or waits for approval."),
    }
}

/// Announces where the engine left a ticket.
fn ticket_ended(db: &Db, ticket: &Ticket, attempt: &Attempt) -> Result<()> {
    use NotificationKind::{AnalysisDone, Error, FixReady};
    let state = &attempt.state;
    let summed_up = |lead| with_summary(lead, ticket);
    let (kind, message) = match state {
        AttemptState::Failed(error) => (Error, error.to_string()),
        AttemptState::Done(Outcome::FixReady) => match ticket.evidence {
            Some(EvidenceLevel::Proven) => (FixReady, summed_up("A proven fix is ready.")),
            Some(EvidenceLevel::ChecksPass) => (FixReady, summed_up("A fix is ready, and the checks pass.")),
            Some(EvidenceLevel::ChecksFail) => (FixReady, summed_up("A fix is ready, but the checks fail.")),
            Some(EvidenceLevel::Unchecked) | None => (FixReady, summed_up("A fix is ready, unchecked.")),
        },
        AttemptState::Done(Outcome::NoChange) => (AnalysisDone, summed_up("Nothing was changed.")),
        AttemptState::NeedsInput(Question::NeedInfo) => (AnalysisDone, summed_up("The analyst has a question.")),
        AttemptState::NeedsInput(Question::Blocked) => (Error, summed_up("The developer was kept from its work.")),
        AttemptState::NeedsInput(Question::TooBig) => (AnalysisDone, summed_up("It is too big for one fix.")),
        AttemptState::NeedsInput(Question::NoVerdict) => {
            (AnalysisDone, "The analyst gave no verdict. Read its report and decide.".to_owned())
        }
        AttemptState::NeedsInput(Question::CostCap) => {
            (Error, "It has reached the cost cap. Let it go on, or cancel it.".to_owned())
        }
        AttemptState::Done(Outcome::PullRequest) => (FixReady, summed_up("Its pull request is ready for review.")),
        AttemptState::Done(Outcome::Merged) if ticket.parent_id.is_some() => (FixReady, summed_up("It has landed.")),
        AttemptState::Done(Outcome::Merged) => (FixReady, "Its pull request was merged.".to_owned()),
        AttemptState::NeedsInput(Question::Plan) => (AnalysisDone, summed_up("Its plan waits for your approval.")),
        AttemptState::NeedsInput(Question::Approval) => (FixReady, summed_up("It waits for your approval to land.")),
        AttemptState::NeedsInput(Question::Subtasks) => {
            (AnalysisDone, "Its subtasks need you: none can go on.".to_owned())
        }
        // The user brought these about, or need do nothing.
        AttemptState::NeedsInput(Question::Conflict | Question::UntrustedReporter | Question::Held)
        | AttemptState::Done(Outcome::Applied | Outcome::Discarded | Outcome::TakenElsewhere)
        | AttemptState::Queued
        | AttemptState::Waiting
        | AttemptState::Running(_)
        | AttemptState::Dropped(_)
        | AttemptState::Cancelled => return Ok(()),
    };
    let is_a_result = matches!(state, AttemptState::Done(Outcome::FixReady | Outcome::PullRequest));
    let message = if is_a_result && !attempt.policy.unmet_requests().is_empty() {
        format!("The integrator is not satisfied. {message}")
    } else {
        message
    };
    let ticket_id = ticket.id.clone();
    if let AttemptState::Failed(error) = state {
        events::record(db, &Event::TicketProcessingError(TicketProcessingError { ticket_id, error: error.clone() }))?;
    } else if let AttemptState::Done(_) = state {
        events::record(db, &Event::TicketProcessingDone(TicketProcessingDone { ticket_id }))?;
    }
    // A parent speaks up for its subtasks when they need the user.
    announce(db, ticket, attempt, kind, &message, ticket.parent_id.is_none())
}

fn announce(
    db: &Db,
    ticket: &Ticket,
    attempt: &Attempt,
    kind: NotificationKind,
    message: &str,
    alert: bool,
) -> Result<()> {
    let pull = attempt.delivery.pull_request.as_ref().map(|pull| pull.url.clone());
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
