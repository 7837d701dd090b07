//! Whether an agent can work: found, recent enough and logged in. Nothing here calls a model.

use super::clis::{Cli, KNOWN, logged_out};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::model::{AgentSpec, KnownAgent, Project, Workspace};
use crate::process::{Launch, PreparedRun, Reply, SandboxPolicy, find_program, platform, probe};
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

/// Describes a sound agent in a sentence. Its login is tried as a run of `project` would try it.
pub async fn examine(host: &Host, spec: &AgentSpec, project: Option<&Project>) -> Result<String> {
    let folder = project.map_or(&host.data_dir, |project| &project.path);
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
    if let Some(project) = project {
        check_login_of_runs(host, (cli, spec), &program, project).await?;
    }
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

/// A run can't reach the system's keyring, nor most other places where credentials are kept.
async fn check_login_of_runs(
    host: &Host,
    (cli, spec): (&Cli, &AgentSpec),
    program: &Path,
    project: &Project,
) -> Result<()> {
    let failed = |cause| Error::io("prepare the sandbox", &cause);
    let folder = host.data_dir.join("doctor");
    std::fs::create_dir_all(folder.join(".git")).map_err(failed)?;
    let git_dir = folder.join(".git");
    let workspace =
        Workspace { path: folder.clone(), git_dir: git_dir.clone(), common_dir: git_dir, repository: folder };
    let sandbox_policy = SandboxPolicy { writable: false, ..SandboxPolicy::new(project, &workspace) };
    let ask_as_run = async |program: &Path, args: &[&str]| {
        let mut launch = Launch::new(program);
        launch.args(args).needs = cli.needs(host, spec);
        // What is wrong with the sandbox itself is a finding of its own.
        let prepared_run = PreparedRun::new(host, &sandbox_policy, &|_| ()).await.ok()?;
        prepared_run.probe(launch, cli.state, PATIENCE).await.ok()
    };
    let unreachable = |what: String, hint: &str| Err(Error::new(ErrorCode::AgentLoggedOut, what, hint));
    if let Some(helper) = (cli.key_helper)(host)
        && let Some(reply) = ask_as_run(&platform::shell_program(host), &["-c", &helper]).await
        && (!reply.succeeded() || reply.stdout.trim().is_empty())
    {
        return unreachable(
            format!("The command that gives {} its key fails in a run.", cli.name),
            "Let runs read what it needs, with `orchai project set --expose PATH`. No run can reach the system's keyring.",
        );
    }
    if !cli.login_status.is_empty()
        && let Some(reply) = ask_as_run(program, cli.login_status).await
        && (cli.is_logged_in)(host, Some(&reply)) == Some(false)
    {
        return unreachable(
            format!("{} is logged in, but a run can't reach that login.", cli.name),
            "Have it keep its login in a file rather than in the system's keyring, and log in again.",
        );
    }
    Ok(())
}

pub async fn ask(host: &Host, program: &Path, args: &[&str]) -> Result<Reply> {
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
