//! `orchai project`

mod options;
mod render;
mod sharing;
mod try_commands;

use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use options::Options;
use orchai_core::model::PlannedWork;
use orchai_core::model::{CloneProgress, NewProject, Project, ProjectChanges, ProjectSettings};
use orchai_core::{Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add a git repository, from a folder or cloned from a URL
    ///
    /// With no --setup, --check or --test, the commands that `project suggest` finds are saved.
    Add {
        path_or_url: String,
        /// The folder to make the clone in [default: one in Orchai's data folder]
        #[arg(long, value_name = "FOLDER")]
        clone_into: Option<PathBuf>,
        #[command(flatten)]
        options: Box<Options>,
    },
    /// Change a project's settings
    Set {
        /// Where the repository has moved to
        #[arg(long, value_name = "FOLDER")]
        path: Option<String>,
        #[command(flatten)]
        options: Box<Options>,
    },
    /// Add to the hosts that the project's runs can reach with --network listed
    Allow {
        #[arg(required = true, value_name = "HOST")]
        hosts: Vec<String>,
    },
    /// List the projects
    List,
    /// Show a project's settings
    Show,
    /// Guess the setup and check commands from the repository's manifests and CI workflows
    Suggest {
        /// Keep the guesses, for the commands that the project doesn't have yet
        #[arg(long)]
        save: bool,
    },
    /// Run the setup and check commands on a new checkout of the base, and count the tests
    Try,
    /// Write the project's settings and trackers as TOML, with no secret, for teammates to import
    Export {
        /// [default: print it]
        file: Option<PathBuf>,
    },
    /// Replace the project's settings with those of an exported file, and watch its trackers
    Import {
        file: PathBuf,
        /// Accept the file's commands without being asked
        #[arg(long)]
        yes: bool,
    },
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
        Command::Add { path_or_url, clone_into, options } => add(session, path_or_url, clone_into, *options).await?,
        Command::Set { path, options } => {
            let project = session.project()?;
            let (name, base_branch) = (options.name.clone(), options.base_branch.clone());
            let settings = Some(options.over(project.settings.clone())?);
            let changed = api.update_project(&project.id, ProjectChanges { name, path, base_branch, settings }).await?;
            session.print(&changed, render::project);
            let (old, new) = (&project.settings, &changed.settings);
            if (&old.candidates, &old.challenger) != (&new.candidates, &new.challenger) {
                session.say_cost(&project.id, PlannedWork::Fix { candidates: None }).await?;
            }
        }
        Command::Allow { hosts } => session.print(&api.allow_hosts(&session.project()?.id, hosts)?, render::project),
        Command::List => session.print(&api.list_projects()?, |projects| render::projects(projects)),
        Command::Show => session.print(&session.project()?, render::project),
        Command::Suggest { save } => suggest(session, save).await?,
        Command::Export { file } => sharing::export(session, file.as_deref())?,
        Command::Import { file, yes } => sharing::import(session, &file, yes).await?,
        Command::Try => return try_commands::run(session, session.project()?).await,
        Command::Remove { name, force } => {
            let project =
                name.map_or_else(|| session.project(), |name| api.find_project(Some(&name), Path::new("")))?;
            api.delete_project(&project.id, force).await?;
            session
                .print(&project, |it| format!("Removed {}. Its repository stays at {}.", it.name, it.path.display()));
        }
    }
    Ok(Exit::Done)
}

async fn add(session: &Session, path_or_url: String, clone_into: Option<PathBuf>, options: Options) -> Result<()> {
    let (name, base_branch) = (options.name.clone(), options.base_branch.clone());
    let (has_command, worktrees_chosen) = (options.has_command(), options.has_worktree_place());
    let settings = Some(options.over(ProjectSettings::default())?);
    let shown = Mutex::new(None);
    let progress = |CloneProgress { phase, percent }| {
        let step = Some((phase.clone(), percent / 20));
        if shown.lock().is_ok_and(|mut shown| std::mem::replace(&mut *shown, step.clone()) != step) {
            output::progress(&format!("{phase}: {percent}%"));
        }
    };
    let new = NewProject { name, path_or_url, base_branch, clone_into, settings, worktrees_chosen };
    let adding = session.api.create_project(new, progress);
    // Ctrl-C doesn't reach git, which has its own session. It stops when the future is dropped.
    let project = tokio::select! {
        project = adding => project?,
        Ok(()) = tokio::signal::ctrl_c() => return Err(Error::cancelled()),
    };
    session.print(&project, render::project);
    if project.settings.worktrees_outside && !worktrees_chosen {
        output::progress(
            "Worktrees will be kept outside the repository. Inside it, Jest or Vitest would also find their tests \
             when you run yours. `orchai project set --worktrees inside` changes that.",
        );
    }
    if project.settings.commands.check.is_some() {
        if !has_command {
            output::progress("The commands come from the repository's files. `orchai project set` changes them.");
        }
        try_commands::offer(session, project).await;
    } else if !session.options.json {
        output::progress(
            "With no check command, fixes stay unchecked. Give one with `orchai project set --check CMD`.",
        );
    }
    Ok(())
}

async fn suggest(session: &Session, save: bool) -> Result<()> {
    let Project { id, mut settings, .. } = session.project()?;
    let guessed = session.api.suggest_project_commands(&id).await?;
    if !save {
        session.print(&guessed, render::suggestions);
        return Ok(());
    }
    let commands = &mut settings.commands;
    commands.setup = commands.setup.take().or(guessed.setup);
    commands.check = commands.check.take().or(guessed.check);
    if commands.copy_files.is_empty() {
        commands.copy_files = guessed.copy_files;
    }
    let changes = ProjectChanges { settings: Some(settings), ..ProjectChanges::default() };
    session.print(&session.api.update_project(&id, changes).await?, render::project);
    Ok(())
}
