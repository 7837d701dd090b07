//! `orchai sweep`

use crate::cap::Cap;
use crate::display::investigations::sweep_result;
use crate::exit::Exit;
use crate::session::Session;
use crate::{follow, output};
use orchai_core::Result;
use orchai_core::model::{PlannedWork, Reproduction, SweepRequest, TicketResult};

#[derive(clap::Args)]
pub struct Arguments {
    /// Numbers or addresses [default: the tickets of the backlog that have not been swept]
    #[arg(value_name = "TICKET", value_delimiter = ',')]
    tickets: Vec<String>,
    /// Sweep at most this many tickets
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Start no further agent once the sweep has cost this many dollars
    #[arg(long, value_name = "USD")]
    budget: Option<Cap<f64>>,
    /// Only say what it would cost
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(session: &Session, Arguments { tickets, limit, budget, dry_run }: Arguments) -> Result<Exit> {
    let (api, project) = (&session.api, session.project()?.id);
    let request = SweepRequest { tickets, limit, budget_usd: budget.and_then(|cap| cap.0) };
    let work = PlannedWork::Sweep { request: request.clone() };
    if dry_run {
        session.print(&api.forecast_cost(&project, work).await?, |forecast| forecast.message.to_string());
        return Ok(Exit::Done);
    }
    session.say_cost(&project, work).await?;
    let ids: Vec<_> = api.sweep_tickets(&project, request).await?.into_iter().map(|ticket| ticket.id).collect();
    follow::work_on_all(session, &ids).await?;
    let results = ids.iter().map(|id| api.get_ticket_result(id)).collect::<Result<Vec<_>>>()?;
    session.print(&results, |results| describe(results));
    Ok(follow::exit_for(results.iter().filter_map(|result| Some(result.sweep.as_ref()?.progress.status))))
}

fn describe(results: &[TicketResult]) -> String {
    if results.is_empty() {
        return "There is nothing to sweep. `orchai backlog` shows what earlier sweeps found.".to_owned();
    }
    let rows = results.iter().map(|TicketResult { ticket, sweep, .. }| {
        [ticket.artifact_id.clone(), sweep.as_ref().map(sweep_result).unwrap_or_default(), output::title(&ticket.title)]
    });
    let spend = results.iter().map(|result| result.spend).reduce(|sum, spend| sum + spend).unwrap_or_default();
    let can_be_fixed =
        results.iter().any(|result| result.ticket.reproduction.is_some_and(Reproduction::has_failing_test));
    let next = if can_be_fixed {
        "\nQueue a fix that starts from a ticket's test with `orchai ticket fix TICKET`."
    } else {
        ""
    };
    format!("{}\n\nCost of these tickets so far: {spend}.{next}", output::table(["TICKET", "RESULT", "TITLE"], rows))
}
