//! Commands that add tickets, and say how they are to be handled.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::CandidateSettings;
use crate::model::one_line;
use crate::model::within_limit;
use crate::model::{
    AccountRole, BranchChoice, Delivery, ForgeRef, Handling, NewTicket, ProjectId, Ticket, TicketContent, TicketFilter,
    TicketId, TicketRequest, TicketSource, TicketStatus,
};
use crate::services::login;
use crate::store::{Db, events, projects, tickets};
use crate::workflow::Command;
use crate::{git, poller, transitions};

const TITLE_CHARS: usize = 500;
const BODY_CHARS: usize = 1_000_000;

impl Api {
    pub fn create_ticket(&self, project_id: &ProjectId, title: &str, body: &str) -> Result<Ticket> {
        self.queue_typed(project_id, title, body, Handling::default())
    }

    /// Queues a typed ticket, or one of a tracker, watched or not. Asking again for one that is unfinished continues
    /// from where it stopped.
    pub async fn queue_ticket(
        &self,
        project_id: &ProjectId,
        request: TicketRequest,
        handling: Handling,
    ) -> Result<Ticket> {
        if let TicketRequest::Url { .. } = request {
            // To ask for a ticket by its address is to vouch for its reporter.
            self.require_person()?;
        }
        self.refresh_forge_for(project_id, &handling).await?;
        match request {
            TicketRequest::Typed { title, body } => self.queue_typed(project_id, &title, &body, handling),
            TicketRequest::Url { url } => self.get_ticket(
                &poller::queue_url(&self.cx, project_id, &url, |db, id| self.handle(db, id, handling)).await?,
            ),
        }
    }

    /// Says how a ticket that Orchai has is to be handled, such as by the Architect. One that is handled so already
    /// continues from where it is.
    pub async fn handle_ticket(&self, id: &TicketId, handling: Handling) -> Result<Ticket> {
        self.refresh_forge_for(&self.get_ticket(id)?.project_id, &handling).await?;
        self.cx.store.write(|db| self.handle(db, id, handling).and_then(|()| tickets::get(db, id)))
    }

    /// Finds the project's forge again if the handling depends on it. It fails if a pull request is asked for in vain.
    async fn refresh_forge_for(&self, project_id: &ProjectId, handling: &Handling) -> Result<()> {
        match handling {
            Handling::Fix { pull_request: false, .. } => Ok(()),
            Handling::Architect { options } if !options.pull_request => {
                // With no forge, the Architect works locally.
                let _ = self.find_forge(project_id).await;
                Ok(())
            }
            Handling::Fix { .. } | Handling::Architect { .. } => {
                let ForgeRef { service, site_url, .. } = self.find_forge(project_id).await?;
                login::connect(&self.cx, &service, &site_url, AccountRole::Main).await.map(drop)
            }
        }
    }

    fn handle(&self, db: &Db, id: &TicketId, handling: Handling) -> Result<()> {
        let handling = match handling {
            Handling::Fix { branch, pull_request, candidates } => {
                candidates.iter().try_for_each(CandidateSettings::validate)?;
                Handling::Fix { branch: cleaned(branch)?, pull_request, candidates }
            }
            Handling::Architect { options } => {
                let mut options = options.cleaned()?;
                options.branch = cleaned(options.branch)?;
                Handling::Architect { options }
            }
        };
        self.command_in(db, id, Command::Handle(handling))
    }

    fn queue_typed(&self, project_id: &ProjectId, title: &str, body: &str, handling: Handling) -> Result<Ticket> {
        let title = one_line(title);
        if title.is_empty() {
            return Err(Error::invalid(msg!("ticket-no-title"), msg!("ticket-no-title-hint")));
        }
        within_limit(msg!("subject-title"), &title, TITLE_CHARS)?;
        within_limit(msg!("subject-description"), body, BODY_CHARS)?;
        let content = TicketContent {
            title,
            description: body.replace("\r\n", "\n").trim_end().to_owned(),
            ..TicketContent::default()
        };
        self.cx.store.write(|db| {
            projects::get(db, project_id)?;
            let id = match unfinished_duplicate(db, project_id, &content, &handling)? {
                Some(duplicate) => duplicate,
                None => insert_typed(db, project_id, content)?,
            };
            self.handle(db, &id, handling)?;
            tickets::get(db, &id)
        })
    }
}

fn cleaned(choice: BranchChoice) -> Result<BranchChoice> {
    let BranchChoice::Named { name } = choice else { return Ok(choice) };
    let name = crate::model::tidy_branch_name(&name).to_owned();
    if !git::is_branch_name(&name) {
        return Err(Error::invalid(msg!("feature-branch-invalid", name), msg!("feature-branch-invalid-hint")));
    }
    Ok(BranchChoice::Named { name })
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
    let id = transitions::add_ticket(db, &new, Delivery::default())?
        .ok_or_else(|| Error::internal("a typed ticket's number was taken"))?;
    events::ticket_changed(db, &id)?;
    Ok(id)
}

/// Finds an identical typed ticket that is still in progress. An Architect's ticket counts until it is done, because so
/// much work depends on it.
fn unfinished_duplicate(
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
