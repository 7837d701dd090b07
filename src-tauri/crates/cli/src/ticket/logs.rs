//! `orchai ticket logs` and `orchai ticket prompt`

use crate::exit::Exit;
use crate::live::Live;
use crate::session::Session;
use orchai_core::message::msg;
use orchai_core::model::{Activity, Step, Ticket};
use orchai_core::{Error, Result};
use serde::Serialize;

#[derive(clap::Args)]
pub struct Arguments {
    ticket: String,
    /// Only the step with this number in `ticket show`
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Continue showing output, on stderr, until the ticket stops
    #[arg(long, short)]
    follow: bool,
}

#[derive(Serialize)]
struct StepLog {
    number: usize,
    #[serde(flatten)]
    step: Step,
    activities: Vec<Activity>,
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let ticket = session.ticket(&arguments.ticket)?;
    let live = arguments.follow.then(|| Live::start(session, Some(ticket.id.clone()), false)).transpose()?;
    let mut logs = Vec::new();
    for (number, step) in numbered_steps(session, &ticket, arguments.step)? {
        let activities = session.api.get_step_log(&step.id)?.into_iter().flat_map(|batch| batch.activities).collect();
        logs.push(StepLog { number, step, activities });
    }
    session.print(&logs, |logs| {
        let section = |StepLog { number, step, activities }: &StepLog| {
            let lines: String = activities.iter().map(|activity| format!("{activity}\n")).collect();
            format!("== {number}. {} ({})\n{lines}", step.kind.label(), step.status)
        };
        if logs.is_empty() { "No step has run yet.".to_owned() } else { logs.iter().map(section).collect() }
    });
    if let Some(mut live) = live {
        live.until(|| Ok(!session.api.get_ticket(&ticket.id)?.status.is_open())).await?;
    }
    Ok(Exit::Done)
}

pub fn prompt(session: &Session, ticket: &Ticket, number: Option<usize>) -> Result<Exit> {
    for (_, step) in numbered_steps(session, ticket, number)?.iter().rev() {
        if let Some(prompt) = session.api.get_step_prompt(&step.id)? {
            session.print(&prompt, String::clone);
            return Ok(Exit::Done);
        }
    }
    Err(Error::wrong_state(msg!("cli-no-prompt"), msg!("cli-no-prompt-hint")))
}

fn numbered_steps(session: &Session, ticket: &Ticket, only: Option<usize>) -> Result<Vec<(usize, Step)>> {
    let steps = session.api.get_ticket_result(&ticket.id)?.steps;
    if let Some(number) = only.filter(|number| !(1..=steps.len()).contains(number)) {
        return Err(Error::invalid(msg!("cli-no-step", ticket = ticket.artifact_id, number), msg!("cli-no-step-hint")));
    }
    Ok((1..).zip(steps).filter(|(number, _)| only.is_none_or(|only| only == *number)).collect())
}
