//! Makes an agent's words fit to leave the machine. The agent has seen it, and may have been told to repeat what it saw.

use super::copied::{CopiedFiles, SECRET_NAME, SHORTEST_SECRET};
use super::defuse;
use crate::error::Result;
use crate::host::Host;
use crate::model::Project;
use crate::model::cut;
use crate::model::one_line;
use crate::secrets::{HIDDEN, hide_tokens};
use regex::Regex;
use std::path::Path;
use std::sync::Arc;
use std::sync::LazyLock;

const LONGEST: usize = 800;

/// Folders at the root of a machine. A route such as `/api/users` is left alone.
static LOCAL_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let roots = "home|Users|root|tmp|var|opt|mnt|media|private|usr|etc|srv|run|nix|Volumes";
    Regex::new(&format!(r#"(?:file://|\B~/|\B/(?:{roots})/|\b[A-Za-z]:[\\/]|\\\\\w)[^\s`'")\]]*"#))
        .expect("a valid pattern")
});

pub struct Scrubber {
    /// Longest first, as are the folders, so that none is left in part.
    secrets: Vec<String>,
    folders: Vec<String>,
}

impl Scrubber {
    /// `worktree` is the one that the words are about.
    pub async fn new(host: &Arc<Host>, project: &Project, worktree: Option<&Path>) -> Result<Self> {
        let copied = CopiedFiles::read(host, project).await?;
        let variables = host.env.iter().filter(|(name, _)| SECRET_NAME.is_match(&name.to_string_lossy()));
        let values = copied.values().map(str::to_owned);
        let mut secrets: Vec<_> =
            variables.map(|(_, value)| value.to_string_lossy().into_owned()).chain(values).collect();
        secrets.retain(|secret| secret.chars().count() >= SHORTEST_SECRET);
        let homes = ["HOME", "USERPROFILE"].map(|name| host.var(name).map(Path::new));
        let folders = [worktree, Some(&project.path), Some(&host.data_dir)].into_iter().chain(homes).flatten();
        let mut folders: Vec<_> =
            folders.filter(|folder| folder.parent().is_some()).map(|folder| folder.display().to_string()).collect();
        for list in [&mut secrets, &mut folders] {
            list.sort_by_key(|text| std::cmp::Reverse(text.len()));
        }
        Ok(Self { secrets, folders })
    }

    /// Without secrets, or this machine's own folders.
    pub fn hide(&self, words: &str) -> String {
        let text = self.secrets.iter().fold(words.to_owned(), |text, secret| text.replace(secret, HIDDEN));
        let text = self.folders.iter().fold(text, |text, folder| text.replace(folder, "…"));
        hide_tokens(&text)
    }

    /// For a ticket's comment: one line, which names no path, shows no image, calls nobody and closes nothing.
    pub fn clean(&self, words: &str) -> String {
        let text = one_line(&LOCAL_PATH.replace_all(&self.hide(words), HIDDEN));
        // Tuleap finds mentions in code too.
        defuse(&cut(&text, LONGEST).replace("![", "!\u{2060}[").replace('<', "<\u{2060}").replace('@', "@\u{2060}"))
    }
}
