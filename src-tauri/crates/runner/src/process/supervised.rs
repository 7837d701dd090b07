//! The engine's side of a run: starts a supervisor, passes its output on as it comes, and tells it when to stop.

use super::deadline::{Deadline, Ending, Limits, TICK};
use super::output::Excerpt;
use super::platform::{self, Environment};
use super::supervisor::{ARGUMENT, Job, TIMED_OUT};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::msg;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::future::pending;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::ChildStdin;
use tokio::time::MissedTickBehavior;
use tokio_util::sync::CancellationToken;

/// How long to wait for the end of the output, in case a process outside the run keeps its pipes open.
const DRAIN: Duration = Duration::from_secs(3);

/// How long a program may take to save its work and exit, once its dialogue is over.
const GRACE: Duration = Duration::from_secs(5);
/// The same for one that was interrupted, or that hangs.
const SHORT_GRACE: Duration = Duration::from_secs(1);

pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Added to the host's environment.
    pub env: Environment,
    pub input: String,
    /// The part of the command that comes from the user's settings. Only paths that it names are opened to the run,
    /// never those in an agent's text.
    pub settings_text: String,
    pub needs: Needs,
    /// A command line that goes in front of the program, inside the sandbox.
    pub starter: Vec<OsString>,
}

/// The hosts and credentials that an agent needs to reach its model. It always gets these.
#[derive(Debug, Default)]
pub struct Needs {
    /// Each is a [`crate::model::HostRule`].
    pub hosts: Vec<String>,
    /// Hosts that it tries to reach but doesn't need, so a refusal is not reported.
    pub optional_hosts: &'static [&'static str],
    pub credentials: Vec<super::Credential>,
    /// The names of the variables that its settings mention.
    pub variables: Vec<String>,
}

