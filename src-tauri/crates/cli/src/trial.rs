//! `orchai trial`

use crate::cap::Cap;
use crate::exit::Exit;
use crate::session::Session;
use crate::{follow, output};
use orchai_core::message::msg;
use orchai_core::model::{
    AgentScore, AgentSpec, PlannedWork, Proportion, TicketStatus, Trial, TrialRequest, TrialRun, cut,
};
use orchai_core::{Error, Result};
use std::time::Duration;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["last", "commit", "show", "cancel"]).required(true))]
pub struct Arguments {
    /// Replay the base branch's latest N commits that changed both code and tests
    #[arg(long, value_name = "N")]
    last: Option<u32>,
    /// Replay these commits
    #[arg(long, value_name = "REV", num_args = 1..)]
    commit: Vec<String>,
    /// An agent to try; repeat it to compare several [default: the project's]
    #[arg(long)]
    agent: Vec<String>,
    /// Start no further agent once the trial has cost this many dollars
    #[arg(long, value_name = "USD")]
    budget: Option<Cap<f64>>,
    /// Only say what it would cost
    #[arg(long, conflicts_with_all = ["show", "cancel"])]
    dry_run: bool,
    /// Print the report of the latest trial
    #[arg(long)]
    show: bool,
    /// Cancel what is left of the latest trial
    #[arg(long)]
    cancel: bool,
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let (api, project) = (&session.api, session.project()?.id);
    if arguments.show || arguments.cancel {
        let missing = || Error::wrong_state(msg!("cli-no-trial"), msg!("cli-no-trial-hint"));
        let latest = api.list_trials(&project)?.into_iter().next().ok_or_else(missing)?;
        session.print(&if arguments.cancel { api.cancel_trial(&latest.id)? } else { latest }, describe);
        return Ok(Exit::Done);
    }
    let agents = arguments.agent.iter().map(|line| AgentSpec::parse(line)).collect::<Result<_>>()?;
    let request = TrialRequest {
        last: arguments.last.unwrap_or(0),
        commits: arguments.commit,
        agents,
        budget_usd: arguments.budget.and_then(|cap| cap.0),
    };
    let work = PlannedWork::Trial { request: request.clone() };
    if arguments.dry_run {
        session.print(&api.forecast_cost(&project, work).await?, |forecast| forecast.message.to_string());
        return Ok(Exit::Done);
    }
    session.say_cost(&project, work).await?;
    let trial = api.start_trial(&project, request).await?;
    follow::work_on_all(session, &Vec::from_iter(trial.runs.into_iter().map(|run| run.ticket_id))).await?;
    let trial = api.get_trial(&trial.id)?;
    session.print(&trial, describe);
    Ok(follow::exit_for(trial.runs.iter().map(|run| run.status)))
}

fn describe(trial: &Trial) -> String {
    let runs = trial.runs.iter().map(|run| {
        let evidence = run.evidence.map(|level| level.in_words().to_owned()).unwrap_or_default();
        [format!("{:.10}", run.commit), cut(&run.agent, 30), result(run).to_owned(), evidence, cut(&run.title, 60)]
    });
    let unsolved = trial.runs.iter().filter(|run| run.solved != Some(true)).filter_map(|run| {
        Some(format!(
            "{:.10}  {}\n            orchai ticket logs {}\n",
            run.commit,
            run.detail.as_ref()?,
            run.ticket_id
        ))
    });
    let unfinished = "The trial has not ended. Continue it with `orchai run`, or stop it with `orchai trial --cancel`.";
    let sections = [
        output::table(["COMMIT", "AGENT", "RESULT", "EVIDENCE", "TITLE"], runs),
        unsolved.collect::<String>().trim_end().to_owned(),
        Vec::from_iter(trial.agents.iter().map(describe_score)).join("\n\n"),
        trial.message.to_string(),
        if trial.runs.iter().any(|run| run.status.is_open()) { unfinished } else { "" }.to_owned(),
    ];
    Vec::from_iter(sections.into_iter().filter(|section| !section.is_empty())).join("\n\n")
}

fn result(run: &TrialRun) -> &'static str {
    match (run.solved, run.status) {
        (Some(true), _) => "solved",
        (Some(false), _) => "not solved",
        (None, TicketStatus::Done) => "not graded",
        (None, TicketStatus::Cancelled) => "cancelled",
        (None, _) => "not finished",
    }
}

fn describe_score(score: &AgentScore) -> String {
    let time = score.secs.map(|secs| humantime::format_duration(Duration::from_secs(secs.ceil() as u64)));
    let lines = [
        ("Solved", share(score.solved)),
        ("Proven fixes that pass the person's tests", share(score.proven_and_solved)),
        ("Runs where \"proven\" and those tests agree", share(score.agreement)),
        ("Cost", score.spend.to_string()),
        ("Mean time", time.map_or_else(|| "none".to_owned(), |time| time.to_string())),
    ];
    lines.iter().fold(cut(&score.agent, 100), |text, (label, value)| format!("{text}\n  {label:<44}{value}"))
}

fn share(Proportion { count, total, low, high }: Proportion) -> String {
    match total {
        0 => "none to count".to_owned(),
        _ => format!("{count} of {total} ({:.0}% to {:.0}%, with 95% confidence)", low * 100.0, high * 100.0),
    }
}
