//! The supervisor: a second process of this program, between the engine and one run.
//!
//! It reads a job from its stdin, and that pipe then stays open. When the job's program exits, or the pipe closes
//! because the engine stopped the run or died, the supervisor ends every process of the run, and then exits.
//!
//! For a program that needs its stdin for the whole run, the lines that follow the job are passed on to it. An empty
//! line closes the program's stdin, and leaves the pipe open.

use super::deadline::{Deadline, Limits};
use super::login::{Keeper, SharedLogin};
use super::platform::{self, ProcessTree};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub const ARGUMENT: &str = "--supervise-run";
/// The supervisor's exit code when it has ended a run at its timeout.
pub const TIMED_OUT: i32 = 124;

/// The program inherits the supervisor's environment, folder and output.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub input: String,
    /// Whether more input follows the job.
    pub forwards_input: bool,
    /// The engine ends the run at this time. The supervisor does so a moment later, in case the engine is stopped.
    pub timeout: Duration,
    /// Whether the program is the sandbox. If the sandbox is asked to end, it kills the processes inside it without
    /// warning.
    pub is_sandbox: bool,
    /// Whether to block abstract sockets. A run with its own network doesn't need this, and its own Landlock rules
    /// would conflict with it.
    pub closes_abstract_sockets: bool,
    /// A folder to remove afterwards. The supervisor does it, because the engine may have died.
    pub scratch: Option<PathBuf>,
    pub logins: Vec<SharedLogin>,
}

/// Does the helper's job and exits, if this process was started as one.
pub fn run_helper_if_asked() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
    let code = runtime.and_then(|runtime| runtime.block_on(supervise())).unwrap_or_else(|cause| {
        let _ = writeln!(io::stderr(), "Could not start the program: {cause}");
        if cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
    });
    std::process::exit(code)
}

async fn supervise() -> io::Result<i32> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let job: Job = serde_json::from_str(&line)?;
    let tree = ProcessTree::of_this_process()?;
    let termination = platform::termination()?;

    let logins = job.logins.iter().map(Keeper::start).collect::<io::Result<Vec<_>>>()?;
    if job.closes_abstract_sockets {
        platform::close_abstract_sockets();
    }
    let mut child = Command::new(&job.program).args(&job.args).stdin(Stdio::piped()).spawn()?;
    let spared = job.is_sandbox.then(|| child.id());
    let mut input = child.stdin.take().expect("stdin is piped");
    // The program may never read its input. So another thread writes it, and the end of the pipe is always noticed.
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || [job.input.into_bytes()].into_iter().chain(lines).try_for_each(|it| input.write_all(&it)));
    let sender = job.forwards_input.then_some(sender);
    let exit = in_thread(move || ProcessTree::wait_for(child));
    let lifeline = in_thread(move || follow_lifeline(sender));
    let overdue = in_thread(move || wait_out(job.timeout));

    const TERMINATED: i32 = 143;
    let code = tokio::select! {
        code = exit => code.unwrap_or(1),
        _ = lifeline => TERMINATED,
        () = termination => TERMINATED,
        _ = overdue => TIMED_OUT,
    };
    tree.end(spared);
    drop(logins);
    if let Some(scratch) = job.scratch {
        let _ = platform::remove_all(&scratch);
    }
    Ok(code)
}

/// Passes the engine's lines on, and returns when the engine closes the pipe.
fn follow_lifeline(mut input: Option<mpsc::Sender<Vec<u8>>>) {
    for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        input = input.filter(|input| !line.is_empty() && input.send([&line[..], b"\n"].concat()).is_ok());
    }
}

fn wait_out(timeout: Duration) {
    const TICK: Duration = Duration::from_secs(1);
    let mut deadline = Deadline::new(Limits { timeout: timeout + TICK, stall: None });
    loop {
        let before = Instant::now();
        thread::sleep(TICK);
        if deadline.advance(before.elapsed()).is_some() {
            return;
        }
    }
}

/// Runs blocking work in a plain thread. Unlike a blocking task, that doesn't delay the runtime's shutdown.
fn in_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> tokio::sync::oneshot::Receiver<T> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    thread::spawn(move || sender.send(work()).is_ok());
    receiver
}
