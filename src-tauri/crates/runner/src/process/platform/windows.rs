//! Windows.

use super::find_program;
use crate::host::Host;
use std::io;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use win32job::{ExtendedLimitInfo, Job};

pub const HOME_VARIABLE: &str = "USERPROFILE";
pub const PATH_SEPARATOR: char = ';';
pub const HAS_SANDBOX: bool = false;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// The Bash of Git for Windows, so that a project's command lines mean the same everywhere.
pub fn shell_program(host: &Host) -> PathBuf {
    let git = find_program(host, "git", &host.data_dir).unwrap_or_default();
    git.ancestors().map(|folder| folder.join("bin/bash.exe")).find(|bash| bash.is_file()).unwrap_or("bash.exe".into())
}

/// Returns None on Windows, where a desktop program already gets the user's whole PATH.
pub fn login_shell(_host: &Host) -> Option<PathBuf> {
    None
}

/// Makes the path writable. On Windows, a user's folders are already private.
pub fn make_private(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[expect(clippy::permissions_set_readonly_false, reason = "on Windows this gives nobody else any right")]
    permissions.set_readonly(false);
    std::fs::set_permissions(path, permissions)
}

/// Windows has no file modes.
pub fn restore_access(_path: &Path) {}

/// Opens a regular file for reading, and refuses a link.
pub fn open_regular_file(path: &Path) -> io::Result<std::fs::File> {
    if path.symlink_metadata()?.is_file() { std::fs::File::open(path) } else { Err(io::ErrorKind::InvalidInput.into()) }
}

pub fn runtime_dir() -> Option<PathBuf> {
    None
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
}

pub fn detach_tool(command: &mut Command) {
    detach(command);
}

/// A program with no console can't be asked to end.
pub fn terminate_group(pid: u32) {
    kill_group(pid);
}

pub fn kill_group(pid: u32) {
    let _ =
        Command::new("taskkill").args(["/T", "/F", "/PID", &pid.to_string()]).creation_flags(CREATE_NO_WINDOW).output();
}

pub fn prepare_supervisor(command: &mut Command) {
    detach(command);
}

/// Whatever ends this process closes its job, so there is nothing to listen for.
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}

/// All the processes that this process starts, and their descendants.
pub struct ProcessTree(Job);

impl ProcessTree {
    pub fn of_this_process() -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_current_process()?;
        Ok(Self(job))
    }

    pub fn wait_for(mut child: Child) -> i32 {
        child.wait().map_or(1, exit_code)
    }

    /// The job closes when this process exits. Closing it here would end us too, without our exit code.
    pub fn end(self, _spared: Option<u32>) {
        std::mem::forget(self.0);
    }
}

/// Windows has no file modes.
pub fn is_executable(_file: &std::fs::Metadata) -> bool {
    false
}

/// Windows has no such limit.
pub fn allow_more_open_files() {}
