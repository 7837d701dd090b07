//! Any other program as an agent: its stdout is the report, and the last fenced `json` block in it the verdict.

use super::exchange::{Reply, Turn};
use super::{AgentRequest, failure, verdict};
use crate::model::AgentSpec;
use crate::model::Usage;
use crate::process::{Ending, Excerpt, OnActivity, Pieces, Reader, Stream};

const REPORT_END: usize = 256 * 1024;

pub struct Output<'a> {
    stdout: (Excerpt, Pieces),
    stderr: (Excerpt, Pieces),
    on_activity: OnActivity<'a>,
}

impl<'a> Output<'a> {
    pub fn new(on_activity: OnActivity<'a>) -> Self {
        Self {
            stdout: (Excerpt::new(REPORT_END / 4, REPORT_END), Pieces::default()),
            stderr: (Excerpt::new(0, failure::LAST_WORDS), Pieces::default()),
            on_activity,
        }
    }

    pub fn conclude(mut self, request: &AgentRequest, ending: Ending) -> Turn {
        self.stdout.1.finish(self.on_activity);
        self.stderr.1.finish(self.on_activity);
        let (stdout, stderr) = (self.stdout.0.text(), self.stderr.0.text());
        let reply = if ending == Ending::Exited(0) {
            let (report, verdict) = verdict::from_text(request.role, &stdout);
            Ok(Reply { report, verdict, conversation: None })
        } else {
            Err(failure::ended(
                &name(&request.spec),
                request,
                ending,
                if stderr.trim().is_empty() { &stdout } else { &stderr },
            ))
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

pub fn name(spec: &AgentSpec) -> String {
    format!("The agent `{}`", spec.command)
}
