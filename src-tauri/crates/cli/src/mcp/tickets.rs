//! The tools about projects and tickets.

use super::answer::Answer;
use super::arguments::{
    Comment, GetDiff, ListTickets, NoArguments, OneTicket, QueueTicket, SendFeedback, TicketName, WaitForTicket, wait,
};
use super::{Server, views};
use orchai_core::message::msg;
use orchai_core::model::{
    Handling, InboxPart, LineComment, Outcome, Project, Ticket, TicketFilter, TicketId, TicketOrder, TicketStatus,
};
use orchai_core::{Error, Result};
use serde_json::json;
use tokio_util::sync::CancellationToken;

const USUAL_ROWS: u32 = 20;
const MOST_ROWS: u32 = 50;

impl Server {
    pub async fn list_projects(&self, _: NoArguments, _: &CancellationToken) -> Result<Answer> {
        let (current, queue) = (self.project(None).ok(), self.api.get_queue_status()?);
        let projects = self.api.list_projects()?.into_iter().map(|project| {
            json!({
                "name": project.name,
                "current": current.as_ref().is_some_and(|current| current.id == project.id),
                "folder": project.path.to_string_lossy(),
                "base_branch": project.base_branch,
                "check": project.settings.commands.check.map(|command| command.line),
            })
        });
        let (running, pending) = (queue.running.len(), queue.pending_count);
        let queue = json!({"running": running, "pending": pending, "has_pause": !queue.pauses.is_empty()});
        Ok(json!({"projects": Vec::from_iter(projects), "queue": queue}).into())
    }

    pub async fn list_tickets(&self, arguments: ListTickets, _: &CancellationToken) -> Result<Answer> {
        let ListTickets { project, status, search, inbox, limit, offset } = arguments;
        let project_id = match self.project(project.as_deref()) {
            Err(_) if project.is_none() && self.project.is_none() => None,
            found => Some(found?.id),
        };
        let statuses = status.iter().flat_map(|typed| typed.split(',')).filter(|word| !word.trim().is_empty());
        let filter = TicketFilter {
            statuses: statuses.map(TicketStatus::parse).collect::<Result<_>>()?,
            search: search.unwrap_or_default(),
            inbox: inbox.then_some(InboxPart::Now),
            order: if inbox { TicketOrder::Priority } else { TicketOrder::Relevance },
            ..TicketFilter::default()
        };
        let total = self.api.count_tickets(project_id.as_ref(), &filter)?;
        let limit = limit.unwrap_or(USUAL_ROWS).clamp(1, MOST_ROWS);
        let page = TicketFilter { limit: Some(limit), offset, ..filter };
        let tickets = self.api.list_processed_tickets(project_id.as_ref(), &page)?;
        let rows = tickets.iter().map(|ticket| Ok(views::ticket_row(ticket, &self.project_name(ticket)?)));
        let next_offset = offset.checked_add(limit).filter(|next| *next < total);
        Ok(json!({"tickets": rows.collect::<Result<Vec<_>>>()?, "total": total, "next_offset": next_offset}).into())
    }

    pub async fn get_ticket(&self, OneTicket { ticket, project }: OneTicket, _: &CancellationToken) -> Result<Answer> {
        let id = self.ticket(&ticket, project)?.id;
        // The tracker or the user may change the ticket between two reads, so ask on both sides of the text.
        let was_unread = self.api.has_unread_text(&id)?;
        let result = self.api.get_ticket_result(&id)?;
        let is_unread = was_unread || self.api.has_unread_text(&id)?;
        Ok(views::whole_ticket(&result, &self.project_name(&result.ticket)?, is_unread).into())
    }

    pub async fn get_diff(&self, arguments: GetDiff, _: &CancellationToken) -> Result<Answer> {
        let result = self.api.get_ticket_result(&self.ticket(&arguments.ticket, arguments.project)?.id)?;
        let ticket = &result.ticket;
        let worktree = result.worktrees.iter().find(|it| Some(&it.id) == ticket.worktree_id.as_ref());
        let no_fix = || Error::wrong_state(msg!("mcp-no-fix", ticket), msg!("mcp-no-fix-hint"));
        let id = &worktree.filter(|it| it.fix_commit.is_some()).ok_or_else(no_fix)?.id;
        let diff = self.api.get_worktree_diff(id, None).await?;
        let files = diff.files.iter().filter(|_| arguments.offset == 0).map(|file| {
            json!({"path": file.path, "kind": file.kind, "additions": file.additions, "deletions": file.deletions})
        });
        let about = json!({
            "ticket": ticket.artifact_id,
            "base": diff.from,
            "commit": diff.to,
            "file_count": diff.files.len(),
            "untrusted": {"files": Vec::from_iter(files), "left_out": result.left_out},
        });
        Ok(Answer::with_patch(about, &self.api.get_worktree_patch(id, None).await?, arguments.offset as usize))
    }

