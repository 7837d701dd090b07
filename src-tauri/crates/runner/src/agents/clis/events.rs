//! Reads the output of a CLI that prints one JSON event on each line.

use super::{Cli, Transcript};
use crate::agents::exchange::{Ask, Turn};
use crate::message::msg;
use crate::process::{Ending, Lines, OnActivity, Reader, Stream};
use tokio_util::sync::CancellationToken;

pub struct Events<'a> {
    cli: &'static Cli,
    lines: [Lines; 2],
    transcript: Transcript<'a>,
}

impl<'a> Events<'a> {
    /// Creates a reader. Cancelling `stop` ends the run.
    pub fn new(cli: &'static Cli, ask: &'a Ask<'a>, on_activity: OnActivity<'a>, stop: CancellationToken) -> Self {
        Self { cli, lines: Default::default(), transcript: Transcript::new(cli.identity(), ask, on_activity, stop) }
    }

    /// Whether the CLI accepted its command line and started to work.
    pub fn began(&self) -> bool {
        self.transcript.began()
    }

    pub fn conclude(mut self, ending: Ending) -> Turn {
        self.read(Stream::Stdout, b"\n");
        self.read(Stream::Stderr, b"\n");
        if let Some((_, cause)) = self.cli.exit_causes.iter().find(|(code, _)| ending == Ending::Exited(*code)) {
            self.transcript.exited_because(*cause);
        }
        self.transcript.conclude(ending)
    }
}

impl Reader for Events<'_> {
    fn read(&mut self, stream: Stream, bytes: &[u8]) {
        let Self { cli, lines, transcript } = self;
        lines[stream as usize].push(bytes, |line| {
            let Some(line) = line else { return transcript.note_message(&msg!("agent-line-too-long")) };
            if stream == Stream::Stdout
                && line.starts_with('{')
                && let Ok(event) = serde_json::from_str(line)
            {
                transcript.stopped_retrying();
                return (cli.read_event)(&event, transcript);
            }
            transcript.printed(line, cli.read_noise);
        });
    }

    fn excuses_silence(&self) -> bool {
        self.transcript.is_busy()
    }
}
