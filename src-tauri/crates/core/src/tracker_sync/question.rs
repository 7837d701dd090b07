//! Posts the analyst's question on the ticket, for its reporter to answer there.

use super::remote::Attachments;
use super::session::{Occasion, Session};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Action, NoteKind, Ticket};
use crate::store::events;
use crate::transitions;
use crate::workflow::actions;

/// Posts `text` exactly once. Nothing is posted if the ticket has been answered or closed meanwhile.
pub async fn post_question(cx: &Context, ticket: &Ticket, text: &str) -> Result<()> {
    let gone = || Error::not_found(msg!("item-ticket-on-tracker", id = ticket.artifact_id));
    let session = Session::begin(cx, ticket, Occasion::Question).await?.ok_or_else(gone)?;
    let reading = session.read(Attachments::Skip).await?.ok_or_else(gone)?;
    let snapshot = cx.store.read(|db| transitions::of_chosen(db, &ticket.id))?;
    // The reading may have found the comment of an earlier try, whose reply was lost.
    if !snapshot.question_was_sent() {
        actions::require(Action::AskReporter, &snapshot)?;
        session.post(&reading.remote, NoteKind::Question, Some(snapshot.question_to_report()), text).await?;
    }
    cx.store.write(|db| events::ticket_changed(db, &ticket.id))
}
