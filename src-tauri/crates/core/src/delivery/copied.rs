//! Stops the content of copied files, such as `.env`, from leaving the machine in a fix. These untracked files are
//! copied into worktrees, agents can read them, and they often contain secrets.

use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::host::Host;
use crate::message::msg;
use crate::model::{ChangedFile, MOST_COPIED, Project};
use crate::secrets::hide_tokens;
use regex::Regex;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// How much of each file is compared.
const LARGEST_READ: u64 = 256 << 10;
/// Shorter values are usually ports and switches, which appear everywhere.
pub(super) const SHORTEST_SECRET: usize = 6;

pub(super) static SECRET_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?i)key|token|secret|passw|credential|auth").expect("a valid pattern"));

pub(super) struct CopiedFiles(Vec<CopiedFile>);

struct CopiedFile {
    path: String,
    content: Vec<u8>,
    secrets: Vec<String>,
}

impl CopiedFiles {
    pub async fn read(host: &Arc<Host>, project: &Project) -> Result<Self> {
        let wanted = &project.settings.commands.copy_files;
        if wanted.is_empty() {
            return Ok(Self(Vec::new()));
        }
        let read = |path: String| {
            let content = read_start(&project.path.join(&path))?;
            let secrets = str::from_utf8(&content).unwrap_or_default().lines().filter_map(secret_in).collect();
            Some(CopiedFile { path, content, secrets })
        };
        let paths = Repository::of(host, project).await?.untracked(wanted, false).await?;
        Ok(Self(paths.into_iter().take(MOST_COPIED).filter_map(read).collect()))
    }

    /// Lists the value on each line of the copied text files, whether or not it is a secret.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        let texts = self.0.iter().filter_map(|file| str::from_utf8(&file.content).ok());
        texts.flat_map(str::lines).map(|line| name_and_value(line).1)
    }

    /// Fails if `content`, the content of `file` in a fix, equals a copied file or contains one of its secrets.
    /// Anything that is already in the commit `fork` is allowed, since it is published anyway.
    pub async fn refuse_leak(
        &self,
        repository: &Repository,
        fork: &str,
        file: &ChangedFile,
        content: &[u8],
    ) -> Result<()> {
        let (start, text) = (&content[..content.len().min(LARGEST_READ as usize)], String::from_utf8_lossy(content));
        for copied in &self.0 {
            let is_a_copy =
                start.trim_ascii().len() >= SHORTEST_SECRET && start.trim_ascii() == copied.content.trim_ascii();
            if is_a_copy && !repository.has_blob(fork, &file.blob).await? {
                return Err(leak(&file.path, &copied.path));
            }
            for secret in copied.secrets.iter().filter(|secret| text.contains(*secret)) {
                if !repository.has_text(fork, secret).await? {
                    return Err(leak(&file.path, &copied.path));
                }
            }
        }
        Ok(())
    }
}

/// Reads the start of a file. Returns None unless it is a readable, regular file.
pub(super) fn read_start(path: &Path) -> Option<Vec<u8>> {
    let (file, mut bytes) = (path.is_file().then(|| std::fs::File::open(path).ok())??, Vec::new());
    file.take(LARGEST_READ).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn leak(path: &str, copied: &str) -> Error {
    Error::new(ErrorCode::Rejected, msg!("push-has-secret", path, copied), msg!("push-has-secret-hint"))
}

fn name_and_value(line: &str) -> (&str, &str) {
    let (name, value) = line.split_once(['=', ':']).unwrap_or(("", line));
    (name, value.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ',' | ';')))
}

/// The line's value, if its name or its form says that it is a secret. `development` and `localhost` are not.
fn secret_in(line: &str) -> Option<String> {
    let looks_random = |text: &str| {
        text.len() >= 20
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "+/=_-".contains(c))
            && text.contains(|c: char| c.is_ascii_digit())
    };
    let (name, value) = name_and_value(line);
    let value = value.split(" #").next().unwrap_or(value).trim_end().trim_end_matches(['"', '\'']);
    let is_a_short_word = value.len() < 10 && value.chars().all(|c| c.is_ascii_alphabetic());
    let is_named = SECRET_NAME.is_match(name) && value.len() >= SHORTEST_SECRET && !is_a_short_word;
    if is_named || looks_random(value) || hide_tokens(value) != value {
        return Some(value.to_owned());
    }
    // A line of a PEM file may end in `=`.
    looks_random(line.trim()).then(|| line.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_ordinary_settings() {
        for (line, secret) in [
            ("export DB_PASSWORD='hunter2' # for tests", Some("hunter2")),
            (r#"  "apiKey": "correcthorse","#, Some("correcthorse")),
            ("DATABASE_URL=postgres://app:pw@db/shop", Some("postgres://app:pw@db/shop")),
            ("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC==", Some("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC==")),
            ("NODE_ENV=development", None),
            ("AUTH_MODE=session", None),
            ("API_URL=https://api.example.test/v1", None),
        ] {
            assert_eq!(secret_in(line).as_deref(), secret, "{line}");
        }
    }
}
