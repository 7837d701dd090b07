//! Standard output. If it can't be written, as on a full disk, the command continues and then exits with a failure.

use orchai_core::message::msg;
use orchai_core::{Error, Result};
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

static FAILURE: OnceLock<Error> = OnceLock::new();

pub fn write(text: &str) {
    let mut stdout = std::io::stdout().lock();
    // A closed pipe, as with `| head`, is not a failure.
    if let Err(cause) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
        && cause.kind() != ErrorKind::BrokenPipe
    {
        FAILURE.get_or_init(|| Error::io(msg!("action-write-output"), cause).with_hint(msg!("cli-output-lost-hint")));
    }
}

/// Fails if any output was lost.
pub fn check() -> Result<()> {
    FAILURE.get().cloned().map_or(Ok(()), Err)
}
