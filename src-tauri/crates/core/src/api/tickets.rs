//! Commands that add tickets and read them.

use super::Api;
use crate::error::{Error, Result};
use crate::model::{
    LogBatch, NewTicket, ProjectId, Question, StepId, Ticket, TicketContent, TicketFilter, TicketId, TicketResult,
    TicketSource, TicketStatus,
};
use crate::store::{Db, attempts, projects, reviews, step_logs, steps, tickets, worktrees};
use crate::{notifier, poller};
use std::path::Path;

const TITLE_CHARS: usize = 500;
const BODY_CHARS: usize = 1_000_000;

impl Api {
    /// Queues a typed ticket. If the very same one is still queued or running, returns that instead.
    pub fn create_ticket(&self, project_id: &ProjectId, title: &str, body: &str) -> Result<Ticket> {
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        if title.is_empty() {
            return Err(Error::invalid("The ticket has no title.", "Say in one line what is wrong."));
        }
        within_limit("The title", &title, TITLE_CHARS)?;
        within_limit("The description", body, BODY_CHARS)?;
        let content = TicketContent {
            title,
            description: body.replace("\r\n", "\n").trim_end().to_owned(),
            ..TicketContent::default()
        };
        self.cx.store.write(|db| {
            projects::get(db, project_id)?;
            if let Some(twin) = open_twin(db, project_id, &content)? {
                return Ok(twin);
            }
            let new = NewTicket {
                project_id: project_id.clone(),
                tracker_id: None,
                source: TicketSource::Typed,
                artifact_id: tickets::next_typed_id(db, project_id)?,
                content,
                by_hand: true,
                trusted: true,
            };
            let id = tickets::insert(db, &new)?.ok_or_else(|| Error::internal("a typed ticket's number was taken"))?;
            notifier::new_tickets(db, project_id, None, std::slice::from_ref(&id))?;
            tickets::get(db, &id)
        })
    }

    /// Queues one ticket of a tracker, watched or not. One that the project already has goes on from where it stopped.
    pub async fn queue_ticket_url(&self, project_id: &ProjectId, url: &str) -> Result<Ticket> {
        let id = poller::queue_url(&self.cx, project_id, url, |_, _| Ok(())).await?;
        let ticket = self.get_ticket(&id)?;
        if matches!(ticket.status, TicketStatus::Error | TicketStatus::Cancelled)
            || ticket.question == Some(Question::UntrustedReporter)
        {
            return self.retry_ticket(&id);
        }
        Ok(ticket)
    }

    pub fn list_processed_tickets(&self, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<Vec<Ticket>> {
        self.cx.store.read(|db| tickets::list(db, project_id, filter))
    }

    pub fn count_tickets(&self, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<u32> {
        self.cx.store.read(|db| tickets::count(db, project_id, filter))
    }

    pub fn get_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.read(|db| tickets::get(db, id))
    }

    /// `name` is an artifact id, with or without `#`, a ticket's address, or Orchai's own id. The current folder's
    /// project settles it when several have that ticket.
    pub fn find_ticket(&self, name: &str, project: Option<&str>, cwd: &Path) -> Result<Ticket> {
        let name = name.trim();
        let in_address = url::Url::parse(name)
            .ok()
            .and_then(|url| Some(url.query_pairs().find(|(key, _)| key == "aid")?.1.into_owned()));
        let name = in_address.as_deref().unwrap_or(name).trim_start_matches('#').trim();
        let mut found = self.cx.store.read(|db| tickets::named(db, name))?;
        if project.is_some() || found.len() > 1 {
            let project = self.find_project(project, cwd)?;
            found.retain(|ticket| ticket.project_id == project.id);
        }
        match <[Ticket; 1]>::try_from(found) {
            Ok([ticket]) => Ok(ticket),
            Err(found) if found.is_empty() => Err(Error::not_found(format_args!("ticket {name}"))),
            Err(found) => {
                let ids = found.iter().map(|ticket| ticket.id.0.as_str()).collect::<Vec<_>>().join(", ");
                Err(Error::invalid(
                    format!("Several sites have a ticket {name}."),
                    format!("Name it by one of these ids: {ids}."),
                ))
            }
        }
    }

    pub fn get_ticket_result(&self, id: &TicketId) -> Result<TicketResult> {
        self.cx.store.read(|db| {
            let (analyst_report, developer_report) = tickets::reports(db, id)?;
            let attempts = attempts::of_ticket(db, id)?;
            let reviews =
                attempts.iter().map(|attempt| reviews::of_attempt(db, &attempt.id)).collect::<Result<Vec<_>>>()?;
            Ok(TicketResult {
                ticket: tickets::get(db, id)?,
                content: tickets::content(db, id)?,
                analyst_report,
                developer_report,
                attempts,
                worktrees: worktrees::of_ticket(db, id)?,
                steps: steps::of_ticket(db, id)?,
                reviews: reviews.concat(),
                spend: steps::ticket_spend(db, id)?,
            })
        })
    }

    pub fn get_step_log(&self, id: &StepId) -> Result<Vec<LogBatch>> {
        self.cx.store.read(|db| step_logs::of_step(db, id))
    }

    /// Exactly what the step's agent was given. None for a step that runs no agent.
    pub fn get_step_prompt(&self, id: &StepId) -> Result<Option<String>> {
        self.cx.store.read(|db| steps::prompt(db, id))
    }
}

fn open_twin(db: &Db, project_id: &ProjectId, content: &TicketContent) -> Result<Option<Ticket>> {
    let open = TicketFilter::in_queue(&[TicketStatus::QUEUED.as_slice(), &TicketStatus::RUNNING].concat());
    for ticket in tickets::list(db, Some(project_id), &open)? {
        if ticket.source == TicketSource::Typed
            && ticket.title == content.title
            && tickets::content(db, &ticket.id)? == *content
        {
            return Ok(Some(ticket));
        }
    }
    Ok(None)
}

pub(super) fn within_limit(what: &str, text: &str, most_chars: usize) -> Result<()> {
    match text.chars().count() {
        chars if chars > most_chars => Err(Error::invalid(
            format!("{what} has {chars} characters."),
            format!("Shorten it to {most_chars} at most."),
        )),
        _ => Ok(()),
    }
}
