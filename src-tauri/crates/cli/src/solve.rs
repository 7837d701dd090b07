//! `orchai solve`

use crate::candidates::CandidateOptions;
use crate::exit::Exit;
use crate::follow::work_and_print;
use crate::output;
use crate::request::{BranchArguments, TicketArguments};
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::PlannedWork;
use orchai_core::model::{BranchChoice, Handling};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    ticket: TicketArguments,
    #[command(flatten)]
    branch: BranchArguments,
    #[command(flatten)]
    candidates: CandidateOptions,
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
    let project = arguments.ticket.project(session)?;
    let candidates = arguments.candidates.over(&project.settings.candidates)?;
    if candidates.as_ref().unwrap_or(&project.settings.candidates).count != 1 || project.settings.challenger.is_some() {
        session.say_cost(&project.id, PlannedWork::Fix { candidates: candidates.clone() }).await?;
    }
    let handling = Handling::Fix { branch, pull_request: arguments.pull_request, candidates };
    let ticket = arguments.ticket.queue(session, handling).await?;
    if may_fall_back && session.api.get_ticket_result(&ticket.id)?.route.branch.is_none() {
        output::progress("The ticket is no Architect's sub-issue, so it starts from the project's base.");
    }
    work_and_print(session, &ticket.id, arguments.watch, None).await
}
