//! `orchai ticket`

mod apply;
mod bisect;
mod conversation;
mod feedback;
mod fix;
mod landing;
mod list;
mod logs;

use crate::display::{show, show_with, status_text};
use crate::exit::Exit;
use crate::follow::work_and_print;
use crate::request::TicketArguments;
use crate::session::Session;
use orchai_core::message::msg;
use orchai_core::model::TicketTree;
use orchai_core::model::{AgentSpec, Handling, Question, Ticket, Timestamp, parse_timeout};
use orchai_core::{Error, Result};
use std::time::Duration;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List tickets, newest first
    List(list::Arguments),
    /// Show a ticket with its reports, evidence and steps
    Show {
        ticket: String,
        /// Also print what each of the project's commands printed
        #[arg(long)]
        output: bool,
    },
    /// Print the fix as a patch
    Diff {
        ticket: String,
        /// Only what changed since your last review
        #[arg(long)]
        since_review: bool,
    },
    /// Print what each step printed
    Logs(logs::Arguments),
    /// Print the exact prompt of a step
    Prompt {
        ticket: String,
        /// The step's number in `ticket show` [default: the last that ran an agent]
        #[arg(long, value_name = "N")]
        step: Option<usize>,
    },
    /// Put the fix on one or more of your branches
    Apply(apply::Arguments),
    /// Put several fixes on one branch, checked together. Either all are applied, or none is
    ApplyAll(landing::ApplyAll),
    /// List the applied fixes that are on no remote branch
    Unpushed,
    /// Remove an applied fix from its branch. If the branch has later commits, or was pushed, a new commit reverts it
    Undo {
        ticket: String,
        /// Which application to undo [default: the last]
        #[arg(long, value_name = "BRANCH")]
        from: Option<String>,
        /// Also undo the fixes that were applied together with it
        #[arg(long)]
        batch: bool,
        /// Only say how the branch would change
        #[arg(long)]
        dry_run: bool,
    },
    /// Give up the fix and remove its worktree. The work is kept under a ref
    Discard {
        ticket: String,
        /// Why, for `orchai stats`
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Print the fix as a patch for `git am`
    Export {
        ticket: String,
        /// Write it to this file instead
        #[arg(long, value_name = "FILE")]
        output: Option<std::path::PathBuf>,
    },
    /// Stop a ticket. What the agent wrote stays in the worktree
    Cancel { ticket: String },
    /// Queue a ticket, from its address or typed in
    Add {
        #[command(flatten)]
        ticket: TicketArguments,
        #[command(flatten)]
        then: Then,
    },
    /// Continue from the step that failed. A finished ticket starts over
    Retry(Queued),
    /// Start a held ticket: one from an untrusted reporter, a subtask, or one at its cost cap
    Start(Queued),
    /// Start over in a new attempt. The earlier worktree stays
    Restart {
        #[command(flatten)]
        queued: Queued,
        /// The agent for this attempt
        #[arg(long)]
        agent: Option<String>,
    },
    /// Run one more attempt beside the others, within the same cost cap. The chosen attempt stays
    AddAttempt {
        #[command(flatten)]
        queued: Queued,
        /// The agent for this attempt
        #[arg(long)]
        agent: Option<String>,
    },
    /// Choose the attempt that the ticket shows, and whose fix is applied
    Choose {
        ticket: String,
        /// The attempt's number in `ticket show`
        attempt: u32,
    },
    /// Take a ticket from the teammate who has claimed it
    TakeOver(Queued),
    /// Read a ticket on its tracker now, and show it
    Refresh { ticket: String },
    /// Say that you have read what changed since the analysis, so that the result is no longer stale
    AcceptChanges { ticket: String },
    /// Have it fixed, whatever the analyst concluded
    Overrule(Queued),
    /// Ask for changes to the fix, or answer the analyst's question
    Feedback(feedback::Arguments),
    /// List the comments on the fix, with the agent's replies
    Comments(conversation::Comments),
    /// Ask an agent about the fix. Nothing is changed
    Ask {
        ticket: String,
        /// `-` reads it from stdin
        question: String,
    },
    /// Show the analyst's question as it would be posted for the reporter, or post it
    AskReporter {
        ticket: String,
        /// Your own words instead; `-` reads them from stdin
        text: Option<String>,
        /// Post it on the tracker
        #[arg(long)]
        send: bool,
    },
    /// Leave a ticket out of the inbox for a while
    Snooze {
        ticket: String,
        /// How long, such as 3h or 2d. 0 brings it back
        #[arg(long = "for", value_name = "DURATION", value_parser = parse_timeout)]
        seconds: u32,
    },
    /// Agree with a "no change" verdict, which takes the ticket out of the inbox
    Dismiss { ticket: String },
    /// Make your own edits in the worktree part of the fix, or end a conflict that you resolved there
    Include(Queued),
    /// Approve the Architect's plan, or a subtask that waits for your approval
    Approve(Queued),
    /// Continue without a subtask
    Skip { ticket: String },
    /// Skip the subtasks that haven't landed, and have the Architect plan again
    Replan {
        #[command(flatten)]
        queued: Queued,
        /// What the planner should know
        advice: Option<String>,
    },
    /// Run the checks on the fix again
    Recheck(Queued),
    /// Resolve the fix's conflict with a branch, in a new worktree
    Resolve {
        #[command(flatten)]
        queued: Queued,
        /// The branch that the fix conflicts with
        #[arg(long, value_name = "BRANCH")]
        to: String,
        /// Leave the conflict markers for you, instead of asking an agent
        #[arg(long)]
        by_hand: bool,
    },
    /// Show both sides of a resolved conflict, the result, and any change that it dropped
    Resolution { ticket: String },
    /// Queue a swept ticket for a fix, which starts from its test
    Fix(Queued),
    /// Find the commit that broke the ticket's test
    Bisect {
        ticket: String,
        /// A commit on which the test passes [default: Orchai finds one]
        #[arg(long, value_name = "REV")]
        good: Option<String>,
    },
    /// Run the ticket's test on other branches, to see which of them have the bug
    Affected {
        ticket: String,
        /// [default: the project's release branches]
        #[arg(value_name = "BRANCH")]
        branches: Vec<String>,
    },
    /// Port the fix to other branches and prove it there, ready for `ticket apply`. No branch moves
    Backport {
        ticket: String,
        #[arg(required = true, value_name = "BRANCH")]
        branches: Vec<String>,
    },
}

