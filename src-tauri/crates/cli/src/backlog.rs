//! `orchai backlog`

use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{BacklogTicket, CostEstimate};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    /// Only tickets that have these words in their title or description, whatever their case and accents
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    search: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Queue tickets of the backlog
    Queue {
        /// Their numbers or addresses
        #[arg(required = true, value_name = "TICKET", value_delimiter = ',')]
        tickets: Vec<String>,
    },
}

pub async fn run(session: &Session, Arguments { search, command }: Arguments) -> Result<Exit> {
    let (api, project) = (&session.api, session.project()?.id);
    match command {
        None => {
            let tickets = api.list_backlog(&project, search.as_deref().unwrap_or_default())?;
            session.print(&tickets, |tickets| match tickets.as_slice() {
                [] if search.is_some() => "No ticket of the backlog matches. Try fewer words.".to_owned(),
                [] => "The backlog is empty, as of the last poll.".to_owned(),
                tickets => describe(tickets),
            });
        }
        Some(Command::Queue { mut tickets }) => {
            tickets.retain(|name| !name.trim().is_empty());
            session.print(&api.queue_backlog(api.find_in_backlog(&project, &tickets)?).await?, |queued| {
                let numbers: Vec<_> = queued.iter().map(|ticket| ticket.artifact_id.as_str()).collect();
                format!("Queued: {}. Run `orchai run`, or open the window, to work on them.", numbers.join(", "))
            });
        }
    }
    Ok(Exit::Done)
}

fn describe(tickets: &[BacklogTicket]) -> String {
    let rows = tickets.iter().map(|ticket| {
        let priority = ticket.priority.clone().unwrap_or_default();
        let sweep = ticket.sweep.as_ref().map(crate::display::investigations::sweep_result).unwrap_or_default();
        [ticket.artifact_id.clone(), priority, ticket.assignees.join(", "), sweep, output::title(&ticket.title)]
    });
    let cost = match tickets.first().and_then(|ticket| ticket.estimate) {
        Some(CostEstimate { usd, lowest_usd, highest_usd, tickets: past }) => format!(
            "A ticket costs about ${usd:.2} (from ${lowest_usd:.2} to ${highest_usd:.2}, over the last {past}), and all of these about ${:.2}.",
            usd * tickets.len() as f64
        ),
        None => "There is no estimate of cost until a ticket has ended with a known cost.".to_owned(),
    };
    let table = output::table(["TICKET", "PRIORITY", "ASSIGNEE", "SWEEP", "TITLE"], rows);
    format!(
        "{table}\n\n{cost}\nQueue some with `orchai backlog queue TICKET...`, or see which still reproduce with `orchai sweep`."
    )
}
