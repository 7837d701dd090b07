//! The repository's own instructions to agents.
//!
//! Orchai passes them on itself, because the options that keep a CLI from running the repository's hooks and servers
//! also keep it from reading these.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];
const LARGEST: u64 = 128 * 1024;

/// Reads the instruction files as Markdown sections. Empty if there are none.
pub fn read(workspace: &Path) -> String {
    let mut seen = Vec::new();
    let mut sections = String::new();
    for name in FILES {
        let Some(path) = inside(workspace, name).filter(|path| !seen.contains(path)) else { continue };
        let mut bytes = Vec::new();
        if File::open(&path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes)).is_ok() {
            let text = String::from_utf8_lossy(&bytes);
            sections += &format!("# The repository's instructions ({name})\n\n{}\n\n", text.trim());
        }
        seen.push(path);
    }
    sections
}

/// Checks that a file is really inside the workspace. It is read outside the sandbox, so a link must not lead to a file
/// that the agent may not see.
fn inside(workspace: &Path, name: &str) -> Option<PathBuf> {
    let (workspace, path) = (workspace.canonicalize().ok()?, workspace.join(name).canonicalize().ok()?);
    (path.starts_with(workspace) && path.is_file()).then_some(path)
}
