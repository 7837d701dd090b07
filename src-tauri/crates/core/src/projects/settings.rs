//! Checking a project's settings, and putting them in their usual form.

use super::location::unquote;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::worker_name;
use crate::model::{AgentSpec, ProjectSettings, ShellCommand, fill_commit_template, validate_timeout};
use std::collections::BTreeSet;
use std::path::{Component, Path};

const MOST_REPAIR_ROUNDS: u32 = 10;

pub fn tidy(mut settings: ProjectSettings) -> Result<ProjectSettings> {
    settings.agents().try_for_each(AgentSpec::validate)?;
    if settings.fallback_agent.as_ref().is_some_and(|fallback| fallback.command == settings.agent.command) {
        let message = msg!("fallback-agent-is-same", agent = settings.agent.command);
        return Err(Error::invalid(message, msg!("fallback-agent-is-same-hint")));
    }
    settings.candidates.validate()?;
    if settings.parts_budget_secs > 0 {
        validate_timeout(msg!("subject-parts-budget"), settings.parts_budget_secs)?;
    }
    settings.release_branches = tidy_globs(&settings.release_branches)?;
    validate_timeout(msg!("subject-agents-timeout"), settings.timeout_secs)?;
    validate_timeout(msg!("subject-silence-limit"), settings.stall_secs)?;
    if settings.repair_rounds > MOST_REPAIR_ROUNDS {
        let message = msg!("too-many-repair-rounds", count = settings.repair_rounds);
        return Err(Error::invalid(message, msg!("too-many-repair-rounds-hint", limit = MOST_REPAIR_ROUNDS)));
    }

    let commands = &mut settings.commands;
    commands.setup = tidy_command("setup", commands.setup.take())?;
    commands.check = tidy_command("check", commands.check.take())?;
    commands.test = tidy_command("test", commands.test.take())?;
    if commands.test.as_ref().is_some_and(|test| !test.line.contains("{files}")) {
        return Err(Error::invalid(msg!("test-command-lacks-files"), msg!("test-command-lacks-files-hint")));
    }
    commands.copy_files = filled(&commands.copy_files).map(tidy_copied).collect::<Result<_>>()?;
    commands.report = tidy_globs(commands.report.as_slice())?.pop();
    commands.test_paths = tidy_globs(&commands.test_paths)?;

    settings.writable_paths = filled(&settings.writable_paths).map(String::from).collect();
    settings.exposed = filled(&settings.exposed).map(|name| name.trim_start_matches('$').to_owned()).collect();
    settings.network = settings.network.tidy()?;
    settings.workers = Vec::from_iter(filled(&settings.workers).map(worker_name).collect::<BTreeSet<_>>());
    settings.report_language = filled(&Vec::from_iter(settings.report_language)).next().map(String::from);
    let usual = ProjectSettings::default();
    settings.remote = filled(&[settings.remote]).next().map_or(usual.remote, String::from);
    settings.commit_template = filled(&[settings.commit_template]).next().map_or(usual.commit_template, String::from);
    fill_commit_template(&settings.commit_template, [""; 5])?;
    Ok(settings)
}

/// Trimmed, without the empty ones.
fn filled(texts: &[String]) -> impl Iterator<Item = &str> {
    texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty())
}

fn tidy_command(name: &str, command: Option<ShellCommand>) -> Result<Option<ShellCommand>> {
    let Some(command) = command.filter(|command| !command.line.trim().is_empty()) else { return Ok(None) };
    validate_timeout(msg!("subject-command-timeout", name), command.timeout_secs)?;
    Ok(Some(ShellCommand { line: command.line.trim().to_owned(), ..command }))
}

/// Leaves out empty and repeated globs.
fn tidy_globs(typed: &[String]) -> Result<Vec<String>> {
    let mut globs = Vec::new();
    for typed in typed.iter().map(|glob| unquote(glob).trim()).filter(|glob| !glob.is_empty()) {
        let glob = tidy_glob(typed)?;
        if !globs.contains(&glob) {
            globs.push(glob);
        }
    }
    Ok(globs)
}

/// Writes a glob from the repository's top, with `/` on every system. A folder with a final slash means all that it
/// contains.
fn tidy_glob(typed: &str) -> Result<String> {
    let path = typed.replace('\\', "/");
    let mut parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    let is_absolute = path.starts_with(['/', '~']) || path.get(1..3) == Some(":/");
    let leaves_repository = path.split(['/', '{', ',', '}']).any(|part| ["..", ".git"].contains(&part));
    if is_absolute || leaves_repository || parts.is_empty() {
        return Err(Error::invalid(msg!("glob-outside-repository", typed), msg!("glob-hint")));
    }
    if path.ends_with('/') && parts.last() != Some(&"**") {
        parts.push("**");
    }
    let glob = parts.join("/");
    match globset::Glob::new(&glob) {
        Ok(_) => Ok(glob),
        Err(cause) => {
            Err(Error::invalid(msg!("glob-invalid", typed, reason = cause.kind().to_string()), msg!("glob-hint")))
        }
    }
}

fn tidy_copied(typed: &str) -> Result<String> {
    let parts = Path::new(typed).components().filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(name) if name != ".git" && name != "~" => name.to_str(),
        _ => None,
    });
    parts
        .collect::<Option<Vec<_>>>()
        .filter(|parts| !parts.is_empty())
        .map(|parts| parts.join("/"))
        .ok_or_else(|| Error::invalid(msg!("copy-outside-repository", typed), msg!("copy-outside-repository-hint")))
}
