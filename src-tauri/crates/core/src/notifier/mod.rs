//! Tells the user what happened: a row for the notification centre, and for some an alert on the desktop.

pub mod desktop;
pub mod digest;

use crate::error::Result;
use crate::message::{Message, msg};
use crate::model::{
    Attempt, AttemptState, DropReason, Event, EvidenceLevel, NewTicketsDetected, Notification, NotificationId,
    NotificationKind, Outcome, ProjectId, Question, Ticket, TicketId, TicketProcessingDone, TicketProcessingError,
    Timestamp, TrackerId, cut, one_line, ticket_label,
};
use crate::model::{BisectView, SweepView};
use crate::services::telegram;
use crate::store::{Db, events, notifications, tickets};
use crate::workflow::Notice;

/// In characters.
const LONGEST_MESSAGE: usize = 300;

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
        [only] => about(only, NotificationKind::NewTicket, &msg!("notify-new-ticket")),
        several => {
            let names = several.iter().map(heading).collect::<Vec<_>>();
            let message = if ids.len() > NAMED {
                msg!("list-with-more", names, count = ids.len() - NAMED)
            } else {
                msg!("list", names)
            };
            notification(
                project_id,
                NotificationKind::NewTicket,
                msg!("notify-new-tickets", count = ids.len()),
                &message,
            )
        }
    };
    notifications::insert(db, notification, false)
}

/// Alerts the user to a problem that belongs to no ticket, such as a refused credential.
pub fn problem(db: &Db, project_id: &ProjectId, title: &Message, message: &Message) -> Result<()> {
    telegram::enqueue(db, &format!("{title}\n{message}"))?;
    notifications::insert(db, notification(project_id, NotificationKind::Error, title.clone(), message), true)
}

/// Tells the user something about an attempt, whose change is already stored.
pub fn about_attempt(db: &Db, attempt: &Attempt, notice: Notice) -> Result<()> {
    use NotificationKind::{AnalysisDone, Error, FixReady, NewTicket};
    let ticket = &tickets::get(db, &attempt.ticket_id)?;
    let note = |kind, message: Message| notifications::insert(db, about(ticket, kind, &message), false);
    let alert = |kind, message: Message| announce(db, ticket, attempt, kind, &message, true);
    match notice {
        Notice::Ended if attempt.state.outcome() == Some(Outcome::Investigated) => {
            let result = BisectView::of(attempt).and_then(|view| view.result);
            result.map_or(Ok(()), |result| note(AnalysisDone, result.message))
        }
        Notice::KeptTestPasses => {
            let finding = SweepView::of(attempt).and_then(|view| view.finding);
            finding.map_or(Ok(()), |finding| note(AnalysisDone, finding.message))
        }
        Notice::Ended if ticket.chosen_attempt_id == attempt.id => ticket_ended(db, ticket, attempt),
        Notice::Ended => note(AnalysisDone, msg!("notify-attempt-ended", number = attempt.number)),
        Notice::AnalysisDone => note(AnalysisDone, with_summary(msg!("notify-analysed"), ticket)),
        Notice::Reopened => note(NewTicket, msg!("notify-reopened")),
        Notice::Dropped(DropReason::Closed) => note(AnalysisDone, msg!("notify-closed")),
        Notice::Dropped(DropReason::Deleted) => note(AnalysisDone, msg!("notify-deleted")),
        Notice::Dropped(DropReason::Unmatched) => note(AnalysisDone, msg!("notify-unmatched")),
        Notice::ApprovalWanted => alert(FixReady, msg!("notify-pull-request-approval-needed")),
        Notice::CommentHeld => alert(AnalysisDone, msg!("notify-comment-held")),
        Notice::CiNeedsPerson => alert(Error, msg!("notify-ci-needs-person")),
    }
}

