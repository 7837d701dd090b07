//! Whether an agent can work: found, recent enough and logged in. Nothing here calls a model.

use super::clis::{Cli, KNOWN, logged_out};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::model::{AgentSpec, KnownAgent};
use crate::process::{Launch, Reply, find_program, probe};
use std::path::Path;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

pub fn known_agents(host: &Host) -> Vec<KnownAgent> {
    let describe = |cli: &&Cli| KnownAgent {
        command: cli.program.to_owned(),
        name: cli.name.to_owned(),
        installed: find_program(host, cli.program, &host.data_dir).is_some(),
    };
    KNOWN.iter().map(describe).collect()
}

/// Describes a sound agent in a sentence. A relative command is looked for from `folder`.
pub async fn examine(host: &Host, spec: &AgentSpec, folder: &Path) -> Result<String> {
    let program = find_program(host, &spec.command, folder).ok_or_else(|| missing(spec))?;
    let Some(cli) = Cli::of(spec) else { return Ok(format!("A custom agent, at {}.", program.display())) };
    let version = ask(host, &program, &["--version"]).await?;
    if !version.succeeded() {
        return Err(Error::new(
            ErrorCode::AgentFailed,
            format!("{} doesn't start: {}", program.display(), version.stderr.trim()),
            format!("Install it again with `npm install -g {}`.", cli.package),
        ));
    }
    check_options(host, cli, &program).await?;
    let status = match cli.login_status {
        [] => None,
        args => Some(ask(host, &program, args).await?),
    };
    let login = match (cli.is_logged_in)(host, status.as_ref()) {
        Some(true) => "has a login",
        Some(false) => return Err(logged_out(cli, "")),
        None => "has a login that only a run can confirm",
    };
    let number = version.stdout.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    Ok(format!("{} {}, at {}, {login}.", cli.name, number.unwrap_or("of an unknown version"), program.display()))
}

/// Reads the CLI's help instead of its version: which release brought each option is not on record.
pub async fn check_options(host: &Host, cli: &Cli, program: &Path) -> Result<()> {
    let help = ask(host, program, cli.help).await?;
    let lacks = |option: &&&str| !help.stdout.contains(*option) && !help.stderr.contains(*option);
    match cli.options.iter().find(lacks) {
        Some(option) if help.succeeded() => Err(Error::new(
            ErrorCode::AgentTooOld,
            format!("{} at {} is too old: it doesn't know `{option}`.", cli.name, program.display()),
            format!("Update it, as with `npm install -g {}@latest`. {} is known to work.", cli.package, cli.tested),
        )),
        _ => Ok(()),
    }
}

async fn ask(host: &Host, program: &Path, args: &[&str]) -> Result<Reply> {
    let mut launch = Launch::new(program);
    launch.args(args);
    probe(host, launch, PATIENCE).await
}

pub fn missing(spec: &AgentSpec) -> Error {
    let hint = match Cli::of(spec) {
        Some(cli) => format!("Install it with `npm install -g {}`, or give its full path as the agent.", cli.package),
        None => "Check its name and that it is executable, or give its full path as the agent.".to_owned(),
    };
    Error::new(ErrorCode::AgentMissing, format!("The agent's program `{}` was not found.", spec.command), hint)
}
