//! The `orchai` command. Each subcommand parses, calls the engine's API and renders; no rule lives here.

mod architect;
mod backlog;
mod backup;
mod candidates;
mod cap;
mod completions;
mod digest;
mod display;
mod doctor;
mod document;
mod escape;
mod exit;
mod follow;
mod live;
mod login;
mod mcp;
mod notification;
mod output;
mod poll;
mod project;
mod prove;
mod queue;
#[cfg(test)]
mod reference;
mod request;
mod run;
mod session;
mod settings;
mod signal;
mod solve;
mod stats;
mod stdout;
mod sweep;
mod ticket;
mod tracker;
mod trial;
mod worker;
mod worktree;

use clap::{Parser, Subcommand};
use exit::Exit;
use orchai_core::{Api, Error, Host, Result};
use session::{GlobalOptions, Session};
use std::process::ExitCode;

/// Turns tickets into fixes that you can review and apply.
#[derive(Parser)]
#[command(name = "orchai", version)]
struct Arguments {
    #[command(flatten)]
    options: GlobalOptions,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check git, the agents, the keyring, the sandbox, notifications, the database, each repository and each tracker
    Doctor(doctor::Arguments),
    /// Add, change, list or remove projects
    Project(project::Arguments),
    /// Store a credential for a tracker, Telegram or a webhook
    Login(login::Arguments),
    /// Watch trackers for tickets
    Tracker(tracker::Arguments),
    /// Poll every tracker now, and run nothing
    Poll,
    /// Poll, then work until the queue is empty
    Run(run::Arguments),
    /// List the tickets that match a tracker and are not queued, or queue some
    Backlog(backlog::Arguments),
    /// Say what happened since you last looked, what it cost, and what needs you
    Digest(digest::Arguments),
    /// Work on one ticket now
    Solve(solve::Arguments),
    /// Prove the change in this checkout by running its tests with and without it; exits 0 only for a proof
    Prove(prove::Arguments),
    /// Serve tickets and proofs to a coding assistant, by the Model Context Protocol on stdin and stdout
    Mcp,
    /// Split a large ticket, solve its parts in parallel, and end with one result
    Architect(architect::Arguments),
    /// Have a failing test written for each ticket of the backlog, and no fix
    Sweep(sweep::Arguments),
    /// Replay fixes from the project's history, and grade the agents with the tests that people wrote
    Trial(trial::Arguments),
    /// Show the queue, or pause, resume or reorder it
    Queue(queue::Arguments),
    /// Read, control, review and apply tickets
    #[command(subcommand)]
    Ticket(ticket::Command),
    /// Add, list, test or remove the other machines that run jobs
    #[command(subcommand)]
    Worker(worker::Command),
    /// List or remove worktrees
    #[command(subcommand)]
    Worktree(worktree::Command),
    /// List notifications, or mark them as read
    #[command(subcommand)]
    Notification(notification::Command),
    /// Count a project's tickets, fixes and cost
    Stats(stats::Arguments),
    /// Show or change the limits that apply to all projects
    Settings(settings::Arguments),
    /// List, make or restore backups of Orchai's database
    #[command(subcommand)]
    Backup(backup::Command),
    /// Print a shell's completion script
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    orchai_core::run_helper_if_asked();
    let Arguments { options, command } = Arguments::parse();
    // The server's stdout carries only the protocol.
    let json = options.json && !matches!(command, Command::Mcp);
    let exit = run(options, command)
        .and_then(|exit| stdout::check().map(|()| exit))
        .unwrap_or_else(|error| output::failure(&error, json));
    ExitCode::from(exit as u8)
}

fn run(options: GlobalOptions, command: Command) -> Result<Exit> {
    // Packaging and shell start-up files run it, and must not make a data folder.
    if let Command::Completions(arguments) = &command {
        return Ok(completions::run(arguments, options.json));
    }
    let host = Host::current()?;
    if let Command::Backup(command) = command {
        return backup::run(host, &options, command);
    }
    let session = match (Api::open(host.clone()), &command) {
        (Ok(api), _) => Session { api, options },
        (Err(error), Command::Doctor(arguments)) => return doctor::without_database(&host, &options, arguments, error),
        (Err(error), _) => return Err(error),
    };
    let _log = orchai_core::logging::init(&session.api.context().host).inspect_err(output::error);
    let runtime = tokio::runtime::Runtime::new().map_err(Error::internal)?;
    let exit = runtime.block_on(async {
        match command {
            Command::Doctor(arguments) => doctor::run(&session, &arguments).await,
            Command::Project(arguments) => project::run(&session, arguments).await,
            Command::Login(arguments) => login::run(&session, arguments).await,
            Command::Tracker(arguments) => tracker::run(&session, arguments).await,
            Command::Poll => poll::run(&session).await,
            Command::Run(arguments) => run::run(&session, arguments).await,
            Command::Backlog(arguments) => backlog::run(&session, arguments).await,
            Command::Digest(arguments) => digest::run(&session, arguments).await,
            Command::Solve(arguments) => solve::run(&session, arguments).await,
            Command::Prove(arguments) => Box::pin(prove::run(&session, arguments)).await,
            Command::Mcp => Box::pin(mcp::run(&session)).await,
            Command::Architect(arguments) => architect::run(&session, arguments).await,
            Command::Sweep(arguments) => sweep::run(&session, arguments).await,
            Command::Trial(arguments) => trial::run(&session, arguments).await,
            Command::Queue(arguments) => queue::run(&session, arguments),
            Command::Ticket(command) => ticket::run(&session, command).await,
            Command::Worker(command) => worker::run(&session, command).await,
            Command::Worktree(command) => worktree::run(&session, command).await,
            Command::Notification(command) => notification::run(&session, command),
            Command::Stats(arguments) => stats::run(&session, arguments),
            Command::Settings(arguments) => settings::run(&session, arguments),
            Command::Backup(_) | Command::Completions(_) => unreachable!("answered above"),
        }
    });
    // A locked keyring can hold a thread on its prompt forever.
    runtime.shutdown_background();
    exit.inspect_err(orchai_core::logging::command_failed)
}
