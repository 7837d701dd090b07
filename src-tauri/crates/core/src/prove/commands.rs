//! Chooses the commands of a proof: the project's, then those of a settings file, then the options. A later one wins.

use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::message::msg;
use crate::model::{Actor, CommitId, ProjectCommands, ProjectSettings, ProveRequest, ShellCommand};
use crate::{projects, sharing};
use std::path::{Component, Path, PathBuf};

pub async fn choose(
    checkout: &Repository,
    base: &CommitId,
    mut settings: ProjectSettings,
    request: &ProveRequest,
    actor: Actor,
) -> Result<ProjectSettings> {
    let given = request.overrides.clone();
    if let Some(file) = &given.settings_file {
        // Nobody has accepted this file, as they do for an import, so it can't widen what the commands may reach.
        let read = read_file(checkout, base, &request.folder, file).await?;
        settings.commands = ProjectCommands { copy_files: settings.commands.copy_files, ..read.commands };
        if !settings.network.is_limited() {
            settings.network = read.network;
        }
    }
    let ProjectCommands { setup, check, test, report, test_paths, .. } = &mut settings.commands;
    for (command, line) in [(setup, given.setup), (check, given.check), (test, given.test)] {
        if let Some(line) = line {
            command.get_or_insert_with(|| ShellCommand::new("")).line = line;
        }
        if let Some((command, seconds)) = command.as_mut().zip(given.timeout_secs) {
            command.timeout_secs = seconds;
        }
    }
    *report = given.report.or(report.take());
    if let Some(globs) = given.test_paths {
        *test_paths = globs;
    }
    settings.sandbox &= !given.without_sandbox;
    let settings = projects::tidy_settings(settings)?;
    if settings.commands.check.is_none() {
        return Err(no_check(checkout, actor).await);
    }
    Ok(settings)
}

async fn read_file(checkout: &Repository, base: &CommitId, folder: &Path, file: &Path) -> Result<ProjectSettings> {
    let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let bytes = match path_in_repository(&checkout.path, &folder.join(file)) {
        Some(path) => checkout.file_bytes(base, &path).await?,
        None => None,
    };
    let bytes = bytes.ok_or_else(|| {
        let message = msg!("prove-settings-missing", file, base = format!("{base:.12}"));
        Error::new(ErrorCode::NotFound, message, msg!("prove-settings-missing-hint"))
    })?;
    Ok(sharing::read(&String::from_utf8_lossy(&bytes), &ProjectSettings::default())?.settings)
}

/// The path as git names it. The disk is not asked, because the change may have deleted the file or made it a link.
fn path_in_repository(top: &Path, path: &Path) -> Option<String> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    let parts: Vec<_> = plain.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// A guess comes from files that the change may have edited, so it is shown and never run.
async fn no_check(checkout: &Repository, actor: Actor) -> Error {
    let hint = match (actor, projects::suggest(checkout).await) {
        (Actor::Agent, _) => msg!("prove-no-check-agent-hint"),
        (Actor::Person, Ok(ProjectCommands { setup, check: Some(check), .. })) => {
            let setup = setup.iter().flat_map(|setup| ["--setup", &setup.line]);
            msg!("prove-no-check-guess-hint", options = shell_words::join(setup.chain(["--check", &check.line])))
        }
        (Actor::Person, _) => msg!("prove-no-check-hint"),
    };
    Error::invalid(msg!("prove-no-check"), hint)
}
