//! Runs a project's own command lines: setup, checks and tests.

use super::{Confinement, Enclosure, Ending, Excerpt, Launch, Limits, OnActivity, Pieces, Reader, Stream, platform};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::{RunResult, ShellCommand};
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShellOutcome {
    pub result: RunResult,
    pub exit_code: Option<i32>,
    /// Both streams as plain text. A long one keeps its start and its end.
    pub output: String,
    pub duration_ms: u32,
}

/// `text` as one word of a command line.
pub fn quote(text: &str) -> String {
    shell_words::quote(text).into_owned()
}

pub async fn shell(
    host: &Host,
    command: &ShellCommand,
    confinement: &Confinement,
    on_activity: OnActivity<'_>,
    cancel: &CancellationToken,
) -> Result<ShellOutcome> {
    let enclosure = Enclosure::new(host, confinement, on_activity).await?;
    let mut launch = Launch::new(platform::shell_program(host));
    // One pipe for both streams keeps their order.
    launch.option("-c", format!("exec 2>&1; {}", command.line)).env("NO_COLOR", "1");
    let limits = Limits { timeout: Duration::from_secs(command.timeout_secs.into()), stall: None };
    let mut log = Log { kept: Excerpt::new(16 * 1024, 48 * 1024), live: Pieces::default(), on_activity };
    let started = Instant::now();
    let ending = enclosure.run(launch, &[], limits, &mut log, cancel).await?;
    log.live.finish(on_activity);
    let (result, exit_code) = match ending {
        Ending::Cancelled => return Err(Error::cancelled()),
        Ending::TimedOut | Ending::Stalled => (RunResult::TimedOut, None),
        Ending::Exited(0) => (RunResult::Passed, Some(0)),
        Ending::Exited(code @ (126 | 127)) => (RunResult::CouldNotRun, Some(code)),
        Ending::Exited(code) => (RunResult::Failed, Some(code)),
    };
    let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
    Ok(ShellOutcome { result, exit_code, output: log.kept.text(), duration_ms })
}

struct Log<'a> {
    kept: Excerpt,
    live: Pieces,
    on_activity: OnActivity<'a>,
}

impl Reader for Log<'_> {
    fn read(&mut self, _: Stream, bytes: &[u8]) {
        self.kept.push(bytes);
        self.live.push(bytes, self.on_activity);
    }
}
