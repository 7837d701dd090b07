//! Commands that find tickets and read them.

use super::Api;
use crate::error::{Error, Result};
use crate::model::{
    LogBatch, ProjectId, Question, StatusCount, StepId, Ticket, TicketFilter, TicketId, TicketResult, ticket_number,
};
use crate::store::{Db, attempts, listing, reviews, step_logs, steps, subtasks, tickets, tracking, worktrees};
use crate::{github, image, poller, tuleap};
use std::path::Path;

impl Api {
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

    /// `name` is an artifact id, alone or as in `art #12`, a ticket's address, or Orchai's own id. The current folder's
    /// project settles it when several have that ticket.
    pub fn find_ticket(&self, name: &str, project: Option<&str>, cwd: &Path) -> Result<Ticket> {
        let name = name.trim();
        let in_address = artifact_at(name);
        let name = in_address.as_deref().unwrap_or_else(|| ticket_number(name));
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
    /// would get. Does nothing to any other ticket, or a second time. Held comments on its pull request count as seen.
    pub async fn read_held_ticket(&self, id: &TicketId) -> Result<()> {
        if self.cx.store.read(|db| subtasks::route(db, id))?.held_comments().iter().any(|comment| !comment.seen) {
            self.cx.store.write(|db| {
                subtasks::update_route(db, id, |route| {
                    route.pull.iter_mut().flat_map(|pull| &mut pull.held_comments).for_each(|held| held.seen = true);
                })
            })?;
        }
        let unread = |db: &Db| {
            let (ticket, attempt) = (tickets::get(db, id)?, attempts::current(db, id)?);
            let is_held =
                ticket.question == Some(Question::UntrustedReporter) && steps::of_attempt(db, &attempt.id)?.is_empty();
            Ok((is_held && !attempt.progress.vetted).then_some((ticket, attempt.id)))
        };
        let Some((ticket, attempt)) = self.cx.store.read(unread)? else { return Ok(()) };
        let content = poller::read_ticket(&self.cx, &ticket).await?;
        self.cx.store.write(|db| {
            if unread(db)?.is_none() {
                return Ok(());
            }
            tickets::set_content(db, id, &content)?;
            tracking::set_basis(db, id, None)?;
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
            let ticket = tickets::get(db, id)?;
            let evidence = ticket.evidence.and(attempts.last()).and_then(|attempt| attempt.evidence.as_ref());
            let network = crate::store::projects::get(db, &ticket.project_id)?.settings.network;
            let refused = attempts.last().map_or(&[][..], |attempt| &attempt.progress.refused_hosts);
            Ok(TicketResult {
                refused_hosts: super::network::still_refused(&network, refused),
                proof: evidence.and_then(|evidence| evidence.proof.as_ref()).map(Into::into),
                left_out: attempts
                    .last()
                    .iter()
                    .flat_map(|it| &it.progress.left_out)
                    .map(|it| it.path.clone())
                    .collect(),
                ticket,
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

    /// Exactly what the step's agent was given. None for a step that runs no agent, and once it is pruned.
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
