//! `orchai digest`

use crate::exit::Exit;
use crate::session::Session;
use orchai_core::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// Cover this long, such as 12h, or from this day on [default: since you last looked, or else one day]
    #[arg(long, value_name = "DURATION")]
    since: Option<String>,
    /// Count this as having looked, so that the next digest starts now
    #[arg(long)]
    mark_seen: bool,
    /// Also send the digest of all projects to Telegram and to the webhook, whichever are set up
    #[arg(long)]
    send: bool,
}

pub async fn run(session: &Session, Arguments { since, mark_seen, send }: Arguments) -> Result<Exit> {
    let api = &session.api;
    let project = session.options.project.as_ref().map(|_| session.project()).transpose()?;
    let digest = api.get_digest(project.as_ref().map(|project| &project.id), since.clone())?;
    if send {
        api.send_digest(since).await?;
    }
    if mark_seen {
        api.mark_digest_seen()?;
    }
    session.print(&digest, |digest| digest.to_text(usize::MAX));
    Ok(Exit::Done)
}
