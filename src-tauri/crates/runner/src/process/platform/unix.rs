//! Linux and macOS.

use super::find_program;
use crate::host::Host;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getpid, getrlimit, kill_process, kill_process_group, setrlimit, setsid,
    wait,
};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, io};
use tokio::signal::unix::{SignalKind, signal};

pub const HOME_VARIABLE: &str = "HOME";
pub const PATH_SEPARATOR: char = ':';
pub const HAS_SANDBOX: bool = cfg!(target_os = "linux");

/// Not the program's name, so that killing every `orchai` spares those that clean up after it.
const SUPERVISOR_NAME: &str = "run-supervisor";
const GRACE: Duration = Duration::from_secs(2);
/// A process of another user, or one stuck on a dead disk, can't be killed.
const GIVE_UP: Duration = Duration::from_secs(30);

/// Bash where there is one, since people write `source` and `[[` in their command lines.
pub fn shell_program(host: &Host) -> PathBuf {
    find_program(host, "bash", Path::new("/")).unwrap_or_else(|| "/bin/sh".into())
}

pub fn login_shell(host: &Host) -> Option<PathBuf> {
    Some(host.var("SHELL").filter(|shell| !shell.is_empty()).map_or_else(|| shell_program(host), PathBuf::from))
}

/// Lets the owner alone read, write and run it.
pub fn make_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))
}

/// Lets the owner read everything under `path`, and change every folder. No link is followed.
pub fn restore_access(path: &Path) {
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        let Some(found) = path.symlink_metadata().ok().filter(|found| !found.is_symlink()) else { continue };
        let (mode, needed) = (found.permissions().mode(), if found.is_dir() { 0o700 } else { 0o400 });
        if mode & needed != needed {
            let _ = fs::set_permissions(&path, fs::Permissions::from_mode(mode | needed));
        }
        if found.is_dir() {
            pending.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
}

/// Opens a regular file for reading. It follows no link and doesn't block on a pipe, so it is safe in a folder that a
/// run controls.
pub fn open_regular_file(path: &Path) -> io::Result<fs::File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = fs::File::from(rustix::fs::open(path, flags, Mode::empty())?);
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::ErrorKind::InvalidInput.into()) }
}

pub fn runtime_dir() -> Option<PathBuf> {
    Some(format!("/run/user/{}", rustix::process::getuid().as_raw()).into())
}

/// The code that a shell would give.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// Starts the program in a session of its own: it can't prompt on the terminal, and leads its own group.
pub fn detach(command: &mut Command) {
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
}

/// Like [`detach`], but faster when this process has no terminal. A process group is then enough, and Rust can start the
/// program without a fork, which copies this process's page tables. It also needs the program's full path for that.
pub fn detach_tool(command: &mut Command) {
    match fs::File::open("/dev/tty") {
        Err(cause) if Errno::from_io_error(&cause) == Some(Errno::NXIO) => _ = command.process_group(0),
        Ok(_) | Err(_) => detach(command),
    }
}

/// Asks a detached program and its children to end.
pub fn terminate_group(pid: u32) {
    let _ = Pid::from_raw(pid.cast_signed()).map(|group| kill_process_group(group, Signal::TERM));
}

pub fn kill_group(pid: u32) {
    let _ = Pid::from_raw(pid.cast_signed()).map(|group| kill_process_group(group, Signal::KILL));
}

pub fn prepare_supervisor(command: &mut Command) {
    // The terminal's signals are for the engine, which then ends its runs in order.
    detach(command);
    command.arg0(SUPERVISOR_NAME);
}

/// Resolves when the system asks this process to end.
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

/// All the processes that this process starts, and their descendants.
pub struct ProcessTree;

