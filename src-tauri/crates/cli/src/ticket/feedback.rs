//! `orchai ticket feedback`

use super::Queued;
use crate::exit::Exit;
use crate::request::text_or_stdin;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::LineComment;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    queued: Queued,
    /// What to change, or your answer; `-` reads it from stdin
    #[arg(required_unless_present = "comments")]
    text: Option<String>,
    /// A comment on one line of the fix, or on a range such as 12-15; repeatable
    #[arg(long = "on", value_name = "FILE:LINE:TEXT", value_parser = line_comment)]
    comments: Vec<LineComment>,
}

pub async fn run(session: &Session, Arguments { queued, text, comments }: Arguments) -> Result<Exit> {
    let text = text_or_stdin(text.unwrap_or_default())?;
    queued.after(session, async |ticket| session.api.send_feedback(&ticket.id, &text, comments).await).await
}

fn line_comment(text: &str) -> Result<LineComment, &'static str> {
    const FORM: &str = "write it as in `src/total.js:12: round once, at the end`";
    let [path, line, body] = text.splitn(3, ':').map(str::trim).collect::<Vec<_>>()[..] else { return Err(FORM) };
    let number = |text: &str| text.trim().parse().map_err(|_| FORM);
    let (start, line) = line.split_once('-').map_or((None, line), |(start, end)| (Some(start), end));
    Ok(LineComment {
        path: path.trim_start_matches("./").to_owned(),
        line: Some(number(line)?),
        start_line: start.map(number).transpose()?,
        old_side: false,
        body: body.to_owned(),
    })
}
