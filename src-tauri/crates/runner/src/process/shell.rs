//! Runs a project's own command lines: setup, checks and tests.

use super::{
    Ending, Environment, Excerpt, Launch, Limits, OnActivity, Pieces, PreparedRun, Reader, SandboxPolicy, Stream,
    platform,
};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::{RunResult, ShellCommand};
use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShellOutcome {
    /// The line as it was run.
    pub line: String,
    pub result: RunResult,
    pub exit_code: Option<i32>,
    /// Both streams as plain text. A long one keeps its start and its end.
    pub output: String,
    pub duration_ms: u32,
}

#[derive(Default)]
pub struct ShellExtras<'a> {
    /// What goes in place of `{files}`. An agent may have chosen the names.
    pub files: Option<&'a [String]>,
    pub env: Environment,
    /// A file that gets a copy of the output, up to this many bytes.
    pub copy_to: Option<(File, usize)>,
}

/// Quotes `text` as one word of a command line.
pub fn quote(text: &str) -> String {
    shell_words::quote(text).into_owned()
}

pub async fn shell(
    host: &Host,
    command: &ShellCommand,
    sandbox_policy: &SandboxPolicy,
    on_activity: OnActivity<'_>,
    cancel: &CancellationToken,
) -> Result<ShellOutcome> {
    shell_with(host, command, ShellExtras::default(), sandbox_policy, on_activity, cancel).await
}

pub async fn shell_with(
    host: &Host,
    command: &ShellCommand,
    extras: ShellExtras<'_>,
    sandbox_policy: &SandboxPolicy,
    on_activity: OnActivity<'_>,
    cancel: &CancellationToken,
) -> Result<ShellOutcome> {
    let prepared_run = PreparedRun::new(host, sandbox_policy, on_activity).await?;
    let line = extras.files.map_or_else(|| command.line.clone(), |files| with_files(&command.line, files));
    let mut launch =
        Launch { env: extras.env, settings_text: command.line.clone(), ..Launch::new(platform::shell_program(host)) };
    // One pipe for both streams keeps their order.
    launch.option("-c", format!("exec 2>&1; {line}"));
    let limits = Limits { timeout: Duration::from_secs(command.timeout_secs.into()), stall: None };
    let mut log =
        Log { kept: Excerpt::new(16 * 1024, 48 * 1024), live: Pieces::default(), copy: extras.copy_to, on_activity };
    let started = Instant::now();
    let ending = prepared_run.run(launch, &[], limits, &mut log, cancel).await?;
    log.live.finish(on_activity);
    let (result, exit_code) = match ending {
        Ending::Cancelled => return Err(Error::cancelled()),
        Ending::TimedOut | Ending::Stalled => (RunResult::TimedOut, None),
        Ending::Exited(0) => (RunResult::Passed, Some(0)),
        Ending::Exited(code @ (126 | 127)) => (RunResult::CouldNotRun, Some(code)),
        Ending::Exited(code) => (RunResult::Failed, Some(code)),
    };
    let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
    Ok(ShellOutcome { line, result, exit_code, output: log.kept.text(), duration_ms })
}

/// Replaces `{files}` in a command line. Each name is quoted, and none can be read as an option.
fn with_files(line: &str, files: &[String]) -> String {
    let word = |file: &String| quote(&if file.starts_with('-') { format!("./{file}") } else { file.clone() });
    let words = files.iter().map(word).collect::<Vec<_>>().join(" ");
    // If the user put quotes around the placeholder, they would cancel ours.
    line.replace("\"{files}\"", "{files}").replace("'{files}'", "{files}").replace("{files}", &words)
}

struct Log<'a> {
    kept: Excerpt,
    live: Pieces,
    copy: Option<(File, usize)>,
    on_activity: OnActivity<'a>,
}

impl Reader for Log<'_> {
    fn read(&mut self, _: Stream, bytes: &[u8]) {
        self.kept.push(bytes);
        if let Some((file, room)) = &mut self.copy {
            let fitting = &bytes[..bytes.len().min(*room)];
            // If the copy is incomplete, its reader will notice.
            *room = if file.write_all(fitting).is_ok() { *room - fitting.len() } else { 0 };
        }
        self.live.push(bytes, self.on_activity);
    }
}
