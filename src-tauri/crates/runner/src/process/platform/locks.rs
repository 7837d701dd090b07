//! File locks that a child process can keep. Such a lock belongs to the open file, and not to the process that took
//! it, so it lasts until the last copy of that file is closed.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LockMode {
    Exclusive,
    Shared,
}

/// Creates the file if it is missing, and locks it. Returns None if somebody else's lock is in the way.
#[cfg(unix)]
pub fn try_lock(path: &Path, mode: LockMode) -> io::Result<Option<File>> {
    lock_with(path, if mode == LockMode::Exclusive { File::try_lock } else { File::try_lock_shared })
}

/// Creates the file if it is missing, and locks it. Returns None if somebody else's lock is in the way.
///
/// The lock is the file's sharing mode, which says who else may open it. `File::lock` would not do: on Windows that
/// lock ends with the process that took it, and stops a child from reading the file as its stdin.
#[cfg(windows)]
pub fn try_lock(path: &Path, mode: LockMode) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const GENERIC_READ: u32 = 0x8000_0000;
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    // Every holder reads, and only those of a shared lock let others read. A folder can be removed with its lock in it.
    let others_may = if mode == LockMode::Exclusive { FILE_SHARE_DELETE } else { FILE_SHARE_DELETE | FILE_SHARE_READ };
    match creating().access_mode(GENERIC_READ).share_mode(others_may).open(path) {
        Err(cause) if cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Like [`try_lock`], with one of the standard library's locks. On Windows a child can't keep these.
pub fn lock_with(path: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<File>> {
    let file = creating().open(path)?;
    match lock(&file) {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

fn creating() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
}

#[cfg(test)]
mod tests {
    use super::LockMode::{Exclusive, Shared};
    use super::*;
    use std::io::{BufRead, BufReader, Read};
    use std::net::{TcpListener, TcpStream};
    use std::process::{Command, Stdio};

    /// In a child that a test starts: where to report, and to wait until the test hangs up.
    const PARENT: &str = "ORCHAI_TEST_LOCK_PARENT";

    #[test]
    fn only_shared_locks_go_together() {
        for (first, second) in [(Shared, Shared), (Shared, Exclusive), (Exclusive, Shared), (Exclusive, Exclusive)] {
            let folder = tempfile::tempdir().unwrap();
            let _held = try_lock(&folder.path().join("lock"), first).unwrap().unwrap();
            let is_taken = try_lock(&folder.path().join("lock"), second).unwrap().is_some();
            assert_eq!(is_taken, (first, second) == (Shared, Shared), "{first:?}, then {second:?}");
            std::fs::remove_dir_all(folder.path()).unwrap();
        }
    }

    #[test]
    fn a_child_keeps_the_lock_that_is_its_stdin_and_can_read_it() {
        if let Ok(parent) = std::env::var(PARENT) {
            let mut parent = TcpStream::connect(parent).unwrap();
            io::Write::write_all(&mut parent, format!("{:?}\n", io::read_to_string(io::stdin())).as_bytes()).unwrap();
            let _ = parent.read(&mut [0]);
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        let (path, listener) = (folder.path().join("lock"), TcpListener::bind("127.0.0.1:0").unwrap());
        let mut child = Command::new(std::env::current_exe().unwrap())
            .arg("a_child_keeps_the_lock_that_is_its_stdin")
            .env(PARENT, listener.local_addr().unwrap().to_string())
            .stdin(try_lock(&path, Exclusive).unwrap().unwrap())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let mut from_child = BufReader::new(listener.accept().unwrap().0).lines();
        assert_eq!(from_child.next().unwrap().unwrap(), r#"Ok("")"#);
        assert!(try_lock(&path, Shared).unwrap().is_none(), "the lock ended when this process closed its copy");

        drop(from_child);
        child.wait().unwrap();
        // Another test's child, between its fork and its exec, may have a copy of the file for a moment.
        let is_free = |_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            try_lock(&path, Exclusive).unwrap().is_some()
        };
        assert!((0..6000).any(is_free), "the lock outlived the child");
    }
}
