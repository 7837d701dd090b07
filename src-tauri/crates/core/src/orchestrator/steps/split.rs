//! The split step: creates the feature branch and the planned subtasks, first their rows and then their sub-issues.
//! Safe to repeat from any point.

use super::{StepFailure, StepRun, start_commit};
use crate::delivery::{Publisher, summary};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Delivery, NewTicket, Ticket, TicketContent, TicketField, TicketId, one_line};
use crate::store::{Db, attempts, subtasks, tickets, tracking};
use crate::transitions;
use crate::workflow::{self, StepEvent};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (target, branch) = (run.target_of_subtasks().await?, run.feature_branch()?);
    let base = run.unless_cancelled(start_commit(run.cx, run.snapshot)).await?;
    run.unless_cancelled(target.ensure_branch(branch, &base.commit)).await?;
    run.log.note(msg!("note-feature-branch", branch));
    run.cx.store.write(|db| create_rows(run, db))?;
    if run.snapshot.attempt.delivery.has_sub_issues() {
        run.unless_cancelled(create_issues(run, target.publisher()?)).await?;
    }
    run.conclude([StepEvent::SplitFinished])
}

fn create_rows(run: &StepRun<'_>, db: &Db) -> Result<()> {
    let (parent, architect) = (&run.snapshot.ticket, run.architect()?);
    // If the ticket was cancelled meanwhile, that cancel did not reach these new subtasks.
    if !attempts::get(db, &run.step.attempt_id)?.state.is_open() {
        return Err(Error::cancelled());
    }
    let whole = tracking::content_for_agents(db, &parent.id)?;
    let goal = architect.plan.as_ref().map_or("", |plan| &plan.summary);
    let titles: Vec<_> = architect.to_create.iter().map(|planned| one_line(&planned.title)).collect();
    let ids: Vec<_> = titles.iter().map(|_| TicketId::random()).collect();
    for (index, planned) in architect.to_create.iter().enumerate() {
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
        let depends_on = planned.depends_on.iter().filter_map(|index| ids.get(*index as usize)).cloned().collect();
        let attempt = workflow::subtask_attempt(run.snapshot, architect, ids[index].clone(), depends_on);
        if !transitions::add_subtask(db, &run.step.attempt_id, &new, &attempt)? {
            return Err(Error::internal("a subtask's number was taken"));
        }
    }
    run.record_in(db, StepEvent::SubtasksCreated)
}

/// Creates each subtask's issue after those that it depends on, so that it can name them.
async fn create_issues(run: &StepRun<'_>, publisher: &Publisher) -> Result<()> {
    loop {
        let all = run.cx.store.read(|db| subtasks::of_attempt(db, &run.step.attempt_id))?;
        let blockers = |delivery: &Delivery| -> Option<Vec<u32>> {
            all.iter()
                .filter(|(other, _)| delivery.depends_on.contains(&other.id))
                .map(|(other, _)| other.issue_number().ok())
                .collect()
        };
        let lacks_issue = |ticket: &Ticket| ticket.issue_number().is_err() && !ticket.is_landed_or_skipped();
        let next = all
            .iter()
            .filter(|(ticket, _)| lacks_issue(ticket))
            .find_map(|(ticket, delivery)| Some((ticket, blockers(delivery)?)));
        let Some((subtask, blocked_by)) = next else { return Ok(()) };
        let content = run.cx.store.read(|db| tickets::content(db, &subtask.id))?;
        let (parent, branch) = (run.snapshot.ticket.issue_number()?, run.feature_branch()?);
        let issue = publisher
            .create_sub_issue(&subtask.id.0, parent, &content.title, &content.description, branch, &blocked_by)
            .await?;
        run.log.note(msg!("note-sub-issue-created", title = content.title, url = issue.url));
        run.cx.store.write(|db| {
            subtasks::renumber(db, subtask, &issue.number.to_string())?;
            tickets::set_content(db, &subtask.id, &TicketContent { url: Some(issue.url), ..content })
        })?;
    }
}
