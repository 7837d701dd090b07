//! Commands for the user's desktop: preferences, their language, and their own tools.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::model::{Changed, Language, Preferences, Tool, WorktreeId};
use crate::process::platform;
use crate::store::{events, settings, worktrees};
use crate::worktrees::is_checked_out;
use std::path::PathBuf;

impl Api {
    pub fn get_preferences(&self) -> Result<Preferences> {
        self.cx.store.read(settings::preferences)
    }

    pub fn update_preferences(&self, preferences: &Preferences) -> Result<()> {
        self.cx.store.write(|db| {
            settings::set(db, settings::PREFERENCES, preferences)?;
            events::changed(db, Changed::Settings)
        })
    }

    /// The one that the user chose, or else the system's.
    pub fn get_language(&self) -> Result<Language> {
        Ok(self.get_preferences()?.language.unwrap_or_else(platform::language))
    }

    pub fn get_worktree_folder(&self, id: &WorktreeId) -> Result<PathBuf> {
        let worktree = self.cx.store.read(|db| worktrees::get(db, id))?;
        if !is_checked_out(&worktree) {
            let message = format!("The folder of {} is gone.", worktree.branch_name);
            return Err(Error::wrong_state(message, "Restore the worktree, then try again."));
        }
        Ok(worktree.path)
    }

    pub fn open_worktree_in(&self, id: &WorktreeId, tool: Tool) -> Result<()> {
        let (host, folder) = (&self.cx.host, self.get_worktree_folder(id)?);
        let Preferences { editor, terminal, .. } = self.get_preferences()?;
        let (chosen, usual, missing) = match tool {
            Tool::Editor => (editor, platform::EDITORS, "No editor was found."),
            Tool::Terminal => (terminal, platform::TERMINALS, "No terminal was found."),
        };
        let chosen: Vec<_> = chosen.iter().map(String::as_str).collect();
        let candidates = if chosen.is_empty() { usual } else { &[chosen.as_slice()] };
        // Never looked for in the worktree, whose files an agent wrote.
        let found = candidates
            .iter()
            .filter_map(|words| words.split_first())
            .find_map(|(program, args)| Some((platform::find_program(host, program, &host.data_dir)?, args)));
        let (program, args) = found.ok_or_else(|| {
            let message = chosen.first().map_or_else(|| missing.to_owned(), |name| format!("{name} was not found."));
            Error::new(ErrorCode::NotFound, message, "Name its command in Settings.")
        })?;
        let path = folder.to_string_lossy();
        let args: Vec<_> = args.iter().copied().chain((tool == Tool::Editor).then_some(&*path)).collect();
        platform::launch(host, &program, &args, &folder)
            .map_err(|cause| Error::io(format_args!("start {}", program.display()), &cause))
    }
}
