//! Commands that stop a ticket or let it continue. Each only changes rows. The engine follows, in whichever process it
//! runs.

use super::Api;
use crate::error::{Error, Result};
use crate::lock::RoleLock;
use crate::model::{AgentConfig, AgentSpec, AttemptId, Ticket, TicketId};
use crate::store::{Db, attempts, steps, subtasks, tickets};
use crate::transitions;
use crate::workers;
use crate::workflow::{AttemptEvent, Command};
use std::time::Duration;

/// For how long a cancel waits for the processes to end.
const WAIT_FOR_STOP: Duration = Duration::from_secs(15);

impl Api {
    /// Continues from the step that failed or was cancelled. A ticket that reached its end starts over.
    pub fn retry_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::Retry)
    }

    /// Starts a ticket that waits for permission: one from an untrusted reporter, a subtask, or one at its cost cap,
    /// which may then spend as much again.
    pub fn start_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::Start)
    }

    /// Replaces the chosen attempt with a new one, from the analysis on. The earlier worktrees and the user's answers
    /// stay.
    pub fn restart_ticket(&self, id: &TicketId, agent: Option<AgentSpec>) -> Result<Ticket> {
        self.command(id, Command::Restart(for_every_role(agent)?))
    }

    /// Queues one more attempt, which may run beside the others, within the same budget. The chosen attempt stays.
    pub fn add_attempt(&self, id: &TicketId, agent: Option<AgentSpec>) -> Result<Ticket> {
        self.command(id, Command::AddAttempt(for_every_role(agent)?))
    }

    /// Makes an attempt the one that its ticket shows and delivers.
    pub fn choose_attempt(&self, id: &AttemptId) -> Result<Ticket> {
        self.command_attempt(id, Command::Choose)
    }

    /// Has the developer fix a ticket, although the analyst did not ask for a fix.
    pub fn overrule_verdict(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::Overrule)
    }

    /// Cancels the ticket's attempts and subtasks, and returns once their processes have ended. What the agent wrote
    /// stays in the worktree.
    pub async fn cancel_ticket(&self, id: &TicketId) -> Result<Ticket> {
        let mut follower = self.follow()?;
        let ticket = self.command(id, Command::Cancel)?;
        let mut cancelled = self.cx.store.read(|db| subtasks::descendants(db, id))?;
        cancelled.push(ticket);
        let has_running_step = |db: &Db| {
            Ok(steps::running(db)?.iter().any(|step| cancelled.iter().any(|ticket| ticket.id == step.ticket_id)))
        };
        let stopped = async {
            while RoleLock::Engine.is_held(&self.cx.host)? && self.cx.store.read(has_running_step)? {
                follower.changed().await?;
            }
            Ok::<_, Error>(())
        };
        // The cancel is recorded either way.
        tokio::time::timeout(WAIT_FOR_STOP, stopped).await.unwrap_or(Ok(()))?;
        // No engine may be running to stop its jobs on workers.
        workers::clean_up_briefly(&self.cx).await;
        self.get_ticket(id)
    }

    /// Cancels one attempt, such as a bisect. The ticket's other work continues, unless that is the chosen attempt.
    pub fn cancel_attempt(&self, id: &AttemptId) -> Result<Ticket> {
        self.command_attempt(id, Command::CancelAttempt)
    }

    pub fn move_ticket_to_front(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::MoveToFront)
    }

    /// Gives a command to the ticket's chosen attempt, and returns the ticket as it is afterwards.
    pub(super) fn command(&self, id: &TicketId, command: Command) -> Result<Ticket> {
        self.cx.store.write(|db| self.command_in(db, id, command).and_then(|()| tickets::get(db, id)))
    }

    /// Like [`Self::command`], for any attempt.
    fn command_attempt(&self, id: &AttemptId, command: Command) -> Result<Ticket> {
        self.cx.store.write(|db| {
            transitions::send(db, id, AttemptEvent::Command(self.actor, command))?;
            tickets::get(db, &attempts::get(db, id)?.ticket_id)
        })
    }

    pub(super) fn command_in(&self, db: &Db, id: &TicketId, command: Command) -> Result<()> {
        transitions::send_to_chosen(db, id, AttemptEvent::Command(self.actor, command))
    }
}

fn for_every_role(agent: Option<AgentSpec>) -> Result<AgentConfig> {
    let agents = AgentConfig { analyst: agent.clone(), developer: agent };
    agents.validate().map(|()| agents)
}
