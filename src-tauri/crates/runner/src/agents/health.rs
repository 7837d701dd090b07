//! Checks whether an agent can work: it is installed, recent enough and logged in. Nothing here calls a model.

use super::AgentRequest;
use super::clis::acp::{self, Client, Goal, Preset};
use super::clis::{Cli, Invocation, KNOWN, logged_out};
use super::exchange::Ask;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::{AgentSpec, KnownAgent, Project, Role, Workspace};
use crate::process::{Launch, Limits, PreparedRun, Reply, SandboxPolicy, find_program, platform, probe};
use std::path::Path;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

const TIMEOUT: Duration = Duration::from_secs(60);

pub fn known_agents(host: &Host) -> Vec<KnownAgent> {
    let describe = |cli: &&Cli| KnownAgent {
        command: cli.program.to_owned(),
        name: cli.name.to_owned(),
        installed: find_program(host, cli.program, &host.data_dir).is_some(),
        install_command: format!("npm install -g {}", cli.package),
    };
    let describe_preset = |preset: &&Preset| KnownAgent {
        command: format!("{}{}", AgentSpec::ACP_PREFIX, preset.program),
        name: preset.name.to_owned(),
        installed: find_program(host, preset.program, &host.data_dir).is_some(),
        install_command: preset.install.to_owned(),
    };
    KNOWN.iter().map(describe).chain(acp::LISTED.iter().map(describe_preset)).collect()
}

/// Checks an agent, and describes it in one sentence if it is usable. Its login is tested as a run of `project` would
/// use it.
pub async fn examine(host: &Host, spec: &AgentSpec, project: Option<&Project>) -> Result<Message> {
    let folder = project.map_or(&host.data_dir, |project| &project.path);
    let program = find_program(host, spec.program(), folder).ok_or_else(|| missing(spec))?;
    if let Some(preset) = Preset::of(spec) {
        return open_session(host, (preset, spec), &program, project).await;
    }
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
        Some(false) => return Err(logged_out(&cli.identity(), "")),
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
    let sandbox_policy = policy_for_check(host, Some(project))?;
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

/// Starts an ACP agent as a run would, and opens a session with it. That shows whether it is logged in.
async fn open_session(
    host: &Host,
    (preset, spec): (&'static Preset, &AgentSpec),
    program: &Path,
    project: Option<&Project>,
) -> Result<Message> {
    let request = AgentRequest {
        spec: spec.clone(),
        role: Role::Analyst,
        artifact_id: String::new(),
        attempt: 1,
        prompt: String::new(),
        sandbox_policy: policy_for_check(host, project)?,
        timeout: 2 * TIMEOUT,
        stall: TIMEOUT,
        resume: None,
        budget_usd: None,
        commands: Default::default(),
    };
    let (agent, stop) = (acp::identity(preset, spec).name, CancellationToken::new());
    let describe = |version: Option<String>, login| {
        let version = version.map_or_else(|| msg!("agent-version-unknown"), Message::verbatim);
        msg!("agent-found", agent, version, program, login)
    };
    // A problem with the sandbox itself is reported by a separate check.
    let Ok(prepared_run) = PreparedRun::new(host, &request.sandbox_policy, &|_| ()).await else {
        return Ok(describe(None, msg!("agent-login-unconfirmed")));
    };
    let ask = Ask { request: &request, prompt: "", resume: None, budget_usd: None };
    let (invocation, mut launch) = (Invocation { host, ask: &ask, prepared_run: &prepared_run }, Launch::new(program));
    launch.settings_text = spec.args.join("\n");
    acp::command(preset, &invocation, &mut launch)?;
    let mut client = Client::new((preset, Goal::Session), &invocation, &|_| (), stop.clone());
    let limits = Limits { timeout: request.timeout, stall: Some(request.stall) };
    let ending = prepared_run.run(launch, preset.state, limits, &mut client, &stop).await?;
    let version = client.version();
    client.conclude(ending).reply.map(|_| describe(version, msg!("acp-opens-session")))
}

/// The policy of a run that only reads, in an empty folder.
fn policy_for_check(host: &Host, project: Option<&Project>) -> Result<SandboxPolicy> {
    let folder = host.data_dir.join("doctor");
    let git_dir = folder.join(".git");
    std::fs::create_dir_all(&git_dir).map_err(|cause| Error::io(msg!("action-prepare-sandbox"), cause))?;
    let workspace =
        Workspace { path: folder.clone(), git_dir: git_dir.clone(), common_dir: git_dir, repository: folder };
    let policy = match project {
        Some(project) => SandboxPolicy::new(project, &workspace),
        None => SandboxPolicy::of_workspace(workspace),
    };
    Ok(SandboxPolicy { writable: false, ..policy })
}

pub async fn ask(host: &Host, program: &Path, args: &[&str]) -> Result<Reply> {
    let mut launch = Launch::new(program);
    launch.args(args);
    probe(host, launch, TIMEOUT).await
}

pub fn missing(spec: &AgentSpec) -> Error {
    let hint = match (Cli::of(spec), Preset::of(spec).filter(|preset| !preset.install.is_empty())) {
        (Some(cli), _) => msg!("agent-install-hint", package = cli.package),
        (None, Some(preset)) => msg!("acp-install-hint", command = preset.install),
        (None, None) => msg!("custom-agent-missing-hint"),
    };
    Error::new(ErrorCode::AgentMissing, msg!("agent-missing", command = spec.program()), hint)
}
