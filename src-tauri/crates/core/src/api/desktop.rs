//! Commands for the user's desktop: preferences, their language, and their own tools.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::message::{Language, msg};
use crate::model::{Changed, Preferences, Tool, WorktreeId};
use crate::process::platform;
use crate::store::{events, settings, worktrees};
use crate::worktrees::is_checked_out;
use std::path::PathBuf;

impl Api {
    pub fn get_preferences(&self) -> Result<Preferences> {
        self.cx.store.read(settings::preferences)
    }

    pub fn update_preferences(&self, preferences: &Preferences) -> Result<()> {
        if let Some(Language(language)) = preferences.language.as_ref().filter(|language| !language.is_available()) {
            let languages: Vec<_> = Language::available().map(|language| language.0).collect();
            return Err(Error::invalid(msg!("language-unknown", language), msg!("language-unknown-hint", languages)));
        }
        self.cx.store.write(|db| {
            settings::set(db, settings::PREFERENCES, preferences)?;
            events::changed(db, Changed::Settings)
        })
    }

    /// Returns the language that the user chose, or else the system's.
    pub fn get_language(&self) -> Result<Language> {
        Ok(self.get_preferences()?.language.filter(Language::is_available).unwrap_or_else(platform::language))
    }

    pub fn get_worktree_folder(&self, id: &WorktreeId) -> Result<PathBuf> {
        let worktree = self.cx.store.read(|db| worktrees::get(db, id))?;
        if !is_checked_out(&worktree) {
            let message = msg!("worktree-folder-gone", branch = worktree.branch_name);
            return Err(Error::wrong_state(message, msg!("worktree-folder-gone-hint")));
        }
        Ok(worktree.path)
    }

    pub fn open_worktree_in(&self, id: &WorktreeId, tool: Tool) -> Result<()> {
        let (host, folder) = (&self.cx.host, self.get_worktree_folder(id)?);
        let Preferences { editor, terminal, .. } = self.get_preferences()?;
        let (chosen, usual, missing) = match tool {
            Tool::Editor => (editor, platform::EDITORS, msg!("no-editor")),
            Tool::Terminal => (terminal, platform::TERMINALS, msg!("no-terminal")),
        };
        let chosen: Vec<_> = chosen.iter().map(String::as_str).collect();
        let candidates = if chosen.is_empty() { usual } else { &[chosen.as_slice()] };
        // Never looked for in the worktree, whose files an agent wrote.
        let found = candidates
            .iter()
            .filter_map(|words| words.split_first())
            .find_map(|(program, args)| Some((platform::find_program(host, program, &host.data_dir)?, args)));
        let (program, args) = found.ok_or_else(|| {
            let message = chosen.first().map_or(missing, |name| msg!("tool-not-found", name));
            Error::new(ErrorCode::NotFound, message, msg!("tool-not-found-hint"))
        })?;
        let path = folder.to_string_lossy();
        let args: Vec<_> = args.iter().copied().chain((tool == Tool::Editor).then_some(&*path)).collect();
        platform::launch(host, &program, &args, &folder)
            .map_err(|cause| Error::io(msg!("action-start", program), cause))
    }
}
