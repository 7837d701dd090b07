//! Commands for talking about a ticket: the comments on its fix, questions about the fix, and questions for its
//! reporter.

use super::Api;
use crate::delivery::Scrubber;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Action, Actor, AttemptId, CancellableTask, CommentThread, Explanation, TicketId, within_limit};
use crate::store::{comments, events};
use crate::{orchestrator, tracker_sync, transitions, worktrees};

const QUESTION_CHARS: usize = 10_000;

impl Api {
    /// The comments of all the attempt's reviews, each on the lines of the fix as it is now.
    pub async fn list_comments(&self, id: &AttemptId) -> Result<Vec<CommentThread>> {
        worktrees::comment_threads(&self.cx, id).await
    }

    pub fn resolve_comment(&self, id: &AttemptId, number: u32, resolved: bool) -> Result<()> {
        self.cx.store.write(|db| {
            let snapshot = transitions::read(db, id)?;
            if !snapshot.has_comment(number) {
                return Err(Error::not_found(msg!("item-comment", number)));
            }
            comments::set_resolved(db, id, number, resolved)?;
            events::ticket_changed(db, &snapshot.ticket.id)
        })
    }

    /// Has an agent answer a question about the ticket's fix. The fix and the ticket's state stay as they are.
    pub async fn ask_about_fix(&self, id: &TicketId, question: &str) -> Result<Explanation> {
        let (question, snapshot) = (checked_question(question)?, self.snapshot_allowing(id, Action::AskAboutFix)?);
        let cancel = self.cancellation.token(CancellableTask::Explanation { ticket_id: id.clone() });
        Box::pin(orchestrator::explain(&self.cx, &snapshot, question, &cancel)).await
    }

    /// The comment that would put the analyst's question to the reporter, without secrets, paths or mentions.
    pub async fn draft_question_for_reporter(&self, id: &TicketId) -> Result<String> {
        let snapshot = self.snapshot_allowing(id, Action::AskReporter)?;
        let scrubber = Scrubber::new(&self.cx.host, &snapshot.project, None).await?;
        Ok(scrubber.clean(snapshot.attempt.summary.as_deref().unwrap_or_default()))
    }

    /// Posts a question on the ticket's tracker, in the user's name. The reporter's answer there starts a new analysis.
    pub async fn ask_reporter(&self, id: &TicketId, text: &str) -> Result<()> {
        let (text, ticket) = (checked_question(text)?, self.snapshot_allowing(id, Action::AskReporter)?.ticket);
        if self.actor != Actor::Person {
            let hint = msg!("ticket-needs-person-hint");
            return Err(Error::new(ErrorCode::Forbidden, msg!("ticket-needs-person", ticket), hint));
        }
        tracker_sync::post_question(&self.cx, &ticket, text).await
    }
}

fn checked_question(typed: &str) -> Result<&str> {
    within_limit(msg!("subject-question"), typed, QUESTION_CHARS)?;
    let empty = || Error::invalid(msg!("question-empty"), msg!("question-empty-hint"));
    Some(typed.trim()).filter(|text| !text.is_empty()).ok_or_else(empty)
}
