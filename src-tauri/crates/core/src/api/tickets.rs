//! Commands that add tickets and read them.

use super::Api;
use super::architect::handle;
use crate::error::{Error, Result};
use crate::model::{
    Handling, LogBatch, NewTicket, ProjectId, Question, StatusCount, StepId, Ticket, TicketContent, TicketFilter,
    TicketId, TicketRequest, TicketResult, TicketSource, TicketStatus,
};
use crate::store::{
    Db, attempts, events, listing, projects, reviews, step_logs, steps, subtasks, tickets, tracking, worktrees,
};
use crate::{github, image, poller, tuleap};
use std::path::Path;

const TITLE_CHARS: usize = 500;
const BODY_CHARS: usize = 1_000_000;

impl Api {
    pub fn create_ticket(&self, project_id: &ProjectId, title: &str, body: &str) -> Result<Ticket> {
        self.queue_typed(project_id, title, body, Handling::default())
    }

    /// Queues a typed ticket, or one of a tracker, watched or not. Asking again for one that is unfinished goes on from
    /// where it stopped.
    pub async fn queue_ticket(
        &self,
        project_id: &ProjectId,
        request: TicketRequest,
        handling: Handling,
    ) -> Result<Ticket> {
        match request {
            TicketRequest::Typed { title, body } => self.queue_typed(project_id, &title, &body, handling),
            TicketRequest::Url { url } => self
                .get_ticket(&poller::queue_url(&self.cx, project_id, &url, |db, id| handle(db, id, handling)).await?),
        }
    }

    fn queue_typed(&self, project_id: &ProjectId, title: &str, body: &str, handling: Handling) -> Result<Ticket> {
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
            let id = match unfinished_twin(db, project_id, &content, &handling)? {
                Some(twin) => twin,
                None => insert_typed(db, project_id, content)?,
            };
            handle(db, &id, handling)?;
            tickets::get(db, &id)
        })
    }

    pub fn list_processed_tickets(&self, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<Vec<Ticket>> {
        self.cx.store.read(|db| tickets::list(db, project_id, &by_address(filter)))
    }

    pub fn count_tickets(&self, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<u32> {
        self.cx.store.read(|db| tickets::count(db, project_id, &by_address(filter)))
    }

    /// The tickets that are not over with, by project and status. Of those that are done, only fixes to review count.
    pub fn count_unsettled_tickets(&self) -> Result<Vec<StatusCount>> {
        self.cx.store.read(listing::unsettled)
    }

    pub fn get_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.read(|db| tickets::get(db, id))
    }

    /// `name` is an artifact id, with or without `#`, a ticket's address, or Orchai's own id. The current folder's
    /// project settles it when several have that ticket.
    pub fn find_ticket(&self, name: &str, project: Option<&str>, cwd: &Path) -> Result<Ticket> {
        let name = name.trim();
        let in_address = artifact_at(name);
        let name = in_address.as_deref().unwrap_or(name).trim_start_matches('#').trim();
        let mut found = self.cx.store.read(|db| tickets::named(db, name))?;
        if project.is_some() || found.len() > 1 {
            let project = self.find_project(project, cwd)?;
            found.retain(|ticket| ticket.project_id == project.id);
        }
        match <[Ticket; 1]>::try_from(found) {
            Ok([ticket]) => Ok(ticket),
            Err(found) if found.is_empty() => Err(Error {
                hint: "`orchai ticket list` shows those that Orchai has.".to_owned(),
                ..Error::not_found(format_args!("ticket {name}"))
            }),
            Err(found) => {
                let ids = found.iter().map(|ticket| ticket.id.0.as_str()).collect::<Vec<_>>().join(", ");
                Err(Error::invalid(
                    format!("Several sites have a ticket {name}."),
                    format!("Name it by one of these ids: {ids}."),
                ))
            }
        }
    }

    /// Reads the whole of a ticket that is held for its reporter, so that the user vets the very words that an agent
    /// would get. Does nothing to any other ticket, or a second time.
    pub async fn read_held_ticket(&self, id: &TicketId) -> Result<()> {
        let unread = |db: &Db| {
            let (ticket, attempt) = (tickets::get(db, id)?, attempts::current(db, id)?);
            Ok((ticket.question == Some(Question::UntrustedReporter) && !attempt.progress.vetted)
                .then_some((ticket, attempt.id)))
        };
        let Some((ticket, attempt)) = self.cx.store.read(unread)? else { return Ok(()) };
        let content = poller::read_ticket(&self.cx, &ticket).await?;
        self.cx.store.write(|db| {
            if unread(db)?.is_none() {
                return Ok(());
            }
            tickets::set_content(db, id, &content)?;
            attempts::update(db, &attempt, |attempt| attempt.progress.vetted = true)
        })
    }

    pub fn get_ticket_result(&self, id: &TicketId) -> Result<TicketResult> {
        self.cx.store.read(|db| {
            let (analyst_report, developer_report) = tickets::reports(db, id)?;
            let attempts = attempts::of_ticket(db, id)?;
            let reviews =
                attempts.iter().map(|attempt| reviews::of_attempt(db, &attempt.id)).collect::<Result<Vec<_>>>()?;
            let content = tickets::content(db, id)?;
            Ok(TicketResult {
                ticket: tickets::get(db, id)?,
                changes: tracking::changes(db, id, &content)?,
                content,
                analyst_report,
                developer_report,
                attempts,
                worktrees: worktrees::of_ticket(db, id)?,
                steps: steps::of_ticket(db, id)?,
                reviews: reviews.concat(),
                spend: steps::ticket_spend(db, id)?,
                route: subtasks::route(db, id)?,
            })
        })
    }

    /// A downloaded attachment as a `data:` address. None if it is no picture, or has been pruned.
    pub fn get_attachment_image(&self, id: &TicketId, attachment_id: &str) -> Result<Option<String>> {
        let attachments = self.cx.store.read(|db| tickets::content(db, id))?.attachments;
        let file =
            attachments.into_iter().find(|attachment| attachment.id == attachment_id).and_then(|found| found.file);
        Ok(file.and_then(|file| image::data_url(&std::fs::read(file).ok()?)))
    }

    pub fn get_step_log(&self, id: &StepId) -> Result<Vec<LogBatch>> {
        self.cx.store.read(|db| step_logs::of_step(db, id))
    }

    /// Exactly what the step's agent was given. None for a step that runs no agent.
    pub fn get_step_prompt(&self, id: &StepId) -> Result<Option<String>> {
        self.cx.store.read(|db| steps::prompt(db, id))
    }
}

