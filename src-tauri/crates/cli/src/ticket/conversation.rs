//! `orchai ticket comments`, `ask` and `ask-reporter`.

use crate::display::describe_comment;
use crate::exit::Exit;
use crate::output;
use crate::request::text_or_stdin;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{CommentThread, Ticket};

#[derive(clap::Args)]
pub struct Comments {
    ticket: String,
    /// First mark the comment with this number as resolved; repeatable
    #[arg(long, value_name = "N", value_delimiter = ',')]
    resolve: Vec<u32>,
    /// First mark the comment with this number as not resolved; repeatable
    #[arg(long, value_name = "N", value_delimiter = ',')]
    reopen: Vec<u32>,
}

#[derive(serde::Serialize)]
struct QuestionForReporter {
    text: String,
    sent: bool,
}

pub async fn comments(session: &Session, Comments { ticket, resolve, reopen }: Comments) -> Result<Exit> {
    let (api, attempt) = (&session.api, session.ticket(&ticket)?.chosen_attempt_id);
    resolve.into_iter().try_for_each(|number| api.resolve_comment(&attempt, number, true))?;
    reopen.into_iter().try_for_each(|number| api.resolve_comment(&attempt, number, false))?;
    session.print(&api.list_comments(&attempt).await?, |threads| match threads.as_slice() {
        [] => "The fix has no comment.".to_owned(),
        threads => threads.iter().map(describe_thread).collect(),
    });
    Ok(Exit::Done)
}

fn describe_thread(CommentThread { number, comment, outdated, reply, resolved, .. }: &CommentThread) -> String {
    let marks = [resolved.then_some(" (resolved)"), outdated.then_some(" (its lines have changed)")];
    let reply = reply.as_ref().map(|reply| format!("\n   Reply: {}", reply.replace('\n', "\n   ")));
    let marks: String = marks.into_iter().flatten().collect();
    format!("{number}. {}{marks}{}\n", describe_comment(comment), reply.unwrap_or_default())
}

pub async fn ask(session: &Session, ticket: &Ticket, question: String) -> Result<Exit> {
    let question = text_or_stdin(question)?;
    output::progress("Asking the agent…");
    session.print(&session.api.ask_about_fix(&ticket.id, &question).await?, |it| it.answer.clone());
    Ok(Exit::Done)
}

pub async fn ask_reporter(session: &Session, ticket: &Ticket, text: Option<String>, send: bool) -> Result<Exit> {
    let draft = session.api.draft_question_for_reporter(&ticket.id).await?;
    let text = text.map_or(Ok(draft), text_or_stdin)?;
    if send {
        session.api.ask_reporter(&ticket.id, &text).await?;
    }
    session.print(&QuestionForReporter { text, sent: send }, |QuestionForReporter { text, sent }| match sent {
        true => format!("Posted on ticket {}. The reporter's answer there starts a new analysis.", ticket.artifact_id),
        false => format!("{text}\n\nNothing was posted. Run this again with --send to post it in your name."),
    });
    Ok(Exit::Done)
}
