//! `orchai architect`

use crate::display;
use crate::exit::Exit;
use crate::follow::work_and_print;
use crate::request::{BranchArguments, TicketArguments};
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{ArchitectOptions, Handling, Question};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    ticket: TicketArguments,
    /// Levels of splitting. Only leaves are coded
    #[arg(long, value_name = "N", default_value_t = ArchitectOptions::default().depth)]
    depth: u32,
    /// How many subtasks each split makes
    #[arg(long, value_name = "N", default_value_t = ArchitectOptions::default().split_by)]
    split_by: u32,
    /// Let the planner choose how many subtasks each split makes, up to this many
    #[arg(long, value_name = "N", conflicts_with = "split_by")]
    split_up_to: Option<u32>,
    /// Put on a sub-issue once it can be worked on
    #[arg(long, default_value_t = ArchitectOptions::default().label)]
    label: String,
    /// Approvals that a subtask needs to land. The reviewer agent counts as one
    #[arg(long, value_name = "N", default_value_t = ArchitectOptions::default().minimum_approvals)]
    minimum_approvals: u32,
    /// Run the subtasks here, instead of leaving them to others
    #[arg(long)]
    orchestrate: bool,
    #[command(flatten)]
    branch: BranchArguments,
    /// Push the work, and end with a pull request. An issue of the project's own repository always does
    #[arg(long)]
    pull_request: bool,
    /// Continue until the final pull request is merged or closed, instead of exiting with 3 when something waits
    #[arg(long)]
    watch: bool,
    /// Requested on the final pull request; repeatable
    #[arg(long = "reviewer", value_name = "LOGIN")]
    reviewers: Vec<String>,
    /// Print the plan and create nothing. The same command without this option then runs that plan
    #[arg(long, conflicts_with = "watch")]
    dry_run: bool,
    /// How many agents run at once [default: from the settings]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(orchai_core::model::MOST_AT_ONCE)))]
    jobs: Option<u32>,
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let Arguments {
        ticket,
        depth,
        split_by,
        split_up_to,
        label,
        minimum_approvals,
        orchestrate,
        branch,
        pull_request,
        watch,
        reviewers,
        dry_run,
        jobs,
    } = arguments;
    let options = ArchitectOptions {
        depth,
        split_by: split_up_to.unwrap_or(split_by),
        planner_chooses_count: split_up_to.is_some(),
        label,
        minimum_approvals,
        orchestrate,
        branch: branch.choice(),
        reviewers,
        review_plan: dry_run,
        pull_request,
    };
    let ticket = ticket.queue(session, Handling::Architect { options: options.cleaned()? }).await?;
    let unplanned = session.api.get_ticket_tree(&ticket.id)?.subtasks.is_empty();
    if dry_run && !unplanned {
        return display::show(session, &ticket.id).map(|_| Exit::Done);
    }
    let exit = work_and_print(session, &ticket.id, watch, jobs).await?;
    Ok(if dry_run && session.api.get_ticket(&ticket.id)?.question == Some(Question::Plan) { Exit::Done } else { exit })
}
