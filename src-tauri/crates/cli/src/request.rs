//! The arguments that name a ticket, or type one in, and choose its branch.

use crate::session::Session;
use orchai_core::message::msg;
use orchai_core::model::Project;
use orchai_core::model::{BranchChoice, Handling, Ticket, TicketRequest};
use orchai_core::{Error, ErrorCode, Result};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["url", "title"]).required(true))]
pub struct TicketArguments {
    /// The ticket's address as the browser shows it, or a ticket that Orchai has
    #[arg(value_name = "ISSUE_URL",  conflicts_with_all = ["title", "body"])]
    url: Option<String>,
    /// Type a ticket in instead
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// Its description, in Markdown; `-` reads it from stdin
    #[arg(long, allow_hyphen_values = true)]
    body: Option<String>,
}

impl TicketArguments {
    /// The project that the ticket is in, or will be in.
    pub fn project(&self, session: &Session) -> Result<Project> {
        match self.url.as_ref().filter(|name| !name.contains('/')) {
            Some(name) => session.api.get_project(&session.ticket(name)?.project_id),
            None => session.project(),
        }
    }

    pub async fn queue(self, session: &Session, handling: Handling) -> Result<Ticket> {
        let request = match self.url {
            Some(name) if !name.contains('/') => {
                return session.api.handle_ticket(&session.ticket(&name)?.id, handling).await;
            }
            Some(url) => TicketRequest::Url { url },
            None => TicketRequest::Typed {
                title: self.title.unwrap_or_default(),
                body: text_or_stdin(self.body.unwrap_or_default())?,
            },
        };
        session.api.queue_ticket(&session.project()?.id, request, handling).await
    }
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct BranchArguments {
    /// The branch that the work starts from and lands on
    #[arg(long, value_name = "BRANCH")]
    base_branch: Option<String>,
    /// Use the branch that the parent issue already has
    #[arg(long)]
    use_base_issue_branch: bool,
    /// Use the parent issue's branch if it has one, or else continue as without this option
    #[arg(long)]
    auto_use_base_issue_branch: bool,
}

impl BranchArguments {
    pub fn choice(self) -> BranchChoice {
        match self.base_branch {
            Some(name) => BranchChoice::Named { name },
            None if self.use_base_issue_branch || self.auto_use_base_issue_branch => {
                BranchChoice::OfIssue { or_default: self.auto_use_base_issue_branch }
            }
            None => BranchChoice::Default,
        }
    }
}

pub fn text_or_stdin(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    std::io::read_to_string(std::io::stdin()).map_err(|cause| {
        Error::io(msg!("action-read", name = "stdin"), cause)
            .with_code(ErrorCode::InvalidInput)
            .with_hint(msg!("cli-stdin-hint"))
    })
}