impl Launch {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            env: Environment::new(),
            input: String::new(),
            settings_text: String::new(),
            needs: Needs::default(),
            starter: Vec::new(),
        }
    }

    pub fn args(&mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> &mut Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn option(&mut self, name: &str, value: impl Into<OsString>) -> &mut Self {
        self.args([name.into(), value.into()])
    }

    pub fn env(&mut self, name: &str, value: impl Into<OsString>) -> &mut Self {
        self.env.insert(name.into(), value.into());
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Receives a run's output. Nothing else stores it, so the reader decides how much memory it uses.
pub trait Reader: Send {
    fn read(&mut self, stream: Stream, bytes: &[u8]);

    /// Whether the program has said why it is silent, such as a build that it waits for.
    fn excuses_silence(&self) -> bool {
        false
    }

    /// The reader's other half, if it also talks to the program.
    fn dialogue(&mut self) -> Option<&mut dyn Dialogue> {
        None
    }
}

/// Writes to a program's stdin during its run.
pub trait Dialogue {
    /// Takes what there is to send: whole lines, none of them empty.
    fn take_input(&mut self) -> Vec<u8>;

    /// Whether nothing more will be sent. The program's stdin is then closed, and the run ends.
    fn is_over(&self) -> bool;

    /// Ends the dialogue early. It may have a last line to send.
    fn interrupt(&mut self);
}

/// Runs a program under a supervisor, and returns once every process of the run has ended. Dropping the future ends
/// them too.
pub async fn supervise(
    host: &Host,
    job: &Job,
    (folder, env): (&Path, &Environment),
    limits: Limits,
    reader: &mut dyn Reader,
    cancel: &CancellationToken,
) -> Result<Ending> {
    if cancel.is_cancelled() {
        return Ok(Ending::Cancelled);
    }
    let failed = |cause| Error::io(msg!("action-run-program", program = job.program.to_string_lossy(), folder), cause);
    let mut command = tokio::process::Command::new(&host.helper);
    command.arg(ARGUMENT).current_dir(folder).env_clear().envs(env);
    platform::prepare_supervisor(command.as_std_mut());
    let mut supervisor =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let mut stdin = supervisor.stdin.take().expect("stdin is piped");
    let (mut stdout, mut stderr) = (Pipe::new(supervisor.stdout.take()), Pipe::new(supervisor.stderr.take()));
    let line = serde_json::to_string(job).map_err(Error::internal)? + "\n";
    stdin.write_all(line.as_bytes()).await.map_err(failed)?;

    let mut lifeline = Lifeline { pipe: Some(stdin), unsent: VecDeque::new(), ends_at: None };
    let mut deadline = Deadline::new(limits);
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (started, mut last_tick) = (Instant::now(), Instant::now());
    let mut stopped = None;
    let status = loop {
        match reader.dialogue() {
            Some(dialogue) => lifeline.follow(dialogue, stopped.is_some()),
            None if stopped.is_some() => lifeline.pipe = None,
            None => {}
        }
        let is_ending = stopped.is_some() || lifeline.ends_at.is_some();
        tokio::select! {
            Some(bytes) = stdout.next() => {
                deadline.heard();
                reader.read(Stream::Stdout, bytes);
            }
            Some(bytes) = stderr.next() => {
                deadline.heard();
                reader.read(Stream::Stderr, bytes);
            }
            () = lifeline.advance() => {}
            status = supervisor.wait() => break status.map_err(failed)?,
            () = cancel.cancelled(), if stopped.is_none() => stopped = Some(Ending::Cancelled),
            _ = ticks.tick(), if !is_ending => {
                if reader.excuses_silence() {
                    deadline.heard();
                }
                stopped = deadline.advance(std::mem::replace(&mut last_tick, Instant::now()).elapsed());
            }
        }
    };
    let rest = async {
        while let Some(bytes) = stdout.next().await {
            reader.read(Stream::Stdout, bytes);
        }
        while let Some(bytes) = stderr.next().await {
            reader.read(Stream::Stderr, bytes);
        }
    };
    let _ = tokio::time::timeout(DRAIN, rest).await;
    Ok(stopped.unwrap_or(match platform::exit_code(status) {
        TIMED_OUT if started.elapsed() >= limits.timeout => Ending::TimedOut,
        code => Ending::Exited(code),
    }))
}

/// The supervisor's stdin. Closing it ends the run.
struct Lifeline {
    pipe: Option<ChildStdin>,
    unsent: VecDeque<u8>,
    /// When to close it. Set once the dialogue is over.
    ends_at: Option<tokio::time::Instant>,
}

impl Lifeline {
    fn follow(&mut self, dialogue: &mut dyn Dialogue, is_stopped: bool) {
        if is_stopped {
            dialogue.interrupt();
        }
        let input = dialogue.take_input();
        if self.ends_at.is_none() {
            self.unsent.extend(input);
            if dialogue.is_over() {
                self.unsent.push_back(b'\n');
                self.ends_at = Some(tokio::time::Instant::now() + if is_stopped { SHORT_GRACE } else { GRACE });
            }
        }
    }

    /// Sends some input, or closes the pipe when its time has come. It is safe to drop this future.
    async fn advance(&mut self) {
        let Some(pipe) = &mut self.pipe else { return pending().await };
        let write = async {
            if self.unsent.is_empty() { pending().await } else { pipe.write(self.unsent.as_slices().0).await }
        };
        let written = match self.ends_at {
            Some(end) => tokio::time::timeout_at(end, write).await.ok(),
            None => Some(write.await),
        };
        match written {
            Some(Ok(length)) if length > 0 => drop(self.unsent.drain(..length)),
            _ => self.pipe = None,
        }
    }
}

struct Pipe<R> {
    source: Option<R>,
    buffer: Vec<u8>,
}

impl<R: AsyncRead + Unpin> Pipe<R> {
    fn new(source: Option<R>) -> Self {
        Self { source, buffer: vec![0; 64 * 1024] }
    }

    async fn next(&mut self) -> Option<&[u8]> {
        match self.source.as_mut()?.read(&mut self.buffer).await {
            Ok(0) | Err(_) => {
                self.source = None;
                None
            }
            Ok(length) => Some(&self.buffer[..length]),
        }
    }
}

/// What a probe printed.
pub struct Reply {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

impl Reply {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

/// Keeps both streams of a probe.
pub(super) struct Answer(Excerpt, Excerpt);

impl Answer {
    pub fn new() -> Self {
        Self(Excerpt::new(256 * 1024, 64 * 1024), Excerpt::new(16 * 1024, 2048))
    }

    pub fn into_reply(self, ending: Ending) -> Reply {
        Reply { ending, stdout: self.0.text(), stderr: self.1.text() }
    }
}

impl Reader for Answer {
    fn read(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Stdout { self.0.push(bytes) } else { self.1.push(bytes) }
    }
}

/// Runs one of the user's programs for a short answer, such as its version. It runs in the data folder, outside the
/// sandbox.
pub async fn probe(host: &Host, launch: Launch, timeout: Duration) -> Result<Reply> {
    let Launch { program, args, env, input, .. } = launch;
    let job = Job {
        program: program.into(),
        args,
        input,
        forwards_input: false,
        timeout,
        is_sandbox: false,
        closes_abstract_sockets: false,
        scratch: None,
        logins: Vec::new(),
    };
    let env = host.env.clone().into_iter().chain(env).collect();
    let mut answer = Answer::new();
    // The desktop host asks for the login shell's environment before there is a data folder.
    let folder = host.data_dir.ancestors().find(|folder| folder.is_dir()).unwrap_or(&host.data_dir);
    let limits = Limits { timeout, stall: None };
    let ending = supervise(host, &job, (folder, &env), limits, &mut answer, &CancellationToken::new()).await?;
    Ok(answer.into_reply(ending))
}
