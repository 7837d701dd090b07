//! `orchai solve`

use crate::live::Live;
use crate::session::{Exit, Session};
use crate::{output, ticket};
use orchai_core::model::{Ticket, TicketId, TicketStatus};
use orchai_core::{Engine, Error, Result, Scope};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    ticket: TicketArguments,
    /// Wait through pauses and questions instead of exiting with 3
    #[arg(long)]
    watch: bool,
}

#[derive(clap::Args)]
pub struct TicketArguments {
    /// The ticket's address, as the browser shows it
    #[arg(value_name = "ISSUE_URL", required_unless_present = "title", conflicts_with_all = ["title", "body"])]
    url: Option<String>,
    /// Type a ticket in instead
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// Its description, in Markdown; `-` reads it from stdin
    #[arg(long, allow_hyphen_values = true)]
    body: Option<String>,
}

impl TicketArguments {
    pub async fn queue(self, session: &Session) -> Result<Ticket> {
        let project = session.project()?;
        match self.url {
            Some(url) => session.api.queue_ticket_url(&project.id, &url).await,
            None => session.api.create_ticket(
                &project.id,
                &self.title.unwrap_or_default(),
                &text_or_stdin(self.body.unwrap_or_default())?,
            ),
        }
    }
}

pub fn text_or_stdin(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    std::io::read_to_string(std::io::stdin())
        .map_err(|cause| Error::invalid(format!("Could not read stdin: {cause}."), "Give it text in UTF-8."))
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let ticket = arguments.ticket.queue(session).await?;
    see_through(session, &ticket.id, arguments.watch).await
}

/// Works on one ticket, or watches another process do so, and prints it.
pub async fn see_through(session: &Session, id: &TicketId, watch: bool) -> Result<Exit> {
    let api = &session.api;
    let live = Live::start(session, Some(id.clone()), watch)?;
    let stopped = || {
        Ok(match api.get_ticket(id)?.status {
            TicketStatus::NeedsInput => !watch,
            status => !status.is_open() || (!watch && api.get_ticket_hold(id)?.is_some()),
        })
    };
    live.work_until(Engine::start(api, Scope::ByHand), stopped).await?;
    if let Some(pause) = api.get_ticket_hold(id)? {
        output::progress(&pause.to_string());
    }
    Ok(match ticket::show(session, id)?.status {
        TicketStatus::Done => Exit::Done,
        TicketStatus::Error | TicketStatus::Cancelled => Exit::Failed,
        _ => Exit::Waiting,
    })
}