/// A ticket that the command puts back in the queue.
#[derive(clap::Args)]
pub struct Queued {
    ticket: String,
    #[command(flatten)]
    then: Then,
}

#[derive(clap::Args)]
pub struct Then {
    /// Work on the ticket now, as `solve` does, instead of only queueing it
    #[arg(long)]
    wait: bool,
}

impl Queued {
    async fn after(self, session: &Session, action: impl AsyncFnOnce(&Ticket) -> Result<Ticket>) -> Result<Exit> {
        let ticket = action(&session.ticket(&self.ticket)?).await?;
        self.then.follow_up(session, &ticket).await
    }
}

impl Then {
    async fn follow_up(self, session: &Session, ticket: &Ticket) -> Result<Exit> {
        if self.wait {
            return work_and_print(session, &ticket.id, false, None).await;
        }
        let unattended = !session.api.get_queue_status()?.engine_running;
        session.print(ticket, |Ticket { artifact_id, status, .. }| match status.is_open() {
            true if unattended => {
                format!("Ticket {artifact_id} is queued. Run `orchai run`, or open the window, to work on it.")
            }
            true => format!("Ticket {artifact_id} is queued."),
            false => format!("Ticket {artifact_id} is already known: {}.", status_text(ticket)),
        });
        Ok(Exit::Done)
    }
}

