//! Makes the feature branch and the planned subtasks: rows first, then their sub-issues. Safe to repeat from any point.

use super::{Failure, StepRun, start_commit};
use crate::delivery::{Forge, summary};
use crate::error::{Error, Result};
use crate::model::one_line;
use crate::model::{
    AnalystVerdict, Architecture, NewTicket, Progress, Route, Stage, Ticket, TicketContent, TicketField, TicketId,
};
use crate::store::{Db, attempts, subtasks, tickets, tracking};
use crate::workflow;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (target, branch) = (run.target().await?, run.feature_branch()?);
    let base = run.unless_cancelled(start_commit(run.cx, run.situation)).await?;
    run.unless_cancelled(target.ensure_branch(branch, &base.commit)).await?;
    run.log.note(format!("Subtasks land on {branch}."));
    run.cx.store.write(|db| create_rows(run, db))?;
    if let Some(forge) = &target.forge {
        run.unless_cancelled(create_issues(run, forge)).await?;
    }
    run.conclude(|db| run.update_architecture(db, |architecture| architecture.stage = Stage::Run))
}

fn create_rows(run: &StepRun<'_>, db: &Db) -> Result<()> {
    let (parent, architecture) = (&run.situation.ticket, run.architecture()?);
    // A cancel that came meanwhile has already been through the tree.
    if !tickets::get(db, &parent.id)?.status.is_open() {
        return Err(Error::cancelled());
    }
    let whole = tracking::content_for_agents(db, &parent.id)?;
    let goal = architecture.plan.as_ref().map_or("", |plan| &plan.summary);
    let titles: Vec<_> = architecture.to_create.iter().map(|planned| one_line(&planned.title)).collect();
    let mut ids: Vec<TicketId> = Vec::new();
    for (index, planned) in architecture.to_create.iter().enumerate() {
        let others: Vec<_> =
            titles.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, title)| title.as_str()).collect();
        let content = TicketContent {
            title: titles[index].clone(),
            description: summary::of_subtask(&planned.body, &format!("\"{}\"", whole.title), goal, &others),
            priority: whole.priority.clone(),
            // Agents get these, and a sub-issue doesn't.
            fields: vec![TicketField {
                label: "The parent ticket".to_owned(),
                value: format!("{}\n", whole.description),
            }],
            attachments: whole.attachments.clone(),
            ..TicketContent::default()
        };
        let new = NewTicket {
            project_id: parent.project_id.clone(),
            tracker_id: parent.tracker_id.clone(),
            source: parent.source.clone(),
            artifact_id: format!("{}.{}", parent.artifact_id, subtasks::count(db, &parent.id)? + 1),
            content,
            by_hand: parent.by_hand,
            trusted: true,
        };
        let id = tickets::insert(db, &new)?.ok_or_else(|| Error::internal("a subtask's number was taken"))?;
        subtasks::attach(db, &id, &run.step.attempt_id)?;
        let deeper = architecture.options.one_level_down().filter(|_| architecture.corrections == 0);
        attempts::update(db, &attempts::current(db, &id)?.id, |attempt| {
            attempt.progress = Progress {
                agents: run.situation.attempt.progress.agents.clone(),
                analyzed: true,
                verdict: Some(AnalystVerdict::Fix),
                architecture: deeper.map(Architecture::new),
                ..Progress::default()
            };
        })?;
        ids.push(id);
    }
    for (id, planned) in ids.iter().zip(&architecture.to_create) {
        subtasks::update_route(db, id, |route| {
            route.branch = architecture.feature_branch.clone();
            route.depends_on =
                planned.depends_on.iter().filter_map(|index| ids.get(*index as usize)).cloned().collect();
            route.held = !architecture.options.orchestrate;
        })?;
    }
    run.update_architecture(db, |architecture| architecture.to_create.clear())
}

/// Each after those that it depends on, so that it can name them.
async fn create_issues(run: &StepRun<'_>, forge: &Forge) -> Result<()> {
    loop {
        let all = run.cx.store.read(|db| subtasks::of_attempt(db, &run.step.attempt_id))?;
        let blockers = |route: &Route| -> Option<Vec<u32>> {
            all.iter()
                .filter(|(other, _)| route.depends_on.contains(&other.id))
                .map(|(other, _)| other.issue_number().ok())
                .collect()
        };
        let lacks_issue = |ticket: &Ticket| ticket.issue_number().is_err() && !workflow::is_settled(ticket);
        let next = all
            .iter()
            .filter(|(ticket, _)| lacks_issue(ticket))
            .find_map(|(ticket, route)| Some((ticket, blockers(route)?)));
        let Some((subtask, blocked_by)) = next else { return Ok(()) };
        let content = run.cx.store.read(|db| tickets::content(db, &subtask.id))?;
        let (parent, branch) = (run.situation.ticket.issue_number()?, run.feature_branch()?);
        let issue = forge
            .create_sub_issue(&subtask.id.0, parent, &content.title, &content.description, branch, &blocked_by)
            .await?;
        run.log.note(format!("{}: {}", content.title, issue.url));
        run.cx.store.write(|db| {
            subtasks::renumber(db, subtask, &issue.number.to_string())?;
            tickets::set_content(db, &subtask.id, &TicketContent { url: Some(issue.url), ..content })
        })?;
    }
}
