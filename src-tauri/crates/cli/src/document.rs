//! Output that another program reads, such as a patch or a CSV file.

use crate::output;
use crate::session::Session;
use orchai_core::{Error, Result};
use std::io::{ErrorKind, IsTerminal, Write, stdout};
use std::path::Path;

/// Writes `text` to `file`, or else prints it: under `key` with `--json`, and byte for byte unless to a terminal.
pub fn deliver(session: &Session, key: &str, text: &str, file: Option<&Path>) -> Result<()> {
    if let Some(file) = file {
        std::fs::write(file, text).map_err(|cause| Error::io(format_args!("write {}", file.display()), &cause))?;
        session.print(&serde_json::json!({ "file": file.to_string_lossy() }), |_| format!("Wrote {}.", file.display()));
    } else if session.options.json {
        output::json(&serde_json::json!({ key: text }));
    } else if stdout().is_terminal() {
        output::text(text);
    } else if let Err(cause) = stdout().write_all(text.as_bytes())
        && cause.kind() != ErrorKind::BrokenPipe
    {
        return Err(Error::io("write the output", &cause));
    }
    Ok(())
}
