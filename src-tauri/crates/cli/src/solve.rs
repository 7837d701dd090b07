//! `orchai solve`

use crate::live::Live;
use crate::session::{Exit, Session};
use crate::{output, ticket};
use orchai_core::model::{BranchChoice, Handling, Outcome, Ticket, TicketId, TicketRequest, TicketStatus};
use orchai_core::{Engine, Error, Result, Scope};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    ticket: TicketArguments,
    #[command(flatten)]
    branch: BranchArguments,
    /// On a GitHub issue, end with a pull request instead of a local fix
    #[arg(long, visible_alias = "orchestrate")]
    pull_request: bool,
    /// Wait through pauses and questions instead of exiting with 3, and act on a pull request's feedback until it ends
    #[arg(long)]
    watch: bool,
}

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
    pub async fn queue(self, session: &Session, handling: Handling) -> Result<Ticket> {
        let request = match self.url {
            Some(name) if !name.contains('/') => {
                return session.api.handle_ticket(&session.ticket(&name)?.id, handling);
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
    /// The same, or else the default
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
    std::io::read_to_string(std::io::stdin())
        .map_err(|cause| Error::invalid(format!("Could not read stdin: {cause}."), "Give it text in UTF-8."))
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let branch = arguments.branch.choice();
    let may_fall_back = branch == BranchChoice::OfIssue { or_default: true };
    let ticket =
        arguments.ticket.queue(session, Handling::Fix { branch, pull_request: arguments.pull_request }).await?;
    if may_fall_back && session.api.get_ticket_result(&ticket.id)?.route.branch.is_none() {
        output::progress("The ticket is no Architect's sub-issue, so it starts from the project's base.");
    }
    see_through(session, &ticket.id, arguments.watch, None).await
}

/// Works on one ticket and its subtasks, or watches another process do so, and prints it.
pub async fn see_through(session: &Session, id: &TicketId, watch: bool, jobs: Option<u32>) -> Result<Exit> {
    let api = &session.api;
    let live = Live::start(session, Some(id.clone()), watch)?;
    api.look_at_pull_requests().await.unwrap_or_else(|error| output::error(&error));
    let stopped = || {
        let ticket = api.get_ticket(id)?;
        let unfinished = ticket.status.is_open()
            || ticket.status == TicketStatus::NeedsInput
            || ticket.outcome == Some(Outcome::PullRequest);
        Ok(if watch { !unfinished } else { !api.is_moving(id)? })
    };
    live.work_until(Engine::with_limits(api, Scope::ByHand, None, jobs), stopped).await?;
    let tree = api.get_ticket_tree(id)?;
    if let Some(pause) = tree.nodes().iter().find_map(|node| api.get_ticket_hold(&node.ticket.id).transpose()) {
        output::progress(&pause?.to_string());
    }
    Ok(match ticket::show(session, id)?.status {
        TicketStatus::Done => Exit::Done,
        TicketStatus::Error | TicketStatus::Cancelled => Exit::Failed,
        _ => Exit::Waiting,
    })
}
