//! `orchai project export` and `import`

use super::render;
use crate::session::Session;
use crate::{document, output};
use orchai_core::message::msg;
use orchai_core::model::{ImportPreview, ImportedLine};
use orchai_core::{Error, Result};
use std::io::{IsTerminal, Read, stdin};
use std::path::Path;

pub fn export(session: &Session, file: Option<&Path>) -> Result<()> {
    document::deliver(session, "toml", &session.api.export_project(&session.project()?.id)?, file)
}

pub async fn import(session: &Session, file: &Path, yes: bool) -> Result<()> {
    let id = session.project()?.id;
    let mut bytes = Vec::new();
    // Enough for the engine to see that a file is too large, without reading all of it.
    let read = std::fs::File::open(file).and_then(|opened| opened.take(4 << 20).read_to_end(&mut bytes));
    read.map_err(|cause| Error::io(msg!("action-read", name = file), cause))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    output::progress(&describe(&session.api.preview_import(&id, &text).await?));
    if !yes {
        confirm()?;
    }
    session.print(&session.api.import_project(&id, &text).await?, render::project);
    Ok(())
}

fn confirm() -> Result<()> {
    if !stdin().is_terminal() {
        return Err(Error::invalid(msg!("cli-cant-confirm"), msg!("cli-cant-confirm-hint")));
    }
    output::progress("Replace the project's settings with these? [y/N]");
    let mut answer = String::new();
    stdin().read_line(&mut answer).map_err(|cause| Error::io(msg!("action-read-answer"), cause))?;
    if ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) { Ok(()) } else { Err(Error::cancelled()) }
}

fn describe(preview: &ImportPreview) -> String {
    let sections = [
        ("Added to the agents' prompts", &preview.prompts),
        ("Trackers to watch", &preview.trackers),
        ("What commands can reach", &preview.access),
        ("Commands that will run on this machine", &preview.commands),
    ];
    // Mark the later lines of a value, so that none can look like a heading or another entry.
    let line = |it: &ImportedLine| format!("  {}\n", format!("{}: {}", it.key, it.value).replace('\n', "\n    | "));
    let filled = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    filled.map(|(title, lines)| format!("{title}\n{}", lines.iter().map(line).collect::<String>())).collect()
}
