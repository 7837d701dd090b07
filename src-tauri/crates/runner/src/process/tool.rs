//! Runs a trusted program, such as git, and returns its output.
//!
//! Each run has a timeout, a limit on its output, and its own process group. It can't prompt on Orchai's terminal. To
//! stop it, Orchai sends SIGTERM first, which lets git remove its lock files. It also ends when its task is cancelled,
//! and when Orchai dies.

use super::platform::{self, Watched};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::process::{Command, Stdio};
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio_util::sync::CancellationToken;

const STDOUT_CAP: usize = 128 << 20;
const STDERR_CAP: usize = 16 << 10;
const GRACE: Duration = Duration::from_secs(2);

tokio::task_local! {
    static CANCEL: CancellationToken;
}

/// Runs `work`. Once `cancel` fires, each tool that it runs gets a moment to finish, and then fails as `Interrupted`.
/// That moment lets a cancelled step clean up.
pub fn cancellable<T>(cancel: CancellationToken, work: impl Future<Output = T>) -> impl Future<Output = T> {
    // The work of a whole ticket is too large to be moved around on the stack.
    CANCEL.scope(cancel, Box::pin(work))
}

async fn cancelled() {
    CANCEL.try_with(CancellationToken::clone).unwrap_or_default().cancelled().await;
    tokio::time::sleep(2 * GRACE).await;
}

pub struct Tool {
    pub command: Command,
    pub input: Input,
    pub deadline: Duration,
}

pub enum Input {
    Bytes(Vec<u8>),
    /// If the file is locked, the lock lasts as long as the program runs.
    File(File),
    /// The lock that this process inherited. If this process dies, the program still runs to its end.
    InheritedLock,
}

pub struct Output {
    /// None when a signal ended it.
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    /// Only the end of stderr.
    pub stderr: String,
}

impl Tool {
    /// Runs the program. `on_stderr` receives stderr as it arrives. A timeout gives `TimedOut`, and too much output
    /// gives `FileTooLarge`.
    pub async fn run(self, on_stderr: &(dyn Fn(&str) + Send + Sync)) -> io::Result<Output> {
        let may_outlive = matches!(self.input, Input::InheritedLock);
        let (stdin, bytes) = self.input.into_parts();
        let mut running = Running::start(self.command, stdin)?;
        let _watched = running.child.id().filter(|_| !may_outlive).map(Watched::new);
        running.finish(&bytes, self.deadline, on_stderr).await
    }

    /// Like [`Self::run`], but stdout goes to a file, and has no limit.
    pub async fn run_into(self, file: File) -> io::Result<Output> {
        let (stdin, bytes) = self.input.into_parts();
        let mut running = Running::start_with(self.command, stdin, file.into())?;
        let _watched = running.child.id().map(Watched::new);
        running.finish(&bytes, self.deadline, &|_| ()).await
    }

    /// Like [`Self::run`], but the program runs to its end even if this process dies or this future is dropped.
    pub async fn run_to_the_end(self) -> io::Result<Output> {
        let (stdin, bytes) = self.input.into_parts();
        let mut running = Running::start(self.command, stdin)?;
        running.stop_on_drop = false;
        running.finish(&bytes, self.deadline, &|_| ()).await
    }
}

impl Input {
    fn into_parts(self) -> (Stdio, Vec<u8>) {
        match self {
            Self::Bytes(bytes) => (Stdio::piped(), bytes),
            Self::File(file) => (file.into(), Vec::new()),
            Self::InheritedLock => (Stdio::inherit(), Vec::new()),
        }
    }
}

/// A program that is given its input in parts, and answers in lines.
pub struct InteractiveTool {
    running: Running,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    deadline: Duration,
}

impl InteractiveTool {
    pub fn start(command: Command, deadline: Duration) -> io::Result<Self> {
        let mut running = Running::start(command, Stdio::piped())?;
        let pipes = running.child.stdin.take().zip(running.child.stdout.take());
        let (stdin, stdout) = pipes.expect("both streams were piped");
        Ok(Self { running, stdin, stdout: BufReader::new(stdout), deadline })
    }

