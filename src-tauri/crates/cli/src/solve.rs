//! `orchai solve`

use crate::exit::Exit;
use crate::follow::work_and_print;
use crate::output;
use crate::request::{BranchArguments, TicketArguments};
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{BranchChoice, Handling};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    ticket: TicketArguments,
    #[command(flatten)]
    branch: BranchArguments,
    /// End with a pull request on the project's forge, instead of a local fix
    #[arg(long, visible_alias = "orchestrate")]
    pull_request: bool,
    /// Wait through pauses and questions instead of exiting with 3, and act on a pull request's feedback until it ends
    #[arg(long)]
    watch: bool,
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let branch = arguments.branch.choice();
    let may_fall_back = branch == BranchChoice::OfIssue { or_default: true };
    let ticket =
        arguments.ticket.queue(session, Handling::Fix { branch, pull_request: arguments.pull_request }).await?;
    if may_fall_back && session.api.get_ticket_result(&ticket.id)?.route.branch.is_none() {
        output::progress("The ticket is no Architect's sub-issue, so it starts from the project's base.");
    }
    work_and_print(session, &ticket.id, arguments.watch, None).await
}