    pub async fn get_evidence(&self, arguments: OneTicket, _: &CancellationToken) -> Result<Answer> {
        let result = self.api.get_ticket_result(&self.ticket(&arguments.ticket, arguments.project)?.id)?;
        let ticket = &result.ticket;
        // The ticket has a level only while the attempt's evidence is about its current fix.
        let evidence = ticket.evidence.and(result.chosen_attempt()).and_then(|attempt| attempt.evidence.as_ref());
        let none = || Error::wrong_state(msg!("mcp-no-evidence", ticket), msg!("mcp-no-fix-hint"));
        let mut view = views::evidence(evidence.ok_or_else(none)?);
        view["ticket"] = json!(ticket.artifact_id);
        Ok(view.into())
    }

    pub async fn queue_ticket(&self, arguments: QueueTicket, _: &CancellationToken) -> Result<Answer> {
        let QueueTicket { title, body, ticket, project } = arguments;
        let queued = match (ticket, title, body) {
            (Some(name), None, None) => {
                self.api.handle_ticket(&self.ticket(&name, project)?.id, Handling::default()).await?
            }
            (None, Some(title), body) => {
                self.api.create_ticket(&self.project(project.as_deref())?.id, &title, &body.unwrap_or_default())?
            }
            _ => return Err(Error::invalid(msg!("mcp-ticket-or-title"), msg!("mcp-ticket-or-title-hint"))),
        };
        self.start_engine().await;
        self.state(&queued.id)
    }

    pub async fn send_feedback(&self, arguments: SendFeedback, _: &CancellationToken) -> Result<Answer> {
        let id = self.ticket(&arguments.ticket, arguments.project)?.id;
        let comments = arguments.comments.into_iter().map(|Comment { path, line, body }| LineComment {
            path,
            line: line.filter(|line| *line > 0),
            start_line: None,
            old_side: false,
            body,
        });
        self.api.send_feedback(&id, &arguments.body, comments.collect()).await?;
        self.start_engine().await;
        self.state(&id)
    }

    pub async fn wait_for_ticket(&self, arguments: WaitForTicket, cancel: &CancellationToken) -> Result<Answer> {
        let Ticket { id, by_hand, status, .. } = self.ticket(&arguments.ticket, arguments.project)?;
        if by_hand && status.is_open() {
            self.start_engine().await;
        }
        let mut follower = self.api.follow()?;
        let stopped = async {
            while self.is_worth_waiting_for(&self.api.get_ticket(&id)?)? {
                follower.changed().await?;
            }
            Ok::<_, Error>(())
        };
        let waited = cancel.run_until_cancelled(tokio::time::timeout(wait(arguments.wait_seconds), stopped)).await;
        waited.ok_or_else(Error::cancelled)?.unwrap_or(Ok(()))?;
        self.state(&id)
    }

    /// This server's engine runs only tickets that were started by hand.
    fn is_worth_waiting_for(&self, ticket: &Ticket) -> Result<bool> {
        Ok(self.api.is_moving(&ticket.id)? && (ticket.by_hand || self.api.get_queue_status()?.engine_running))
    }

    /// Where the ticket stands, and what the caller can do next.
    fn state(&self, id: &TicketId) -> Result<Answer> {
        // Asked first: if the work ends between the two reads, the ticket that is shown is the finished one.
        let may_move = self.is_worth_waiting_for(&self.api.get_ticket(id)?)?;
        let ticket = self.api.get_ticket(id)?;
        let (waiting, pause) = (may_move && ticket.status.is_open(), self.api.get_blocking_pause(id)?);
        let next = match ticket.status {
            _ if waiting => "Call wait_for_ticket.",
            _ if pause.is_some() => "The queue is paused. Tell the user.",
            _ if ticket.outcome == Some(Outcome::FixReady) => {
                "Read get_evidence and get_diff. Only the user can apply the fix."
            }
            status if status.is_open() && !ticket.by_hand => "Nothing is working on it. queue_ticket starts it.",
            _ => "Read get_ticket.",
        };
        let mut state = views::ticket_state(&ticket, &self.project_name(&ticket)?);
        state["waiting"] = waiting.into();
        state["next"] = next.into();
        state["untrusted"]["pause"] = json!(pause.map(|pause| pause.message().to_string()));
        Ok(state.into())
    }

    fn project(&self, name: Option<&str>) -> Result<Project> {
        self.api.find_project(name.or(self.project.as_deref()), &self.folder)
    }

    fn project_name(&self, ticket: &Ticket) -> Result<String> {
        Ok(self.api.get_project(&ticket.project_id)?.name)
    }

    fn ticket(&self, name: &TicketName, project: Option<String>) -> Result<Ticket> {
        self.api.find_ticket(&name.0, project.as_deref().or(self.project.as_deref()), &self.folder)
    }
}
