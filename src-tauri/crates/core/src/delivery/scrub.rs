//! Removes secrets and local paths from an agent's text before it leaves the machine. The agent can see this machine's
//! files, and may have been told to repeat them.

use super::copied::{CopiedFiles, SECRET_NAME, SHORTEST_SECRET};
use crate::error::Result;
use crate::host::Host;
use crate::model::Project;
use crate::model::cut;
use crate::model::one_line;
use crate::secrets::{HIDDEN, hide_tokens};
use crate::services::text::make_inert;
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
    /// The secrets, longest first, so that none is only partly replaced. The folders are sorted in the same way.
    secrets: Vec<String>,
    folders: Vec<String>,
}

impl Scrubber {
    /// Creates a scrubber for text about `worktree`.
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

    /// Returns the text without secrets or this machine's own folders.
    pub fn hide(&self, words: &str) -> String {
        let text = self.secrets.iter().fold(words.to_owned(), |text, secret| text.replace(secret, HIDDEN));
        let text = self.folders.iter().fold(text, |text, folder| text.replace(folder, "…"));
        hide_tokens(&text)
    }

    /// Cleans a text for a ticket's comment. The result is one line with no path, image, mention or closing keyword.
    pub fn clean(&self, words: &str) -> String {
        let text = one_line(&LOCAL_PATH.replace_all(&self.hide(words), HIDDEN));
        make_inert(&cut(&text, LONGEST).replace('<', "<\u{2060}"))
    }
}
