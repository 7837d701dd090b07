//! Checks whether an agent can work: it is installed, recent enough and logged in. Nothing here calls a model.

use super::clis::{Cli, KNOWN, logged_out};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::{AgentSpec, KnownAgent, Project, Workspace};
use crate::process::{Launch, PreparedRun, Reply, SandboxPolicy, find_program, platform, probe};
use std::path::Path;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);

pub fn known_agents(host: &Host) -> Vec<KnownAgent> {
    let describe = |cli: &&Cli| KnownAgent {
        command: cli.program.to_owned(),
        name: cli.name.to_owned(),
        installed: find_program(host, cli.program, &host.data_dir).is_some(),
        install_command: format!("npm install -g {}", cli.package),
    };
    KNOWN.iter().map(describe).collect()
}

/// Checks an agent, and describes it in one sentence if it is usable. Its login is tested as a run of `project` would
/// use it.
pub async fn examine(host: &Host, spec: &AgentSpec, project: Option<&Project>) -> Result<Message> {
    let folder = project.map_or(&host.data_dir, |project| &project.path);
    let program = find_program(host, &spec.command, folder).ok_or_else(|| missing(spec))?;
    let Some(cli) = Cli::of(spec) else { return Ok(msg!("custom-agent-found", program)) };
    let version = ask(host, &program, &["--version"]).await?;
    if !version.succeeded() {
        return Err(Error::new(
            ErrorCode::AgentFailed,
            msg!("agent-cant-start", program, output = version.stderr.trim()),
            msg!("agent-reinstall-hint", package = cli.package),
        ));
    }
    check_options(host, cli, &program).await?;
    let status = match cli.login_status {
        [] => None,
        args => Some(ask(host, &program, args).await?),
    };
    let login = match (cli.is_logged_in)(host, status.as_ref()) {
        Some(true) => msg!("agent-has-login"),
        Some(false) => return Err(logged_out(cli, "")),
        None => msg!("agent-login-unconfirmed"),
    };
    if let Some(project) = project {
        check_login_of_runs(host, (cli, spec), &program, project).await?;
    }
    let number = version.stdout.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let version = number.map_or_else(|| msg!("agent-version-unknown"), Message::verbatim);
    Ok(msg!("agent-found", agent = cli.name, version, program, login))
}

/// Checks that the CLI's help lists the options that Orchai needs. Its version number is not used, because nobody has
/// recorded which release added each option.
pub async fn check_options(host: &Host, cli: &Cli, program: &Path) -> Result<()> {
    let help = ask(host, program, cli.help).await?;
    let lacks = |option: &&&str| !help.stdout.contains(*option) && !help.stderr.contains(*option);
    match cli.options.iter().find(lacks) {
        Some(option) if help.succeeded() => Err(Error::new(
            ErrorCode::AgentTooOld,
            msg!("agent-too-old", agent = cli.name, program, option),
            msg!("agent-too-old-hint", package = cli.package, version = cli.tested),
        )),
        _ => Ok(()),
    }
}

/// Checks that the login also works inside a run, which can't reach the system's keyring or most other stores of
/// credentials.
async fn check_login_of_runs(
    host: &Host,
    (cli, spec): (&Cli, &AgentSpec),
    program: &Path,
    project: &Project,
) -> Result<()> {
    let failed = |cause| Error::io(msg!("action-prepare-sandbox"), cause);
    let folder = host.data_dir.join("doctor");
    std::fs::create_dir_all(folder.join(".git")).map_err(failed)?;
    let git_dir = folder.join(".git");
    let workspace =
        Workspace { path: folder.clone(), git_dir: git_dir.clone(), common_dir: git_dir, repository: folder };
    let sandbox_policy = SandboxPolicy { writable: false, ..SandboxPolicy::new(project, &workspace) };
    let ask_as_run = async |program: &Path, args: &[&str]| {
        let mut launch = Launch::new(program);
        launch.args(args).needs = cli.needs(host, spec);
        // A problem with the sandbox itself is reported by a separate check.
        let prepared_run = PreparedRun::new(host, &sandbox_policy, &|_| ()).await.ok()?;
        prepared_run.probe(launch, cli.state, TIMEOUT).await.ok()
    };
    let unreachable = |what, hint| Err(Error::new(ErrorCode::AgentLoggedOut, what, hint));
    if let Some(helper) = (cli.key_helper)(host)
        && let Some(reply) = ask_as_run(&platform::shell_program(host), &["-c", &helper]).await
        && (!reply.succeeded() || reply.stdout.trim().is_empty())
    {
        return unreachable(msg!("agent-key-command-fails", agent = cli.name), msg!("agent-key-command-hint"));
    }
    if !cli.login_status.is_empty()
        && let Some(reply) = ask_as_run(program, cli.login_status).await
        && (cli.is_logged_in)(host, Some(&reply)) == Some(false)
    {
        return unreachable(msg!("agent-login-unreachable", agent = cli.name), msg!("agent-login-unreachable-hint"));
    }
    Ok(())
}

pub async fn ask(host: &Host, program: &Path, args: &[&str]) -> Result<Reply> {
    let mut launch = Launch::new(program);
    launch.args(args);
    probe(host, launch, TIMEOUT).await
}

pub fn missing(spec: &AgentSpec) -> Error {
    let hint = match Cli::of(spec) {
        Some(cli) => msg!("agent-install-hint", package = cli.package),
        None => msg!("custom-agent-missing-hint"),
    };
    Error::new(ErrorCode::AgentMissing, msg!("agent-missing", command = spec.command), hint)
}