/// Announces where the engine left a ticket.
fn ticket_ended(db: &Db, ticket: &Ticket, attempt: &Attempt) -> Result<()> {
    use NotificationKind::{AnalysisDone, Error, FixReady};
    let state = &attempt.state;
    let summed_up = |lead| with_summary(lead, ticket);
    let (kind, message) = match state {
        AttemptState::Failed(error) => (Error, error.to_message()),
        AttemptState::Done(Outcome::FixReady) => match ticket.evidence {
            Some(EvidenceLevel::Proven) => (FixReady, summed_up(msg!("notify-fix-proven"))),
            Some(EvidenceLevel::ChecksPass) => (FixReady, summed_up(msg!("notify-fix-checks-pass"))),
            Some(EvidenceLevel::ChecksFail) => (FixReady, summed_up(msg!("notify-fix-checks-fail"))),
            Some(EvidenceLevel::Unchecked) | None => (FixReady, summed_up(msg!("notify-fix-unchecked"))),
        },
        AttemptState::Done(Outcome::NoChange) => (AnalysisDone, summed_up(msg!("notify-no-change"))),
        AttemptState::NeedsInput(Question::NeedInfo) => (AnalysisDone, summed_up(msg!("notify-question"))),
        AttemptState::NeedsInput(Question::Blocked) => (Error, summed_up(msg!("notify-developer-blocked"))),
        AttemptState::NeedsInput(Question::TooBig) => (AnalysisDone, summed_up(msg!("notify-too-big"))),
        AttemptState::NeedsInput(Question::NoVerdict) => (AnalysisDone, msg!("notify-no-verdict")),
        AttemptState::NeedsInput(Question::CostCap) => (Error, msg!("notify-cost-cap")),
        AttemptState::Done(Outcome::PullRequest) => (FixReady, summed_up(msg!("notify-pull-request-ready"))),
        AttemptState::Done(Outcome::Merged) if ticket.parent_id.is_some() => {
            (FixReady, summed_up(msg!("notify-landed")))
        }
        AttemptState::Done(Outcome::Merged) => (FixReady, msg!("notify-merged")),
        AttemptState::NeedsInput(Question::Plan) => (AnalysisDone, summed_up(msg!("notify-plan-ready"))),
        AttemptState::NeedsInput(Question::Approval) => (FixReady, summed_up(msg!("notify-approval-needed"))),
        AttemptState::NeedsInput(Question::Subtasks) => (AnalysisDone, msg!("notify-subtasks-stuck")),
        // The user caused these states, or has nothing to do about them.
        AttemptState::NeedsInput(Question::Conflict | Question::UntrustedReporter | Question::Held)
        | AttemptState::Done(Outcome::Applied | Outcome::Discarded | Outcome::TakenElsewhere | Outcome::Investigated)
        | AttemptState::Queued
        | AttemptState::Waiting
        | AttemptState::Running(_)
        | AttemptState::Dropped(_)
        | AttemptState::Cancelled => return Ok(()),
    };
    let is_a_result = matches!(state, AttemptState::Done(Outcome::FixReady | Outcome::PullRequest));
    let message = if is_a_result && !attempt.policy.unmet_requests().is_empty() {
        msg!("notify-integrator-not-satisfied", message)
    } else {
        message
    };
    let ticket_id = ticket.id.clone();
    if let AttemptState::Failed(error) = state {
        events::record(db, &Event::TicketProcessingError(TicketProcessingError { ticket_id, error: error.clone() }))?;
    } else if let AttemptState::Done(_) = state {
        events::record(db, &Event::TicketProcessingDone(TicketProcessingDone { ticket_id }))?;
    }
    // A parent notifies the user on behalf of its subtasks.
    announce(db, ticket, attempt, kind, &message, ticket.parent_id.is_none())
}

fn announce(
    db: &Db,
    ticket: &Ticket,
    attempt: &Attempt,
    kind: NotificationKind,
    message: &Message,
    alert: bool,
) -> Result<()> {
    let pull = attempt.delivery.pull_request.as_ref().map(|pull| pull.url.clone());
    let link = pull.or(tickets::content(db, &ticket.id)?.url).unwrap_or_default();
    telegram::enqueue(db, format!("{}\n{}\n{link}", heading(ticket), brief(message.english(), 1000)).trim_end())?;
    notifications::insert(db, Notification { read: !alert, ..about(ticket, kind, message) }, alert)
}

fn with_summary(lead: Message, ticket: &Ticket) -> Message {
    Message::sentences([lead].into_iter().chain(ticket.summary.as_ref().map(Message::verbatim)))
}

fn about(ticket: &Ticket, kind: NotificationKind, message: &Message) -> Notification {
    Notification {
        ticket_id: Some(ticket.id.clone()),
        ..notification(&ticket.project_id, kind, Message::verbatim(heading(ticket)), message)
    }
}

fn notification(project_id: &ProjectId, kind: NotificationKind, title: Message, message: &Message) -> Notification {
    Notification {
        id: NotificationId::random(),
        project_id: project_id.clone(),
        ticket_id: None,
        kind,
        title,
        message: message.shortened(|text| brief(text, LONGEST_MESSAGE)),
        read: false,
        created_at: Timestamp::now(),
    }
}

fn heading(ticket: &Ticket) -> String {
    format!("{} {}", ticket_label(&ticket.artifact_id), brief(&ticket.title, 100))
}

fn brief(text: &str, most_chars: usize) -> String {
    cut(&one_line(text), most_chars)
}
