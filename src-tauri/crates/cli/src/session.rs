//! What every subcommand is given: the API, the global options and the project that they point to.

use crate::output;
use orchai_core::model::PlannedWork;
use orchai_core::model::{Project, ProjectId, Ticket, TicketId};
use orchai_core::{Api, Result};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct GlobalOptions {
    /// The project to work in [default: the one that contains the current folder, or the only one]
    #[arg(long, global = true, value_name = "NAME")]
    pub project: Option<String>,
    /// Print one JSON value on stdout
    #[arg(long, global = true)]
    pub json: bool,
}

impl GlobalOptions {
    /// For commands that run with no database. See [`Session::print`].
    pub fn print<T: Serialize>(&self, value: &T, text: impl FnOnce(&T) -> String) {
        if self.json { output::json(value) } else { output::text(&text(value)) }
    }
}

pub struct Session {
    pub api: Api,
    pub options: GlobalOptions,
}

impl Session {
    pub fn project(&self) -> Result<Project> {
        self.api.find_project(self.options.project.as_deref(), &current_folder())
    }

    /// The project that is meant, if that is clear. Lists use it, and cover every project when it is None.
    pub fn project_if_clear(&self) -> Result<Option<ProjectId>> {
        match self.project() {
            Err(_) if self.options.project.is_none() => Ok(None),
            project => Ok(Some(project?.id)),
        }
    }

    pub fn ticket(&self, name: &str) -> Result<Ticket> {
        self.api.find_ticket(name, self.options.project.as_deref(), &current_folder())
    }

    /// Posts what is due on the ticket's tracker, because no engine may be running to do so.
    pub async fn tell_tracker(&self, id: &TicketId) -> Result<()> {
        if let Some(error) = self.api.tell_tracker(id).await? {
            output::progress(&format!("The tracker was not told yet. {error} Orchai will try again."));
        }
        Ok(())
    }

    /// Says on stderr what some work is likely to cost.
    pub async fn say_cost(&self, project_id: &ProjectId, work: PlannedWork) -> Result<()> {
        output::progress(self.api.forecast_cost(project_id, work).await?.message.english());
        Ok(())
    }

    /// Prints the command's result: `value` with `--json`, and otherwise `text`.
    pub fn print<T: Serialize>(&self, value: &T, text: impl FnOnce(&T) -> String) {
        self.options.print(value, text);
    }
}

/// A folder that was deleted, such as a removed worktree, is in no project.
pub fn current_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}