    /// Sends `text` and waits for the line `answer`. False if the program ends first.
    pub async fn ask(&mut self, text: &str, answer: &str) -> io::Result<bool> {
        // A program that has ended shows as the end of its output.
        let _ = self.stdin.write_all(text.as_bytes()).await;
        let mut lines = (&mut self.stdout).lines();
        while let Some(line) = tokio::time::timeout(self.deadline, lines.next_line()).await?? {
            if line == answer {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Closes the program's input and waits for it.
    pub async fn end(self) -> io::Result<Output> {
        let Self { mut running, stdin, stdout: _still_open, deadline } = self;
        drop(stdin);
        running.finish(&[], deadline, &|_| ()).await
    }
}

/// A program that carries bytes to another machine and back, such as `ssh`. It must end when its input closes.
pub struct Tunnel {
    pub input: ChildStdin,
    pub output: BufReader<ChildStdout>,
    stderr: tokio::task::JoinHandle<Vec<u8>>,
    running: Running,
}

impl Tunnel {
    pub fn start(command: Command) -> io::Result<Self> {
        let mut running = Running::start(command, Stdio::piped())?;
        let (input, output) = running.child.stdin.take().zip(running.child.stdout.take()).expect("both were piped");
        let pipe = running.child.stderr.take();
        let stderr = tokio::spawn(async move {
            let mut text = Vec::new();
            let _ = read(pipe, |chunk| keep_end(&mut text, chunk)).await;
            text
        });
        Ok(Self { input, output: BufReader::new(output), stderr, running })
    }

    /// Closes the program's input, and gives it a moment to end. Returns its exit code and the end of its stderr.
    pub async fn close(self) -> (Option<i32>, String) {
        let Self { input, stderr, mut running, output: _still_open } = self;
        drop(input);
        let status = tokio::time::timeout(GRACE, running.child.wait()).await;
        drop(running);
        let text = tokio::time::timeout(GRACE, stderr).await.ok().and_then(Result::ok).unwrap_or_default();
        (status.ok().and_then(|status| status.ok()?.code()), String::from_utf8_lossy(&text).into_owned())
    }
}

fn keep_end(text: &mut Vec<u8>, chunk: &[u8]) -> io::Result<()> {
    text.extend_from_slice(chunk);
    text.drain(..text.len().saturating_sub(STDERR_CAP));
    Ok(())
}

/// Starts a program that outlives this process, and that keeps `lock` locked for as long as it runs.
pub fn start_detached(mut command: Command, lock: File) -> io::Result<()> {
    platform::detach(command.stdin(lock).stdout(Stdio::null()).stderr(Stdio::null()));
    let mut child = command.spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

struct Running {
    child: Child,
    stop_on_drop: bool,
}

impl Running {
    fn start(command: Command, stdin: Stdio) -> io::Result<Self> {
        Self::start_with(command, stdin, Stdio::piped())
    }

    fn start_with(mut command: Command, stdin: Stdio, stdout: Stdio) -> io::Result<Self> {
        platform::detach_tool(command.stdin(stdin).stdout(stdout).stderr(Stdio::piped()));
        Ok(Self { child: tokio::process::Command::from(command).spawn()?, stop_on_drop: true })
    }

    async fn finish(
        &mut self,
        input: &[u8],
        deadline: Duration,
        on_stderr: &(dyn Fn(&str) + Send + Sync),
    ) -> io::Result<Output> {
        let may_stop = self.stop_on_drop;
        let output = tokio::select! {
            biased;
            finished = tokio::time::timeout(deadline, self.pump(input, on_stderr)) => {
                finished.map_err(io::Error::from).flatten()
            }
            () = cancelled(), if may_stop => Err(ErrorKind::Interrupted.into()),
        };
        if let Some(pid) = self.child.id().filter(|_| self.stop_on_drop) {
            platform::terminate_group(pid);
            if tokio::time::timeout(GRACE, self.child.wait()).await.is_err() {
                platform::kill_group(pid);
            }
        }
        output
    }

    async fn pump(&mut self, input: &[u8], on_stderr: &(dyn Fn(&str) + Send + Sync)) -> io::Result<Output> {
        let pipes = (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take());
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let write = async {
            if let Some(mut stdin) = pipes.0 {
                // If the program needed the rest of its input, its exit code will say so.
                let _ = stdin.write_all(input).await;
            }
            Ok(())
        };
        let read_stdout = read(pipes.1, |chunk| {
            stdout.extend_from_slice(chunk);
            if stdout.len() > STDOUT_CAP { Err(ErrorKind::FileTooLarge.into()) } else { Ok(()) }
        });
        let read_stderr = read(pipes.2, |chunk| {
            on_stderr(&String::from_utf8_lossy(chunk));
            keep_end(&mut stderr, chunk)
        });
        // A daemon that the program started, such as an SSH master, may hold a pipe open forever.
        let outlived = async {
            self.child.wait().await?;
            tokio::time::sleep(GRACE).await;
            io::Result::Ok(())
        };
        tokio::select! {
            biased;
            pumped = async { tokio::try_join!(write, read_stdout, read_stderr) } => pumped.map(drop)?,
            ended = outlived => ended?,
        }
        let code = self.child.wait().await?.code();
        Ok(Output { code, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned() })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(pid) = self.child.id().filter(|_| self.stop_on_drop) {
            platform::terminate_group(pid);
        }
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>, mut keep: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let mut buffer = vec![0; 64 << 10];
    loop {
        match pipe.read(&mut buffer).await? {
            0 => return Ok(()),
            length => keep(&buffer[..length])?,
        }
    }
}