pub async fn run(session: &Session, command: Command) -> Result<Exit> {
    let api = &session.api;
    match command {
        Command::Fix(queued) => queued.after(session, async |ticket| api.queue_fix(&ticket.id)).await,
        Command::Bisect { ticket, good } => bisect::bisect(session, &session.ticket(&ticket)?, good.as_deref()).await,
        Command::Affected { ticket, branches } => bisect::affected(session, &session.ticket(&ticket)?, &branches).await,
        Command::Backport { ticket, branches } => bisect::backport(session, &session.ticket(&ticket)?, &branches).await,
        Command::List(arguments) => list::run(session, arguments),
        Command::Show { ticket, output } => {
            let id = session.ticket(&ticket)?.id;
            api.show_to_user(&id).await.unwrap_or_else(|error| crate::output::error(&error));
            show_with(session, &id, output).map(|_| Exit::Done)
        }
        Command::Diff { ticket, since_review } => {
            let ticket = session.ticket(&ticket)?;
            let since = since_review.then(|| api.get_last_reviewed_commit(&ticket.id)).transpose()?;
            fix::diff(session, &ticket, since.map(|commit| commit.to_string())).await
        }
        Command::Logs(arguments) => logs::run(session, arguments).await,
        Command::Prompt { ticket, step } => logs::prompt(session, &session.ticket(&ticket)?, step),
        Command::Apply(arguments) => apply::run(session, arguments).await,
        Command::ApplyAll(arguments) => landing::apply_all(session, arguments).await,
        Command::Unpushed => landing::unpushed(session).await,
        Command::Resolution { ticket } => landing::resolution(session, &session.ticket(&ticket)?).await,
        Command::Undo { ticket, from, batch, dry_run } => {
            let ticket = session.ticket(&ticket)?;
            fix::undo(session, &ticket, fix::Undo { branch: from, whole_batch: batch, dry_run }).await
        }
        Command::Discard { ticket, reason } => {
            fix::discard(session, &session.ticket(&ticket)?, reason.as_deref()).await
        }
        Command::Export { ticket, output } => fix::export(session, &session.ticket(&ticket)?, output.as_deref()).await,
        Command::Cancel { ticket } => {
            let ticket = api.cancel_ticket(&session.ticket(&ticket)?.id).await?;
            session.tell_tracker(&ticket.id).await?;
            let is_on_forge =
                |subtask: &TicketTree| subtask.ticket.issue_number().is_ok() || subtask.pull_request_url.is_some();
            let left = match api.get_ticket_tree(&ticket.id)?.subtasks.iter().any(is_on_forge) {
                true => " Its sub-issues and pull requests stay open until you retry or discard it.",
                false => "",
            };
            session.print(&ticket, |ticket| format!("Ticket {} is cancelled.{left}", ticket.artifact_id));
            Ok(Exit::Done)
        }
        Command::Add { ticket, then } => {
            then.follow_up(session, &ticket.queue(session, Handling::default()).await?).await
        }
        Command::Retry(queued) => queued.after(session, async |ticket| api.retry_ticket(&ticket.id)).await,
        Command::Start(queued) => queued.after(session, async |ticket| api.start_ticket(&ticket.id)).await,
        Command::Restart { queued, agent } => {
            let agent = agent.as_deref().map(AgentSpec::parse).transpose()?;
            queued.after(session, async |ticket| api.restart_ticket(&ticket.id, agent)).await
        }
        Command::AddAttempt { queued, agent } => {
            let agent = agent.as_deref().map(AgentSpec::parse).transpose()?;
            let ticket = api.add_attempt(&session.ticket(&queued.ticket)?.id, agent)?;
            if queued.then.wait {
                return work_and_print(session, &ticket.id, false, None).await;
            }
            session.print(&ticket, |ticket| format!("One more attempt at ticket {} is queued.", ticket.artifact_id));
            Ok(Exit::Done)
        }
        Command::Choose { ticket, attempt } => choose(session, &session.ticket(&ticket)?, attempt),
        Command::TakeOver(queued) => queued.after(session, async |ticket| api.take_over_ticket(&ticket.id).await).await,
        Command::Refresh { ticket } => {
            show(session, &api.refresh_ticket(&session.ticket(&ticket)?.id).await?.id).map(|_| Exit::Done)
        }
        Command::AcceptChanges { ticket } => {
            let before = session.ticket(&ticket)?;
            let state = if before.tracking.stale { "is no longer stale" } else { "has not changed since its analysis" };
            session.print(&api.accept_ticket_changes(&before.id)?, |ticket| {
                format!("Ticket {} {state}.", ticket.artifact_id)
            });
            Ok(Exit::Done)
        }
        Command::Overrule(queued) => queued.after(session, async |ticket| api.overrule_verdict(&ticket.id)).await,
        Command::Feedback(arguments) => feedback::run(session, arguments).await,
        Command::Comments(arguments) => conversation::comments(session, arguments).await,
        Command::Ask { ticket, question } => conversation::ask(session, &session.ticket(&ticket)?, question).await,
        Command::AskReporter { ticket, text, send } => {
            conversation::ask_reporter(session, &session.ticket(&ticket)?, text, send).await
        }
        Command::Snooze { ticket, seconds } => {
            let until = (seconds > 0).then(|| Timestamp(Timestamp::now().0 + Duration::from_secs(seconds.into())));
            let ticket = api.snooze_ticket(&session.ticket(&ticket)?.id, until)?;
            session.print(&ticket, |ticket| format!("Ticket {}: {}.", ticket.artifact_id, status_text(ticket)));
            Ok(Exit::Done)
        }
        Command::Dismiss { ticket } => {
            let ticket = api.dismiss_ticket(&session.ticket(&ticket)?.id)?;
            session.print(&ticket, |ticket| format!("Ticket {} has left the inbox.", ticket.artifact_id));
            Ok(Exit::Done)
        }
        Command::Include(queued) => {
            queued.after(session, async |ticket| api.include_worktree_edits(&ticket.id).await).await
        }
        Command::Approve(queued) => queued.after(session, async |ticket| approve(session, ticket)).await,
        Command::Skip { ticket } => {
            let ticket = api.skip_subtask(&session.ticket(&ticket)?.id)?;
            session.print(&ticket, |ticket| format!("Subtask {} is skipped.", ticket.artifact_id));
            Ok(Exit::Done)
        }
        Command::Replan { queued, advice } => {
            queued.after(session, async |ticket| api.plan_again(&ticket.id, &advice.unwrap_or_default())).await
        }
        Command::Recheck(queued) => queued.after(session, async |ticket| api.recheck_ticket(&ticket.id)).await,
        Command::Resolve { queued, to, by_hand } => {
            queued
                .after(session, async |ticket| {
                    api.resolve_conflict(&api.get_fix_for_branch(&ticket.chosen_attempt_id, &to)?.id, &to, !by_hand)
                        .await
                })
                .await
        }
    }
}

fn choose(session: &Session, ticket: &Ticket, number: u32) -> Result<Exit> {
    let attempts = session.api.get_ticket_result(&ticket.id)?.attempts;
    let attempt = attempts.iter().find(|attempt| attempt.number == number);
    let attempt = attempt.ok_or_else(|| Error::not_found(msg!("item-attempt", id = number)))?;
    let ticket = session.api.choose_attempt(&attempt.id)?;
    session.print(&ticket, |ticket| format!("Ticket {} now shows attempt {number}.", ticket.artifact_id));
    Ok(Exit::Done)
}

fn approve(session: &Session, ticket: &Ticket) -> Result<Ticket> {
    let result = session.api.get_ticket_result(&ticket.id)?;
    match result.plan().filter(|_| ticket.question == Some(Question::Plan)) {
        Some(plan) => session.api.approve_plan(&ticket.id, plan.subtasks.clone()),
        None => session.api.approve_subtask(&ticket.id),
    }
}
