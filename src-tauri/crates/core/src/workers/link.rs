//! The engine's end of a link to a worker. A broken link fails as `Unreachable`, and is worth trying again at once. A
//! worker that answers but can't be used fails as `WorkerUnavailable`.

use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use crate::model::{cut, one_line};
use crate::process::tool::Tunnel;
use orchai_runner::worker::protocol::{self, Call, GREETING_PREFIX};
use serde::de::DeserializeOwned;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

/// A link that moves no byte for this long has dropped without a word.
const LONGEST_SILENCE: Duration = Duration::from_secs(45);
const LONGEST_LINE: u64 = 64 << 20;
/// How many lines the account's shell may print before the greeting.
const MOST_BANNER_LINES: usize = 200;

pub struct Link {
    worker: String,
    /// What to do if it breaks.
    hint: Message,
    /// None once it has broken.
    tunnel: Option<Tunnel>,
}

/// The end of what a program said on stderr, for a message.
pub fn end_of_stderr(stderr: &str) -> Message {
    let lines: Vec<_> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
    let said = one_line(&lines[lines.len().saturating_sub(3)..].join(" "));
    if said.is_empty() { msg!("worker-link-closed") } else { Message::verbatim(cut(said.trim_end_matches('.'), 500)) }
}

pub fn unreachable(worker: &str, reason: Message, hint: Message) -> Error {
    Error::new(ErrorCode::Unreachable, msg!("worker-unreachable", worker, reason), hint)
}

pub fn unavailable(message: Message, hint: Message) -> Error {
    Error::new(ErrorCode::WorkerUnavailable, message, hint)
}

/// The error for `ssh` or `kubectl` that could not be started.
pub fn not_started(program: &str, cause: io::Error) -> Error {
    unavailable(
        msg!("worker-program-missing", program, cause = cause.to_string()),
        msg!("worker-program-missing-hint", program),
    )
}

impl Link {
    /// Starts `command`, which must run Orchai on the worker with [`protocol::SERVE`].
    pub async fn open(worker: &str, command: Command, hint: Message) -> Result<Self> {
        let program = command.get_program().to_string_lossy().into_owned();
        let mut tunnel = Tunnel::start(command).map_err(|cause| not_started(&program, cause))?;
        let (theirs, ours) = (read_greeting(&mut tunnel).await, protocol::greeting());
        if theirs.as_ref() == Some(&ours) {
            return Ok(Self { worker: worker.to_owned(), hint, tunnel: Some(tunnel) });
        }
        let (code, stderr) = tunnel.close().await;
        let install = msg!("worker-install-hint", version = protocol::VERSION);
        let ours = &ours[GREETING_PREFIX.len()..];
        Err(match (theirs, code) {
            (Some(theirs), _) => {
                let theirs = cut(&theirs[GREETING_PREFIX.len()..], 80);
                unavailable(msg!("worker-other-version", worker, theirs, ours), install)
            }
            (None, Some(2)) if stderr.contains(protocol::SERVE) => {
                unavailable(msg!("worker-too-old", worker, ours), install)
            }
            (None, Some(126 | 127)) => {
                unavailable(msg!("worker-lacks-orchai", worker, reason = end_of_stderr(&stderr)), install)
            }
            (None, _) => unreachable(worker, end_of_stderr(&stderr), hint),
        })
    }

    pub fn is_open(&self) -> bool {
        self.tunnel.is_some()
    }

    pub fn close(&mut self) {
        self.tunnel = None;
    }

    pub async fn call<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T> {
        self.call_with_files(call, &[]).await
    }

    /// Sends the content of each file after the call, with exactly the size that is given.
    pub async fn call_with_files<T: DeserializeOwned>(&mut self, call: &Call, files: &[(PathBuf, u64)]) -> Result<T> {
        let line = serde_json::to_string(call).map_err(Error::internal)? + "\n";
        let answer = self.exchange(async |tunnel| {
            copy(line.as_bytes(), &mut tunnel.input, line.len() as u64).await?;
            for (path, size) in files {
                copy(tokio::fs::File::open(path).await?, &mut tunnel.input, *size).await?;
            }
            read_line(tunnel).await
        });
        let answer = serde_json::from_slice::<Result<T>>(&answer.await?);
        // A file may follow an answer that can't be read, and the next call would take it for its own answer.
        answer.inspect_err(|_| self.close()).map_err(|cause| invalid_answer(&self.worker, cause))?
    }

    /// Receives the file that follows an answer. Any failure closes the link, since the rest of the file is unread.
    pub async fn download(&mut self, size: u64, path: &Path) -> Result<()> {
        let file = tokio::fs::File::create(path).await.inspect_err(|_| self.close());
        let mut file = file.map_err(|cause| Error::io(msg!("action-write", path), cause))?;
        self.exchange(async |tunnel| copy(&mut tunnel.output, &mut file, size).await).await
    }

    /// The link stays open only if `talk` runs to its end, since the two sides would otherwise be out of step.
    async fn exchange<T>(&mut self, talk: impl AsyncFnOnce(&mut Tunnel) -> io::Result<T>) -> Result<T> {
        let broken = |reason| unreachable(&self.worker, reason, self.hint.clone());
        let mut tunnel = self.tunnel.take().ok_or_else(|| broken(msg!("worker-link-closed")))?;
        match talk(&mut tunnel).await {
            Ok(value) => {
                self.tunnel = Some(tunnel);
                Ok(value)
            }
            Err(cause) if cause.kind() == io::ErrorKind::TimedOut => Err(broken(msg!("worker-link-silent"))),
            Err(cause) if cause.kind() == io::ErrorKind::StorageFull => {
                Err(Error::io(msg!("action-receive-job"), cause))
            }
            Err(cause) => Err(broken(end_of_stderr(&tunnel.close().await.1)).with_cause(cause)),
        }
    }
}

pub fn invalid_answer(worker: &str, cause: impl ToString) -> Error {
    let message = msg!("job-result-invalid", worker, cause = cut(&cause.to_string(), 200));
    Error::new(ErrorCode::AgentFailed, message, msg!("job-result-invalid-hint"))
}

async fn read_greeting(tunnel: &mut Tunnel) -> Option<String> {
    for _ in 0..MOST_BANNER_LINES {
        let line = String::from_utf8_lossy(&read_line(tunnel).await.ok()?).trim_end().to_owned();
        if line.starts_with(GREETING_PREFIX) {
            return Some(line);
        }
    }
    None
}

async fn read_line(tunnel: &mut Tunnel) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    loop {
        let (before, room) = (line.len(), LONGEST_LINE - line.len() as u64);
        match timeout(LONGEST_SILENCE, (&mut tunnel.output).take(room).read_until(b'\n', &mut line)).await {
            // A long line on a slow link takes several periods.
            Err(_) if line.len() > before => {}
            read => {
                read??;
                return if line.ends_with(b"\n") { Ok(line) } else { Err(io::ErrorKind::UnexpectedEof.into()) };
            }
        }
    }
}

async fn copy(mut from: impl AsyncRead + Unpin, to: &mut (impl AsyncWrite + Unpin), size: u64) -> io::Result<()> {
    const CHUNK: u64 = 64 << 10;
    let (mut left, mut buffer) = (size, vec![0; size.min(CHUNK) as usize]);
    while left > 0 {
        let chunk = &mut buffer[..left.min(CHUNK) as usize];
        timeout(LONGEST_SILENCE, from.read_exact(chunk)).await??;
        timeout(LONGEST_SILENCE, to.write_all(chunk)).await??;
        left -= chunk.len() as u64;
    }
    to.flush().await
}