impl ProcessTree {
    pub fn of_this_process() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        {
            // Become a subreaper, so that orphans are adopted by this process instead of init, whatever session they
            // are in.
            rustix::process::set_child_subreaper(Some(getpid()))?;
            let _ = fs::write("/proc/self/comm", SUPERVISOR_NAME);
        }
        Ok(Self)
    }

    /// Blocks until `child` exits, and reaps the orphans that end meanwhile.
    pub fn wait_for(child: Child) -> i32 {
        loop {
            match wait(WaitOptions::empty()) {
                Ok(Some((pid, status))) if pid == Pid::from_child(&child) => {
                    return exit_code(ExitStatus::from_raw(status.as_raw()));
                }
                Ok(_) | Err(Errno::INTR) => {}
                Err(_) => return 1,
            }
        }
    }

    /// Asks every member but `spared` to end, and kills what is left after a moment.
    pub fn end(self, spared: Option<u32>) {
        let started = Instant::now();
        let mut living = members(&[]);
        send(living.iter().filter(|&&pid| Some(pid) != spared), Signal::TERM);
        // A scan can miss a process that forks and exits, but not while it is our child.
        while (reap() || !living.is_empty()) && started.elapsed() < GIVE_UP {
            if started.elapsed() > GRACE {
                send(living.iter(), Signal::KILL);
            }
            // The sandbox's own last process is gone within a millisecond or two.
            let is_waiting_out_grace = (Duration::from_millis(20)..=GRACE).contains(&started.elapsed());
            std::thread::sleep(Duration::from_millis(if is_waiting_out_grace { 20 } else { 1 }));
            living = members(&living);
        }
    }
}

fn send<'a>(pids: impl Iterator<Item = &'a u32>, signal: Signal) {
    for pid in pids.filter_map(|&pid| Pid::from_raw(pid.cast_signed())) {
        let _ = kill_process(pid, signal);
    }
}

/// Collects the children that have ended, and says whether any is left.
fn reap() -> bool {
    loop {
        match wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            Ok(None) => return true,
            Err(_) => return false,
        }
    }
}

struct Process {
    pid: u32,
    parent: u32,
    group: u32,
}

impl Process {
    /// `fields` starts with the parent's id and the group's.
    fn read<'a>(pid: &str, fields: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut numbers = fields.map(|field| field.parse().ok());
        Some(Self { pid: pid.parse().ok()?, parent: numbers.next()??, group: numbers.next()?? })
    }
}

/// Lists the members of the process tree. Those `known` from the last scan stay members, even if their parent has died
/// since.
fn members(known: &[u32]) -> Vec<u32> {
    let own = getpid().as_raw_pid().cast_unsigned();
    let mut others = processes();
    others.retain(|process| process.pid != own);
    let mut found = Vec::new();
    loop {
        let belongs = |process: &mut Process| {
            process.parent == own
                || process.group == own
                || found.contains(&process.parent)
                || known.contains(&process.pid)
        };
        let generation: Vec<u32> = others.extract_if(.., belongs).map(|process| process.pid).collect();
        if generation.is_empty() {
            return found;
        }
        found.extend(generation);
    }
}

#[cfg(target_os = "linux")]
fn processes() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name, in parentheses, may contain any byte. The state follows it.
        Process::read(stat.split_once(' ')?.0, stat.rsplit_once(')')?.1.split_whitespace().skip(1))
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
use processes_from_ps as processes;

/// For systems that have no `/proc`.
#[cfg(any(test, not(target_os = "linux")))]
fn processes_from_ps() -> Vec<Process> {
    let mut ps = Command::new("/bin/ps");
    let Ok(mut ps) = ps.args(["-axo", "pid=,ppid=,pgid="]).stdout(std::process::Stdio::piped()).spawn() else {
        return Vec::new();
    };
    let table = ps.stdout.take().and_then(|table| io::read_to_string(table).ok()).unwrap_or_default();
    // The thread that waits for the run's program may have reaped it already.
    let _ = ps.wait();
    let read = |line: &str| {
        let mut fields = line.split_whitespace();
        Process::read(fields.next()?, fields)
    };
    table.lines().filter_map(read).filter(|process| process.pid != ps.id()).collect()
}

pub fn is_executable(file: &fs::Metadata) -> bool {
    file.permissions().mode() & 0o100 != 0
}

/// Raises this process's limit on open files, as far as the system lets it. Each running job keeps several open, and the
/// usual limit is 1,024 on Linux and 256 on macOS.
pub fn allow_more_open_files() {
    /// The most that macOS accepts.
    const WANTED: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.map_or(WANTED, |most| most.min(WANTED));
    if current.is_some_and(|current| current < wanted)
        && let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum })
    {
        tracing::warn!(?error, "the limit on open files was not raised");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ps_gives_the_parent_and_the_group_of_a_process() {
        let mut child = Command::new("cat").stdin(std::process::Stdio::piped()).process_group(0).spawn().unwrap();
        let found = processes_from_ps().into_iter().find(|process| process.pid == child.id());
        child.wait().unwrap();
        assert_eq!(found.map(|process| (process.parent, process.group)), Some((std::process::id(), child.id())));
    }
}
