//! `orchai project`

mod options;
mod render;

use crate::output;
use crate::session::{Exit, Session};
use options::Options;
use orchai_core::model::{CloneProgress, NewProject, Project, ProjectChanges, ProjectSettings};
use orchai_core::{Error, ErrorCode, Result};
use std::path::PathBuf;
use std::sync::Mutex;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add a git repository, from a folder or cloned from a URL
    Add {
        path_or_url: String,
        /// The folder to make the clone in [default: one in Orchai's data folder]
        #[arg(long, value_name = "FOLDER")]
        clone_into: Option<PathBuf>,
        #[command(flatten)]
        options: Options,
    },
    /// Change a project's settings
    Set {
        /// Where the repository has moved to
        #[arg(long, value_name = "FOLDER")]
        path: Option<String>,
        #[command(flatten)]
        options: Options,
    },
    /// List the projects
    List,
    /// Show a project's settings
    Show,
    /// Guess the setup, check and test commands from the repository's files
    Suggest {
        /// Keep the guesses, for the commands that the project doesn't have yet
        #[arg(long)]
        save: bool,
    },
    /// List a project's worktrees, with the disk space that each takes
    Worktrees,
    /// Forget a project and remove its worktrees; the repository stays
    Remove {
        /// The project [default: as for --project]
        name: Option<String>,
        /// Go ahead although some fixes are not applied yet
        #[arg(long)]
        force: bool,
    },
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let api = &session.api;
    match arguments.command {
        Command::Add { path_or_url, clone_into, options } => add(session, path_or_url, clone_into, options).await?,
        Command::Set { path, options } => {
            let project = find(session, None)?;
            let (name, base_branch) = (options.name.clone(), options.base_branch.clone());
            let changes = ProjectChanges { name, path, base_branch, settings: Some(options.over(project.settings)?) };
            session.print(&api.update_project(&project.id, changes).await?, render::project);
        }
        Command::List => session.print(&api.list_projects()?, |projects| render::projects(projects)),
        Command::Show => session.print(&find(session, None)?, render::project),
        Command::Suggest { save } => suggest(session, save).await?,
        Command::Worktrees => {
            let mut rows = Vec::new();
            for worktree in api.list_worktrees(&find(session, None)?.id)?.into_iter().filter(render::is_listed) {
                rows.push(render::WorktreeRow { state: api.get_worktree_state(&worktree.id).await?, worktree });
            }
            session.print(&rows, |rows| render::worktrees(rows));
        }
        Command::Remove { name, force } => {
            let project = find(session, name.as_deref())?;
            api.delete_project(&project.id, force).await.map_err(|error| match error.code {
                ErrorCode::UnappliedFixes => Error { hint: format!("{} Add --force for that.", error.hint), ..error },
                _ => error,
            })?;
            session
                .print(&project, |it| format!("Removed {}. Its repository stays at {}.", it.name, it.path.display()));
        }
    }
    Ok(Exit::Done)
}

fn find(session: &Session, name: Option<&str>) -> Result<Project> {
    let folder = std::env::current_dir().unwrap_or_default();
    session.api.find_project(name.or(session.options.project.as_deref()), &folder)
}

async fn add(session: &Session, path_or_url: String, clone_into: Option<PathBuf>, options: Options) -> Result<()> {
    let (name, base_branch) = (options.name.clone(), options.base_branch.clone());
    let settings = Some(options.over(ProjectSettings::default())?);
    let shown = Mutex::new(None);
    let progress = |CloneProgress { phase, percent }| {
        let step = Some((phase.clone(), percent / 20));
        if shown.lock().is_ok_and(|mut shown| std::mem::replace(&mut *shown, step.clone()) != step) {
            output::progress(&format!("{phase}: {percent}%"));
        }
    };
    let adding =
        session.api.create_project(NewProject { name, path_or_url, base_branch, clone_into, settings }, progress);
    // Git is out of the terminal's reach, and stops when the future is dropped.
    let project = tokio::select! {
        project = adding => project?,
        Ok(()) = tokio::signal::ctrl_c() => return Err(Error::cancelled()),
    };
    session.print(&project, render::project);
    if project.settings.commands.check.is_none() && !session.options.json {
        output::progress("With no check command, fixes stay unchecked. `orchai project suggest` may find one.");
    }
    Ok(())
}

async fn suggest(session: &Session, save: bool) -> Result<()> {
    let Project { id, mut settings, .. } = find(session, None)?;
    let guessed = session.api.suggest_project_commands(&id).await?;
    if !save {
        session.print(&guessed, render::suggestions);
        return Ok(());
    }
    let commands = &mut settings.commands;
    commands.setup = commands.setup.take().or(guessed.setup);
    commands.check = commands.check.take().or(guessed.check);
    commands.test = commands.test.take().or(guessed.test);
    if commands.copy_files.is_empty() {
        commands.copy_files = guessed.copy_files;
    }
    let changes = ProjectChanges { settings: Some(settings), ..ProjectChanges::default() };
    session.print(&session.api.update_project(&id, changes).await?, render::project);
    Ok(())
}
