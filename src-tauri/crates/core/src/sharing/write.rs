//! Writes a project's settings as a file.

use super::file::{Agent, Command, File, Text, Tracker};
use super::is_portable;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::ProjectSettings;
use crate::model::{AgentSpec, Project, ShellCommand, WatchedTracker};
use crate::secrets::TOKEN;
use std::path::Path;

use std::time::Duration;
use toml::Spanned;

const HEADER: &str = "# Settings for Orchai. Take them in with `orchai project import FILE`.\n\n";

/// Paths under `home` are written with `~`.
pub fn write(project: &Project, trackers: &[WatchedTracker], home: Option<&Path>) -> Result<String> {
    let settings = &project.settings;
    let from_home = |path: &String| match home.and_then(|home| Path::new(path).strip_prefix(home).ok()) {
        Some(rest) => format!("~/{}", rest.display()),
        None => path.clone(),
    };
    let agent = |spec: &AgentSpec| Agent {
        command: text(AgentSpec { command: from_home(&spec.command), ..spec.clone() }.command_line()),
        model: spec.model.as_ref().map(text),
        timeout: spec.timeout_secs.map(duration),
    };
    let command = |it: &ShellCommand| Command { command: text(&it.line), timeout: Some(duration(it.timeout_secs)) };
    let tracker = |it: &WatchedTracker| Tracker {
        url: text(&it.url),
        interval: Some(Spanned::new(0..0, it.polling_interval)),
        conditions: it.filters.iter().map(text).collect(),
        priority_field: it.options.priority_field.as_ref().map(text),
        trusted_reporters: it.options.trusted_reporters.iter().map(|user| text(user.login())).collect(),
        team: it.options.team.then_some(true),
        pull_request: it.options.pull_request.then_some(true),
        applied_status: it.options.applied_status.as_ref().map(|status| text(&status.label)),
        analyst: it.agent_config.analyst.as_ref().map(agent),
        developer: it.agent_config.developer.as_ref().map(agent),
    };
    let mut prompts = settings.prompts.clone();
    let prompts = super::read::roles(&mut prompts).into_iter().filter(|(_, prompt)| !prompt.is_empty());
    let file = File {
        base_branch: Some(text(&project.base_branch)),
        timeout: Some(duration(settings.timeout_secs)),
        stall: Some(duration(settings.stall_secs)),
        repair_rounds: Some(Spanned::new(0..0, settings.repair_rounds)),
        candidates: (settings.candidates.count > 1).then(|| Spanned::new(0..0, settings.candidates.count)),
        thrifty: settings.candidates.thrifty.then_some(true),
        parts_budget: (settings.parts_budget_secs != ProjectSettings::default().parts_budget_secs)
            .then(|| duration(settings.parts_budget_secs)),
        release_branches: settings.release_branches.iter().map(text).collect(),
        fallback_agent: settings.fallback_agent.as_ref().map(agent),
        challenger: settings.challenger.as_ref().map(agent),
        candidate_agents: settings.candidates.agents.iter().map(agent).collect(),
        sandbox: Some(settings.sandbox),
        worktrees_outside: Some(settings.worktrees_outside),
        writable: settings.writable_paths.iter().map(from_home).filter(|path| is_portable(path)).map(text).collect(),
        expose: settings.exposed.iter().map(from_home).filter(|path| is_portable(path)).map(text).collect(),
        network: settings.network.is_limited().then(|| text(settings.network.access)),
        allow_hosts: settings.network.allowed_hosts.iter().map(text).collect(),
        forward: settings.network.forwarded_ports.iter().map(|port| Spanned::new(0..0, *port)).collect(),
        copy: settings.commands.copy_files.iter().map(text).collect(),
        report: settings.commands.report.as_ref().map(text),
        test_paths: settings.commands.test_paths.iter().map(text).collect(),
        report_language: settings.report_language.as_ref().map(text),
        commit_template: Some(text(&settings.commit_template)),
        agent: Some(agent(&settings.agent)),
        reviewer: settings.reviewer.as_ref().map(agent),
        setup: settings.commands.setup.as_ref().map(command),
        check: settings.commands.check.as_ref().map(command),
        test: settings.commands.test.as_ref().map(command),
        prompts: prompts.map(|(role, prompt)| (text(role), prompt.clone())).collect(),
        trackers: trackers.iter().map(tracker).collect(),
    };
    let written = toml::to_string(&file).map_err(Error::internal)?;
    refuse_secrets(&written)?;
    Ok(format!("{HEADER}{written}"))
}

fn text(value: impl ToString) -> Text {
    Spanned::new(0..0, value.to_string())
}

fn duration(secs: u32) -> Text {
    text(humantime::format_duration(Duration::from_secs(secs.into())))
}

/// Orchai's own credentials are never in the settings, but a user may have typed one into a command.
fn refuse_secrets(written: &str) -> Result<()> {
    let Some(found) = TOKEN.find(written) else { return Ok(()) };
    let mut before = written[..found.start()].lines();
    let table = before.rfind(|line| line.starts_with('[')).map_or("A setting", |line| line.trim_matches(['[', ']']));
    Err(Error::wrong_state(msg!("export-has-secret", table), msg!("export-has-secret-hint")))
}
