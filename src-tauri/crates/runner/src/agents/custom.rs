//! Runs any other program as an agent. Its stdout is the report, and the last fenced `json` block in it is the verdict.

use super::exchange::{Reply, Turn};
use super::{AgentRequest, failure, verdict};
use crate::error::{Error, ErrorCode};
use crate::message::{Message, msg};
use crate::model::AgentSpec;
use crate::model::Usage;
use crate::process::{Ending, Excerpt, OnActivity, Pieces, Reader, Stream};
use regex::Regex;
use std::sync::LazyLock;

const REPORT_END: usize = 256 * 1024;
/// The exit codes by which it says that its account is at fault. They are `EX_TEMPFAIL` and `EX_NOPERM`.
const USAGE_LIMIT: i32 = 75;
const LOGGED_OUT: i32 = 77;

pub struct Output<'a> {
    stdout: (Excerpt, Pieces),
    stderr: (Excerpt, Pieces),
    on_activity: OnActivity<'a>,
}

impl<'a> Output<'a> {
    pub fn new(on_activity: OnActivity<'a>) -> Self {
        Self {
            stdout: (Excerpt::new(REPORT_END / 4, REPORT_END), Pieces::default()),
            stderr: (Excerpt::new(0, failure::QUOTED_BYTES), Pieces::default()),
            on_activity,
        }
    }

    pub fn conclude(mut self, request: &AgentRequest, ending: Ending) -> Turn {
        self.stdout.1.finish(self.on_activity);
        self.stderr.1.finish(self.on_activity);
        let (stdout, stderr) = (self.stdout.0.text(), self.stderr.0.text());
        let (name, output) = (name(&request.spec), if stderr.trim().is_empty() { &stdout } else { &stderr });
        let failed = |code, what, hint| Err(Error::new(code, failure::quoting(what, output), hint));
        let reply = match ending {
            Ending::Exited(code) if code == USAGE_LIMIT || is_usage_limit(code, &stdout, output) => {
                failed(ErrorCode::UsageLimit, msg!("agent-usage-limit", agent = name), msg!("agent-usage-limit-hint"))
            }
            Ending::Exited(LOGGED_OUT) => failed(
                ErrorCode::AgentLoggedOut,
                msg!("agent-logged-out", agent = name),
                msg!("custom-agent-log-in-hint"),
            ),
            Ending::Exited(0) => {
                let (report, verdict) = verdict::from_text(request.role, &stdout);
                Ok(Reply { report, verdict, conversation: None })
            }
            // A shell's codes for a program that is missing, or that can't be run.
            Ending::Exited(126 | 127) if stdout.is_empty() => {
                Err(failure::at_start(failure::ended(&name, request, ending, output)))
            }
            _ => Err(failure::ended(&name, request, ending, output)),
        };
        Turn { reply, usage: Usage::default(), resets_at: None, spoke: !stdout.is_empty() }
    }
}

impl Reader for Output<'_> {
    fn read(&mut self, stream: Stream, bytes: &[u8]) {
        let (kept, live) = if stream == Stream::Stdout { &mut self.stdout } else { &mut self.stderr };
        kept.push(bytes);
        live.push(bytes, self.on_activity);
    }
}

/// Whether the program's last line reports a usage limit. After exit code 0, that line must be its only output, because
/// a normal report may be about a limit.
fn is_usage_limit(code: i32, stdout: &str, output: &str) -> bool {
    static LIMIT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"(?i)\b(hit|reached|exceeded) your .{0,30}(limit|quota)",
            r"|^\W*(\w+\W+){0,2}(usage|rate) limit (was |has been )?(reached|exceeded)",
            r"|^\W*(\w+\W+){0,2}(quota (exceeded|exhausted)|out of credits|429 too many requests)",
            r"|insufficient_quota|credit balance is too low",
        ))
        .expect("a valid pattern")
    });
    let last_line = output.trim().lines().last().unwrap_or_default();
    last_line.len() < 300 && LIMIT.is_match(last_line) && (code != 0 || stdout.trim() == last_line)
}

pub fn name(spec: &AgentSpec) -> Message {
    msg!("custom-agent-name", command = spec.command)
}
