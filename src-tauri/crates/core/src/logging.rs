//! Orchai's own log: a file a day in the data folder, kept for a week.

use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Starts logging. Call it once. Dropping the guard flushes the log.
pub fn init(host: &Host) -> Result<WorkerGuard> {
    let folder = host.data_dir.join("logs");
    std::fs::create_dir_all(&folder).map_err(|cause| Error::io(msg!("action-create", path = folder), cause))?;
    let files =
        Builder::new().rotation(Rotation::DAILY).filename_prefix("orchai").filename_suffix("log").max_log_files(7);
    let files = files.build(&folder).map_err(|cause| {
        Error::new(ErrorCode::Io, msg!("log-cant-open", folder, cause = cause.to_string()), msg!("log-cant-open-hint"))
            .with_cause(cause)
    })?;
    let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(1024).finish(files);
    // Don't log from libraries. At their detailed levels they print what they send, including secrets.
    let ours = Targets::new().with_target("orchai", Level::INFO);
    tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_ansi(false).with_writer(writer))
        .with(ours)
        .try_init()
        .map_err(Error::internal)?;
    Ok(guard)
}

/// Logs the cause of a command's error, if it has one. The user sees the error itself, but not its cause.
pub fn command_failed(error: &Error) {
    if let Some(cause) = error.causes() {
        tracing::warn!(code = ?error.code, cause, "a command failed");
    }
}