/// The artifact id in a ticket's address, on Tuleap or GitHub.
fn artifact_at(typed: &str) -> Option<String> {
    if !typed.contains("://") {
        return None;
    }
    match tuleap::address::parse(typed) {
        Ok((_, tuleap::address::Page::Artifact(number))) => Some(number.to_string()),
        _ => Some(github::address::page(typed).ok()?.issue?.to_string()),
    }
}

/// An address pasted as the search finds its ticket.
fn by_address(filter: &TicketFilter) -> TicketFilter {
    match artifact_at(filter.search.trim()) {
        Some(id) => TicketFilter { artifact_id: Some(id), search: String::new(), ..filter.clone() },
        None => filter.clone(),
    }
}

fn insert_typed(db: &Db, project_id: &ProjectId, content: TicketContent) -> Result<TicketId> {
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
    events::ticket_changed(db, &id)?;
    Ok(id)
}

/// The very same typed ticket, if it is still under way. The Architect's is until it is done, since so much hangs on it.
fn unfinished_twin(
    db: &Db,
    project_id: &ProjectId,
    content: &TicketContent,
    handling: &Handling,
) -> Result<Option<TicketId>> {
    let mut statuses = [TicketStatus::QUEUED.as_slice(), &TicketStatus::RUNNING].concat();
    if let Handling::Architect { .. } = handling {
        statuses.extend([TicketStatus::NeedsInput, TicketStatus::Error]);
    }
    for ticket in tickets::list(db, Some(project_id), &TicketFilter::in_queue(&statuses))? {
        if ticket.source == TicketSource::Typed
            && ticket.title == content.title
            && tickets::content(db, &ticket.id)? == *content
        {
            return Ok(Some(ticket.id));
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
