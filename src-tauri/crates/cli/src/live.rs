//! Shows on stderr what the engine does, in whichever process it runs, while a command waits for something.

use crate::display::LiveTree;
use crate::session::Session;
use crate::{output, signal};
use orchai_core::follower::Follower;
use orchai_core::model::StepId;
use orchai_core::model::{Activity, Event, Notification, TicketId, ticket_label};
use orchai_core::{Engine, ErrorCode, Result, notifier};
use std::collections::HashMap;
use std::time::{Duration, Instant};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// A build that fills the disk is cleaned up at once, and then the pause can be recorded. This leaves time for that.
const WAIT_FOR_SPACE: Duration = Duration::from_secs(3);

pub struct Live<'a> {
    session: &'a Session,
    follower: Follower,
    interrupted: CancellationToken,
    /// Shows this ticket alone.
    only: Option<TicketId>,
    /// Keeps waiting through a full disk, and alerts the desktop when no window does.
    unattended: bool,
    /// The candidate that each step works for. Their lines come mixed.
    candidates: HashMap<StepId, u32>,
    tree: LiveTree,
    /// The tree is not read again before then.
    next_redraw: Instant,
}

impl<'a> Live<'a> {
    /// From here on, Ctrl-C and SIGTERM end the wait rather than the process.
    pub fn start(session: &'a Session, only: Option<TicketId>, unattended: bool) -> Result<Self> {
        let interrupted = signal::cancel_on_termination()?;
        Ok(Self {
            session,
            follower: session.api.follow()?,
            interrupted,
            only,
            unattended,
            candidates: HashMap::new(),
            tree: LiveTree::default(),
            next_redraw: Instant::now(),
        })
    }

    /// Waits until `done`, then lets the engine finish the steps that it has begun for other tickets. Returns false if
    /// the user interrupted it.
    pub async fn work_until(mut self, mut engine: Engine, done: impl Fn() -> Result<bool>) -> Result<bool> {
        let reached = self.until(done).await;
        if reached == Ok(true) {
            self.interrupted.run_until_cancelled(engine.finish()).await;
        }
        engine.shutdown().await;
        reached
    }

    /// Waits until `done`. Returns false if the user interrupted it.
    pub async fn until(&mut self, done: impl Fn() -> Result<bool>) -> Result<bool> {
        let (mut is_drawn, mut give_up_at) = (true, None::<Instant>);
        while !done()? {
            // A time limit can pass without any event, so also check `done` regularly.
            let wait = if is_drawn {
                Duration::from_secs(30)
            } else {
                self.next_redraw.saturating_duration_since(Instant::now())
            };
            let wait = give_up_at.map_or(wait, |at| wait.min(at.saturating_duration_since(Instant::now())));
            let next = timeout(wait, self.follower.next());
            let Some(events) = self.interrupted.run_until_cancelled(next).await else { return Ok(false) };
            events.unwrap_or(Ok(Vec::new()))?.iter().try_for_each(|event| self.show(event))?;
            is_drawn = Instant::now() >= self.next_redraw;
            if is_drawn {
                self.redraw()?;
            }
            match self.session.api.get_storage_failure() {
                Some(error) if error.code == ErrorCode::DatabaseTooNew => return Err(error),
                Some(error) if self.unattended => output::progress(&error.to_string()),
                Some(error) if give_up_at.is_some_and(|at| at <= Instant::now()) => return Err(error),
                Some(_) => give_up_at = give_up_at.or(Some(Instant::now() + WAIT_FOR_SPACE)),
                None => give_up_at = None,
            }
        }
        // The last events may have come between the last read and the check.
        while let Ok(events) = timeout(Duration::ZERO, self.follower.next()).await {
            events?.iter().try_for_each(|event| self.show(event))?;
        }
        if !is_drawn {
            self.redraw()?;
        }
        Ok(true)
    }

    /// Shows the engine's work while `task` runs. Returns None if the user interrupted it.
    pub async fn during<T>(&mut self, task: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        tokio::select! {
            result = task => result.map(Some),
            interrupted = self.until(|| Ok(false)) => interrupted.map(|_| None),
        }
    }

    /// Redraws the tree. A larger tree takes longer to read, so it is redrawn less often, and drawing takes a fixed
    /// share of the time.
    fn redraw(&mut self) -> Result<()> {
        const REST_PER_READ: u32 = 100;
        let Some(id) = &self.only else { return Ok(()) };
        let started = Instant::now();
        self.tree.update(&self.session.api.get_ticket_tree(id)?);
        self.next_redraw = Instant::now() + (started.elapsed() * REST_PER_READ).min(Duration::from_secs(3));
        Ok(())
    }

    fn show(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::TicketProcessingStarted(started) => {
                self.candidates.extend(started.candidate.map(|number| (started.step_id.clone(), number)));
                self.say(&started.ticket_id, &started.step_id, &format!("== {}", started.step));
            }
            Event::TicketProcessingProgress(progress) => {
                // What a tool returns is for the agent; `ticket logs` has it.
                let told = progress
                    .batch
                    .activities
                    .iter()
                    .filter(|activity| !matches!(activity, Activity::ToolResult { .. }));
                self.say(
                    &progress.ticket_id,
                    &progress.step_id,
                    &told.map(|activity| format!("{activity}\n")).collect::<String>(),
                );
            }
            Event::NewNotification(new) => {
                let Notification { title, message, ticket_id, .. } = &new.notification;
                if self.only.is_none() || (ticket_id.is_none() && self.unattended) {
                    output::progress(&format!("{title}: {message}"));
                }
                if new.alert && self.unattended && !self.session.api.is_window_open()? {
                    notifier::desktop::show_without_window(
                        self.session.api.context().host.clone(),
                        &self.session.api.get_language()?,
                        &new.notification,
                    );
                }
            }
            Event::NewTicketsDetected(_)
            | Event::TicketProcessingDone(_)
            | Event::TicketProcessingError(_)
            | Event::Changed(_) => {}
        }
        Ok(())
    }

    fn say(&self, id: &TicketId, step: &StepId, text: &str) {
        let prefix = match &self.only {
            _ if text.is_empty() => return,
            Some(only) if only != id => return,
            Some(_) => String::new(),
            None => self
                .session
                .api
                .get_ticket(id)
                .map(|ticket| ticket_label(&ticket.artifact_id) + " ")
                .unwrap_or_default(),
        };
        let prefix = prefix + &self.candidates.get(step).map(|number| format!("[{number}] ")).unwrap_or_default();
        self.tree.above(|| {
            output::progress(&text.lines().map(|line| format!("{prefix}{line}")).collect::<Vec<_>>().join("\n"));
        });
    }
}
