//! Output that another program reads, such as a patch or a CSV file.

use crate::session::Session;
use crate::{output, stdout};
use orchai_core::{Result, disk};
use std::io::IsTerminal;
use std::path::Path;

/// Writes `text` to `file`, or else prints it: under `key` with `--json`, and byte for byte unless to a terminal.
pub fn deliver(session: &Session, key: &str, text: &str, file: Option<&Path>) -> Result<()> {
    if let Some(file) = file {
        disk::write_atomically(file, text.as_bytes())?;
        session.print(&serde_json::json!({ "file": file.to_string_lossy() }), |_| format!("Wrote {}.", file.display()));
    } else if session.options.json {
        output::json(&serde_json::json!({ key: text }));
    } else if std::io::stdout().is_terminal() {
        output::text(text);
    } else {
        stdout::write(text);
    }
    Ok(())
}
