//! `orchai backup`

use crate::exit::Exit;
use crate::output;
use crate::session::GlobalOptions;
use orchai_core::model::Backup;
use orchai_core::{Api, Host, Result};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the backups, newest first
    List,
    /// Make a backup now
    Create,
    /// Replace the database by a backup. The present one is kept under another name
    Restore {
        /// The backup to restore [default: the newest valid one]
        file: Option<PathBuf>,
    },
}

pub fn run(host: Host, options: &GlobalOptions, command: Command) -> Result<Exit> {
    match command {
        Command::List => options.print(&Api::list_backups(&host), |backups| {
            if backups.is_empty() {
                return "There is no backup yet.".to_owned();
            }
            let row =
                |it: &Backup| [output::local_time(it.made_at), it.kind.to_string(), it.file.display().to_string()];
            output::table(["MADE", "KIND", "FILE"], backups.iter().map(row))
        }),
        Command::Create => {
            options.print(&Api::open(host)?.create_backup()?, |backup| format!("Wrote {}.", backup.file.display()));
        }
        Command::Restore { file } => options.print(&Api::restore_backup(&host, file.as_deref())?, |restored| {
            let old = restored.replaced.as_ref().map(|old| format!(" The old database is now {}.", old.display()));
            format!("Restored {}.{}", restored.from.display(), old.unwrap_or_default())
        }),
    }
    Ok(Exit::Done)
}
